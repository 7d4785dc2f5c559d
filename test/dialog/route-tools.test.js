import { Type } from '@sinclair/typebox'
import Fastify from 'fastify'
import toolgate, { personal, routeTool } from 'fastify-toolgate'
import t from 'tap'
import { JWT_SECRET, person } from '../support/app.js'
import { freshDatabase } from '../support/database.js'
import { say, wordsOf } from './support.js'

t.test('the personal fields of a route tool are redacted in its chat', async (t) => {
  const { options, drop } = await freshDatabase()
  const app = Fastify()
  t.teardown(() => app.close().then(drop))
  const fields = { name: 'locker', version: '1', description: 'Looks up.', risk: 'personal', target: 'self' }
  const tools = [routeTool('GET /locker', fields)]
  await app.register(toolgate, { ...options, prefix: '/ai', auth: { jwt: { secret: JWT_SECRET } }, tools })
  const schema = {
    querystring: Type.Object({ username: Type.String() }),
    response: { 200: Type.Object({ tag: personal(Type.String(), 'USERNAME') }) }
  }
  app.get('/locker', { schema }, () => ({ tag: 'bluefinch' }))

  const chat = await person(app).chat()
  t.match((await chat.call('locker', { username: 'redwren' })).body, { status: 'succeeded' })
  await say(chat, { role: 'assistant', text: 'It says redwren and bluefinch.' })
  const support = person(app, { roles: ['toolgate:support'] })
  t.same(await wordsOf(support, chat.id), ['It says [REDACTED:USERNAME] and [REDACTED:USERNAME].'])
})
