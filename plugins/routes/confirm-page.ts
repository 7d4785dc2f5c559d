import type { FastifyInstance } from 'fastify'
import type { Gate } from '../../src/gate.js'
import { elementScript, standAlonePage } from '../../src/ui/confirm/assets.js'
import { APART_FROM_HOST } from '../route.js'

/** The card's script and its own page. Neither needs a login: the card fetches everything with the user's own. */
export function confirmPage(scope: FastifyInstance, gate: Gate): void {
  const script = elementScript()
  const page = standAlonePage(gate.settings.loginUrl)

  scope.get('/confirm.js', { ...APART_FROM_HOST }, (_request, reply) => reply.headers(script.headers).send(script.body))
  scope.get('/confirm/:actionId', { ...APART_FROM_HOST }, (_request, reply) =>
    reply.headers(page.headers).send(page.body)
  )
}
