import { buildShop } from './app.js'

const { PORT = '3000', DATABASE_URL, TOOLGATE_SECRET } = process.env
const { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey, OPENAI_MODEL: name = 'gpt-4o-mini' } = process.env
// A key alone is not enough: one that is set for another project should not be spent here.
const model = baseUrl && apiKey ? { baseUrl, apiKey, name } : undefined

const app = await buildShop({ logger: { level: 'warn' }, model, database: DATABASE_URL, secret: TOOLGATE_SECRET })
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void app.close())
const url = await app.listen({ host: '127.0.0.1', port: Number(PORT) })

console.log(`
The shop is open. No account has a password.

  Shop           ${url}             sign in as Alice
  Staff console  ${url}/ai/console  sign in as Maria
  Swagger UI     ${url}/ai/docs

${model ? `${name} answers in the chat.` : 'You play the model. For a real one, set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL.'}

In Swagger UI, press Authorize and paste Alice's token under "login":

  ${app.shop.tokenFor('alice')}

POST /sessions then answers with a token. Paste it under "agentToken" to call the tools.
`)
