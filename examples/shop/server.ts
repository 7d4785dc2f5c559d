import { buildShop } from './app.js'

const { PORT = '3000', DATABASE_URL, TOOLGATE_SECRET } = process.env

const app = await buildShop({ logger: { level: 'warn' }, database: DATABASE_URL, secret: TOOLGATE_SECRET })
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void app.close())
const url = await app.listen({ host: '127.0.0.1', port: Number(PORT) })

console.log(`
The shop is open. No account has a password.

  Shop           ${url}             sign in as Alice
  Staff console  ${url}/ai/console  sign in as Maria
  Swagger UI     ${url}/ai/docs

In Swagger UI, press Authorize and paste Alice's login token:

  ${app.shop.tokenFor('alice')}

POST /sessions then answers with the agent token, which calls the tools.
`)
