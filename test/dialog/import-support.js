import { Readable } from 'node:stream'
import { exportDialogs } from '#dist/src/dialog/export'
import { importDialogs } from '#dist/src/dialog/import/index'

export const said = ({ turns }) => turns.map(({ role, text }) => `${role}: ${text}`)

let tenants = 0

/** Each file gets a tenant of its own, unless one is named. */
export async function importInto(world, content, { tenant = `tenant-${++tenants}`, ...more } = {}) {
  const [results, ignored, kept] = [[], [], []]
  const report = (place, result) => results.push({ ...place, result })
  await importDialogs(world.gate, Readable.from([Buffer.from(content)]), {
    tenant,
    ...more,
    report,
    ignore: (name) => ignored.push(name)
  })
  results.sort((a, b) => a.line - b.line || a.item - b.item)
  for await (const lines of exportDialogs(world.gate, { tenant, from: 0, to: Date.now() })) kept.push(...lines)
  const turns = kept.map((text) => ({ ...JSON.parse(text), session_id: undefined }))
  return {
    tenant,
    ignored,
    kept,
    turns,
    results,
    fates: results.map(({ result }) => result.skipped ?? result.omitted ?? result)
  }
}
