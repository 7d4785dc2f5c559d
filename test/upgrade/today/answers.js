// Today's code is sent what the release was sent, and must answer as it did.
import assert from 'node:assert/strict'

const isObject = (value) => typeof value === 'object' && value !== null

/** `value` without the fields that `shape` lacks. Lists keep all their items. */
function cutTo(value, shape) {
  if (!isObject(value) || !isObject(shape)) return value
  if (Array.isArray(value)) return value.map((item, index) => cutTo(item, shape[index]))
  return Object.fromEntries(Object.keys(shape).map((key) => [key, cutTo(value[key], shape[key])]))
}

/** `actual` has all of `expected`, and may have more fields. */
export function assertHas(actual, expected, what = 'the answer') {
  try {
    assert.deepEqual(cutTo(actual, expected), expected)
  } catch (error) {
    throw new Error(`${what}: ${error.message}\nIt begins: ${JSON.stringify(actual)?.slice(0, 500)}`)
  }
}

/** Wording and waiting times may change; codes may not. */
const unworded = ({ status, body: { title, detail, retryAfterSeconds, ...body } }) => ({ status, body })

export async function compareAnswers(check, { send, business, record }) {
  const effects = structuredClone(business.effects)
  // Reads come first, because the other requests add to the chats.
  for (const group of new Set(record.reads.map((read) => read.group))) {
    const reads = record.reads.filter((read) => read.group === group)
    await check(`serves ${group} as before (${reads.length})`, async () => {
      for (const { request, body } of reads) {
        const answer = await send(request.today ?? request)
        assertHas(answer, { status: 200, body }, `${request.path} for ${request.who.userId}`)
      }
    })
  }
  for (const { name, request, answer } of record.refusals.filter(
    ({ until }) => !until || Date.now() < until - 60_000
  )) {
    await check(`still refuses ${name}`, async () => assertHas(await send(request), unworded(answer)))
  }
  await check(`replays the idempotency keys (${record.replays.length})`, async () => {
    for (const { request, answer } of record.replays) assertHas(await send(request), unworded(answer), request.key)
  })
  await check('runs nothing for any of those', () => assert.deepEqual(business.effects, effects))
}
