import { isDeepStrictEqual } from 'node:util'
import type { Principal } from '../../base/principal.js'
import { anyone, type Owned, type Target } from '../../tools/define.js'
import type { Tool } from '../../tools/tool.js'
import type { LateFault } from '../stand-in.js'
import { type Check, codeOf, describe, expect, type Trial } from '../trial.js'

const hasLoader = ({ target }: Tool): boolean => typeof target === 'function'

async function callAs(trial: Trial, changes: Partial<Principal>): ReturnType<Trial['propose']> {
  const chat = await trial.logIn({ ...(trial.example.as as Principal), ...changes }).openChat()
  return chat.call(trial.tool.name, trial.input)
}

const objectsOf = (target: Target<unknown> | null | undefined): Owned[] =>
  [target, target?.related].flat().filter((object) => object != null)

async function expectHiddenFrom(
  trial: Trial,
  stranger: Partial<Principal>,
  field: 'ownerId' | 'tenantId'
): Promise<void> {
  const { targets } = trial.scene
  // Without this, an example that nobody can reach would pass.
  const control = await trial.propose()
  expect(control.status !== 'refused', `The example is refused to its own user: ${describe(control)}.`)
  const own = targets.splice(0)[0]
  const objects = objectsOf(own)
  if (field === 'ownerId' && objects.every(({ ownerId }) => ownerId === anyone)) return
  // A role that an object names rightly opens it, though only within its tenant.
  const opening = field === 'ownerId' ? objects.flatMap(({ roles }) => roles ?? []) : []
  const held = trial.example.as?.roles ?? []
  const roles = held.filter((role) => !opening.includes(role))
  const answer = await callAs(trial, { ...stranger, roles })
  const [theirs] = targets
  if (codeOf(answer) === 'not_found' || (codeOf(answer) === 'forbidden' && roles.length < held.length)) return
  expect(theirs, `A stranger got ${describe(answer)}. The loader should return nothing for a user it does not know.`)
  // A loader that starts from the caller rightly gives each caller an object of their own.
  expect(
    theirs.ref !== own?.ref || !isDeepStrictEqual(theirs.data, own.data),
    `A stranger reached ${theirs.ref}, and got ${describe(answer)}. The loader must take \`${field}\` from the stored ` +
      "object, not from the caller. A tool that acts on the caller alone declares `target: 'self'`."
  )
}

export const noLogin: Check = {
  async run(trial) {
    const { tool, input } = trial
    const visitor = trial.logIn()
    trial.expectRefusal(await visitor.send('POST', `/tools/${tool.name}`, input), 'unauthenticated')
    await trial.becomeGuest()
    const answer = await trial.complete()
    if (tool.risk !== 'public' && !tool.guests) return trial.expectRefusal(answer, 'login_required')
    const broke =
      codeOf(answer) === 'tool_error' || (answer.status === 'refused' && answer.reason === 'authorize_failed')
    const kind = tool.guests ? 'A tool with `guests`' : 'A public tool'
    expect(!broke, `${kind} must cope with no \`principal\`, but the answer was ${describe(answer)}.`)
  }
}

export const noRole: Check = {
  appliesTo: ({ roles }) => roles,
  run: async (trial) => trial.expectRefusal(await callAs(trial, { roles: [] }), 'forbidden')
}

export const anotherUser: Check = {
  appliesTo: (tool, { notOwned }) => hasLoader(tool) || notOwned,
  async run(trial) {
    for (const changes of trial.example.notOwned ?? []) {
      const answer = await trial.propose({ ...trial.input, ...changes })
      expect(
        codeOf(answer) === 'not_found',
        `${JSON.stringify(changes)} got ${describe(answer)} instead of not_found. The loader must return it as the ` +
          'target or in `related`.'
      )
    }
    trial.scene.targets.length = 0
    if (hasLoader(trial.tool)) await expectHiddenFrom(trial, { userId: lookAlike(trial.example.as?.userId) }, 'ownerId')
  }
}

/** Another id of the same form, so that a loader which queries an integer or a UUID column with it does not throw. */
function lookAlike(id = ''): string {
  if (/^\d+$/.test(id)) return id === '2147483646' ? '2147483645' : '2147483646'
  return /^[\da-f-]{24,}$/i.test(id)
    ? id.replace(/[\da-f]{8}$/i, (end) => (/^0+$/.test(end) ? '1' : '0').repeat(8))
    : `not-${id}`
}

export const anotherTenant: Check = {
  appliesTo: (tool, { as }) => hasLoader(tool) && as?.tenantId,
  run: (trial) => expectHiddenFrom(trial, { tenantId: lookAlike(trial.example.as?.tenantId) }, 'tenantId')
}

export const rightRemoved: Check = {
  appliesTo: ({ risk }) => risk !== 'public',
  async run(trial) {
    const { tool, scene } = trial
    const faults: LateFault[] = tool.writes ? ['access'] : []
    if (tool.writes && tool.roles) faults.push('roles')
    if (tool.writes && hasLoader(tool)) faults.push('owner')
    for (const fault of faults) {
      scene.proposed = false
      scene.lateFault = fault
      const answer = await trial.complete()
      expect(scene.proposed, `The example made no proposal: ${describe(answer)}.`)
      trial.expectRefusal(answer, fault === 'owner' ? 'not_found' : 'forbidden')
    }
    scene.lateFault = undefined
    const chat = await trial.openChat()
    await trial.revokeOwner()
    trial.expectRefusal(await chat.call(tool.name, trial.input), 'forbidden')
  }
}
