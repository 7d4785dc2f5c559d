import { buildShop } from '#dist/examples/shop/app'
import { agentClient, client } from '../support/app.js'
import { freshDatabase } from '../support/database.js'

/** The shop on a fresh database and a free loopback port, closed when `t` ends. `pages` adds HTML pages, by path. */
export async function startShop(t, { pages = {}, ...options } = {}) {
  const database = await freshDatabase()
  const app = await buildShop({ ...database.options, ...options })
  t.teardown(async () => {
    await app.close()
    await database.drop()
  })
  for (const [path, html] of Object.entries(pages)) {
    app.get(path, (_request, reply) => reply.type('text/html').send(html))
  }
  const url = await app.listen({ host: '127.0.0.1', port: 0 })

  /** An account of the shop, with clients for the gate's routes and, as `site`, for the shop's own. */
  function as(userId, login) {
    const token = app.shop.tokenFor(userId, login)
    const user = client(app, token)
    const confirm = async (id) =>
      user.post(`/actions/${id}/confirm`, { digest: (await user.get(`/actions/${id}`)).body.digest })
    const chat = async (body = {}) => agentClient(app, (await user.post('/sessions', body)).body)
    return { ...user, confirm, chat, site: client(app, token, '') }
  }
  return { app, url, as, ...app.shop }
}
