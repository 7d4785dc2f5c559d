import t from 'tap'
import { connect, REVISIONS } from '../mcp/connect.js'
import { REFUSED, startStore, waits } from './support.js'

const { app, open } = await startStore(t)
const address = await app.listen({ host: '127.0.0.1', port: 0 })

for (const revision of REVISIONS) {
  t.test(`${revision}: the result of a write that is not done carries the notice, addressed to the user`, async (t) => {
    const { user, session, order } = await open()
    const client = await connect(t, address, session.token, revision)
    async function check(name, input, notice) {
      const { content, structuredContent } = await client.callTool({ name, arguments: input })
      t.equal(structuredContent.notice, notice)
      t.same(content.slice(1), notice ? [{ type: 'text', text: notice, annotations: { audience: ['user'] } }] : [])
      return structuredContent
    }
    await check('order', { id: 'none' }, undefined)
    await check('setNote', { id: order.id, note: 'Ring' }, undefined)
    await check('cancel', { id: 'none' }, REFUSED)
    const { actionId } = await check('cancel', { id: order.id }, waits(`Cancel ${order.id}`))
    await user.post(`/actions/${actionId}/decline`)
    await check('get_action_status', { actionId }, `“Cancel ${order.id}” was not done, because you declined it.`)
  })
}
