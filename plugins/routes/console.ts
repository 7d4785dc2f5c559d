import type { FastifyInstance } from 'fastify'
import type { Gate } from '../../src/gate.js'

export function consolePage(_scope: FastifyInstance, _gate: Gate): void {}
