// A draft may build on earlier ones that have not run yet. Their tools' `changes` say what its target will be by then.
import type { ActionRow } from '../../db/rows.js'
import { ensure, isRecord } from '../base/checks.js'
import type { Rows } from '../state/snapshot.js'
import { copy } from '../tools/input.js'
import type { Callback, Tool } from '../tools/tool.js'
import { consult, loadOwnTarget, type Subject, scopeOf } from './consult.js'
import type { ActionServices } from './services.js'

/** A copy, with the methods of the team's own class if it has one. What the loader gave is never changed. */
const laidOver = (data: unknown, fields: object): unknown =>
  Object.assign(Object.create(Object.getPrototypeOf(data ?? {})), data, fields)

function toFields(answer: unknown): object {
  ensure(isRecord(answer), '`changes` must return an object with the fields that the write will set')
  return answer
}

/** The subject as it will be once `bases` have run. Each base sees its target as its own loader gives it. */
export async function afterChanges(
  gate: ActionServices,
  rows: Rows,
  bases: readonly ActionRow[],
  subject: Subject
): Promise<Subject> {
  const fields = {}
  for (const [index, base] of bases.entries()) {
    const tool = gate.tools.get(base.tool) as Tool
    const body = rows.bodyOf(base)
    const own = await loadOwnTarget(gate, { ...scopeOf(tool, base, body), principal: subject.principal })
    const target = index > 0 ? laidOver(own.target, fields) : own.target
    const changes = (context: object): unknown =>
      (tool.changes as Callback)(Object.assign(context, copy({ quote: body.quote })) as never)
    Object.assign(fields, await consult(gate, { ...own, target }, 'changes', changes, toFields))
  }
  return { ...subject, target: laidOver(subject.target, fields) }
}
