import { statusAt } from '../../db/action-states.js'
import { listOnTarget } from '../../db/queries/actions.js'
import type { ActionRow } from '../../db/rows.js'
import { rejectAction } from '../actions/agree.js'
import { buildProposal } from '../actions/ask-rules.js'
import { loadOwnTarget, scopeOf } from '../actions/consult.js'
import { concerning, loadActionAsStaff } from '../actions/load.js'
import { toAction } from '../actions/present.js'
import { assertAsShown } from '../actions/recheck.js'
import { endingSpoiled } from '../actions/spoiled.js'
import { whyApproval } from '../audit/rule-books.js'
import { canonicalLocale } from '../base/principal.js'
import { present, Refusal } from '../base/refusal.js'
import { iso } from '../base/time.js'
import { invalidField } from '../base/validation.js'
import type { Action, Approval, Preview } from '../contract/actions.js'
import { recordWork } from '../dialog/access-log.js'
import { assertNoSecret, readSpoken, toSpokenTurn } from '../dialog/live-chat.js'
import { withPreviews } from '../dialog/previews.js'
import { scrubberFor } from '../dialog/redaction.js'
import type { Staff } from '../identity/access.js'
import type { ActionBody } from '../state/action-body.js'
import { stripHidden } from '../tools/hidden-text.js'
import { customerOf } from './customer.js'
import type { StaffServices } from './services.js'

const MAX_EARLIER = 20
const MAX_TURNS = 20

/** Nothing unless the tool still previews what the customer confirmed: a translation must be of that. */
async function previewIn(
  gate: StaffServices,
  action: ActionRow,
  body: ActionBody,
  locale: string | undefined
): Promise<Preview | undefined> {
  const tool = gate.tools.get(action.tool)
  if (!tool || !locale || locale === body.locale) return undefined
  try {
    const scope = scopeOf(tool, action, body)
    const { preview } = await buildProposal(gate, await loadOwnTarget(gate, { ...scope, locale }))
    await assertAsShown({ gate, body, action }, await loadOwnTarget(gate, scope))
    return preview
  } catch (error) {
    if (error instanceof Refusal) return undefined
    throw error
  }
}

export async function readApproval(
  gate: StaffServices,
  staff: Staff,
  id: string,
  language?: string
): Promise<Approval> {
  const locale = canonicalLocale(language)
  if (language !== undefined && !locale) throw invalidField('/locale', 'must be a language tag such as en or fi-FI')
  const snapshot = await loadActionAsStaff(gate, staff, id, 'approver')
  const [action] = (await endingSpoiled(gate, [snapshot.action(id)])) as [ActionRow]
  const { actor, session, tenant } = action
  const now = gate.now()
  const actionStatus = statusAt(action, now)
  const refused = actionStatus === 'needs_approval' ? undefined : 'not_pending'
  await recordWork(gate, staff, { access: 'approval', reason: `Approval ${id}`, refused, subject: actor, session })
  if (refused)
    throw new Refusal(refused, `This action does not await approval: it is ${actionStatus}.`, {
      actionId: id,
      actionStatus
    })

  const earlier = await withPreviews(gate, await listOnTarget(gate.db, action, MAX_EARLIER), scrubberFor(gate, []))
  return {
    action: toAction(gate, snapshot.vault, action, 'staff'),
    ...(await customerOf(gate, tenant, actor)),
    ...present({ preview: await previewIn(gate, action, snapshot.bodyOf(action), locale) }),
    rules: await whyApproval(gate, action, locale),
    earlier: earlier.map(({ row, preview }) => ({
      actionId: row.id,
      tool: row.tool,
      title: preview.title,
      status: statusAt(row, now),
      at: iso(row.changed),
      ...present({ undoes: row.undoes })
    })),
    turns: (await readSpoken(gate, tenant, session)).slice(-MAX_TURNS).map((said) => toSpokenTurn(said))
  }
}

export async function reject(gate: StaffServices, staff: Staff, id: string, reason = ''): Promise<Action> {
  const loaded = await loadActionAsStaff(gate, staff, id, 'approver')
  const action = loaded.action(id)
  const rejection = stripHidden(reason).trim()
  // Only a reason that would be sent is checked: the answer must not serve to try out guesses at a PIN.
  if (rejection && loaded.statusOf(action) === 'needs_approval')
    await concerning(action, { approver: staff.actor }, assertNoSecret(gate, action.session, rejection, '/reason'))
  return rejectAction(gate, staff, loaded, id, rejection)
}
