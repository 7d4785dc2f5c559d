import { Readable } from 'node:stream'
import * as contract from '../../src/contract/privacy.js'
import { exportSubject } from '../../src/staff/subject-export.js'
import { erase, identify, listHolds, searchHolds, setHold } from '../../src/staff/subjects.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function privacyRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    identifySubject: ({ staff, body }) => identify(gate, staff, body.pseudonym, body.reason),
    exportSubject: async ({ staff, body, reply }) => {
      const text = Readable.from(await exportSubject(gate, staff, body), { objectMode: false })
      return reply.type('application/json; charset=utf-8').header('cache-control', 'no-store').send(text)
    },
    eraseSubject: ({ staff, body }) => erase(gate, staff, body),
    setHold: ({ staff, body }) => setHold(gate, staff, body, body.held ?? true),
    listHolds: ({ staff, query }) => listHolds(gate, staff, query),
    searchHolds: ({ staff, body }) => searchHolds(gate, staff, body)
  })
}
