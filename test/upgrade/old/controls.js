// What staff decide: modes, revocations, holds and erasures.
import { call, DAY, get, post, REASON, say, staff, undo } from '../app.js'
import { ago, customer, leaveOpen, ok, record, refuses, runJobs } from './world.js'

const privacy = (path, { user }, more) => post(staff('privacy'), path, { userId: user.userId, reason: REASON, ...more })
const revoke = ({ user }, revoked) =>
  ok(post(staff('operator'), '/staff/revocations', { userId: user.userId, revoked }))
const noteCall = ({ chat, order }) => call(chat, 'setNote', { id: order.id, note: 'gift wrap' })

/** Records that only a hold has kept, and the marker that retention leaves in the audit. */
export async function writeHeldPast() {
  let person
  await ago(500 * DAY, async () => {
    person = await customer()
    await ok(say(person.chat, { role: 'user', text: 'Long ago' }))
    await person.note()
  })
  await runJobs('seal')
  await ok(privacy('/staff/holds', person))
  await runJobs('seal', 'retention')
  await refuses('erasing a held person', privacy('/staff/subjects/erase', person), 'legal_hold')
  leaveOpen('held', person)
}

export async function writeModes() {
  const set = (body) => ok({ who: staff('admin'), method: 'PUT', path: '/staff/modes', body })
  await set({ mode: 'off', tool: 'withdrawn', allTenants: true })
  await set({ mode: 'read_only', tenantId: 'paused' })
  await set({ mode: 'shadow', tenantId: 'trial', tool: 'setNote' })
  await refuses('a tool that is off', call((await customer()).chat, 'withdrawn'), 'off')
  await refuses('a write in a read-only tenant', noteCall(await customer('paused')), 'read_only')
  const shadowed = await customer('trial')
  await ok(noteCall(shadowed))
  leaveOpen('shadowed', shadowed)
}

export async function writeRevocations() {
  const [revoked, restored] = [await customer(), await customer()]
  await revoke(revoked, true)
  await refuses('a revoked user’s agent token', noteCall(revoked), 'forbidden')
  await refuses('a revoked user’s login', post(revoked.user, '/sessions', {}), 'forbidden')
  revoked.isShutOut = true
  leaveOpen('revoked', revoked)
  await revoke(restored, true)
  await revoke(restored, false)
}

export async function writeErasures() {
  const [stays, erased, alsoRevoked] = [await customer(), await customer(), await customer()]
  stays.order.ownerId = [stays.user.userId, erased.user.userId]
  const earlier = await stays.note('first')
  await ok(noteCall({ chat: erased.chat, order: stays.order }))
  await ok(say(erased.chat, { role: 'user', text: 'Forget this' }))
  const { pseudonym } = await ok(privacy('/staff/holds', erased))
  await ok(privacy('/staff/holds', erased, { held: false }))
  await ok(privacy('/staff/subjects/export', erased))
  const identify = post(staff('privacy'), '/staff/subjects/identify', { pseudonym, reason: REASON })
  await ok(identify)
  await revoke(alsoRevoked, true)
  for (const person of [erased, alsoRevoked]) {
    await ok(privacy('/staff/subjects/erase', person))
    person.isErased = true
  }
  await refuses('an undo under an erased write', undo(stays.user, earlier), 'order_unknown')
  await refuses('naming an erased person', identify, 'not_found')
  await refuses('an erased person’s agent token', noteCall(erased), 'unauthenticated')
  await refuses('somebody revoked and then erased', post(alsoRevoked.user, '/sessions', {}), 'forbidden')
}

export async function useTheAudit() {
  await ok(get(staff('auditor'), '/staff/audit/export?format=jsonl'))
  await runJobs('seal', 'rollup')
  record.head = (await ok(post(staff('auditor'), '/staff/audit/verify'))).head
}
