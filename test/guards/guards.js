// Each guard: how to take it out of the build, and a test that must then fail, by its file and the start of its name.

export const literally = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
const replacing = (text, by) => ({ find: new RegExp(literally(text)), by })
/** Makes a function return at once, in whichever file it is. */
const emptying = (name, value = '') => ({
  find: new RegExp(`function ${name}\\(.*\\) \\{\\n`),
  by: `$& return ${value};`
})

const CALLS = 'test/calls/calls.test.js'
const CONFIRM = 'test/actions/confirm.test.js'
const DEPLOYS = 'test/actions/deploys.test.js'
const DRAFTS = 'test/actions/drafts.test.js'
const MODEL = ['test/actions/model.test.js', 'step by step']
const MODEL_FATES = ['test/actions/model.test.js', 'a transaction meets each fate']
const OPERATIONS = 'test/operations/operations.test.js'
const PLANS = 'test/actions/plans.test.js'
const PLAN_RULES = 'test/rules/plans.test.js'
const REPEATS = 'test/actions/repeats.test.js'
const RESERVATIONS = 'test/bookings/reservations.test.js'
const TRANSACTIONS = ['test/bookings/transactions.test.js', 'with each client']
const UNKNOWN = 'test/actions/unknown.test.js'

export const GUARDS = {
  'the owner check': { cuts: [replacing('asId(owner) === principal.userId', 'true')], test: MODEL },
  'the tenant check': { cuts: [replacing('!isInTenant(principal, object)', 'false')], test: MODEL },
  'the holds on targets': {
    cuts: [emptying('assertFree'), replacing('this.#change().held.push(', '[].push(')],
    test: [REPEATS, 'while a write runs']
  },
  'the version check in the commit': {
    // Earlier migrations have the same words, in functions that have been replaced since.
    cuts: [{ find: / AND version = c\.expected(?=[^$]*done_jobs IS NOT NULL)/, by: '' }],
    test: ['test/db/store.test.js', 'of two commits from one version']
  },
  'the digest': { cuts: [emptying('assertDigest')], test: [CONFIRM, 'only the owner’s own login confirms'] },
  'the re-check of the preview': {
    cuts: [replacing('throw stale("preview_changed")', '')],
    test: [CONFIRM, 'whatever changes after the draft']
  },
  'step-up': { cuts: [emptying('assertFreshLogin')], test: [CONFIRM, 'step-up needs a fresh login'] },
  'the second person': { cuts: [emptying('assertSecondPerson')], test: [CONFIRM, 'approval takes a second person'] },
  'asking the host about access again': {
    cuts: [emptying('livePrincipal', 'principal')],
    test: [CONFIRM, 'a rejected action, or one whose user lost access']
  },
  revocation: { cuts: [emptying('assertNotRevoked')], test: [OPERATIONS, 'revocation shuts out'] },
  modes: { cuts: [emptying('assertModeAllows')], test: [OPERATIONS, 'the strictest mode wins'] },
  'the last look at modes and revocation': {
    cuts: [replacing('assertStanding(run, latest)', '')],
    test: [OPERATIONS, 'a mode that changes during the last check']
  },
  'the idempotency key': {
    cuts: [replacing('(facts.key === key || facts.key === guestKey)', 'false')],
    test: [REPEATS, 'a key replays the known answer']
  },
  'confirming a repeat': {
    cuts: [replacing('action.changed > since', 'false')],
    test: [REPEATS, 'without a key, a repeat']
  },
  'later writes': {
    cuts: [replacing('tool.target !== "self";\nfunction undoObstacle', 'false;\nfunction undoObstacle')],
    test: ['test/actions/undo.test.js', 'undo never overwrites later work']
  },
  'the claim’s deadline': {
    cuts: [replacing('+ executionBudget(tool) > ', '* 0 > ')],
    test: [UNKNOWN, 'a write does not start on a claim']
  },
  'retrying only what is idempotent': {
    cuts: [replacing('tool.idempotent === true', 'true')],
    test: [UNKNOWN, 'only an idempotent write is retried']
  },
  'noticing a lost claim before the write': {
    cuts: [replacing('await gate.state.refresh(run.snapshot)', 'run.snapshot')],
    test: ['test/operations/restore.test.js', 'a write whose claim is lost before it starts']
  },
  'a tool’s roles': { cuts: [emptying('assertToolRole')], test: [CALLS, 'without a login or a right'] },
  '`authorize`': { cuts: [emptying('authorize')], test: [CALLS, 'only true authorizes'] },
  'confirming after untrusted output': {
    cuts: [replacing('if (edit.session?.state.tainted) return', 'if (false) return')],
    test: [CALLS, 'once a chat has read untrusted output']
  },
  budgets: {
    cuts: [emptying('assertWithin')],
    test: ['test/calls/limits.test.js', 'writes and open drafts are limited']
  },
  'asking the team’s database after a lost COMMIT': {
    cuts: [replacing('return outcome ? vault.open(', 'return false ? vault.open(')],
    test: MODEL_FATES
  },
  'the rollback after a refusal': {
    cuts: [replacing('throw ending.refusal;\n    }\n    if (open.loan.misuse)', '}\n    if (open.loan.misuse)')],
    test: MODEL_FATES
  },
  'the end of a callback’s `tx`': {
    cuts: [replacing('if (!this.#isOpen) throw this.#whyClosed();', '')],
    test: TRANSACTIONS
  },
  reserving: { cuts: [replacing('write.tool.reserve ? reserveAndDraft', 'false ? reserveAndDraft')], test: MODEL },
  releasing: { cuts: [emptying('callRelease')], test: [DRAFTS, '`replaces` says which'] },
  'keeping a reservation while its action is open': {
    cuts: [replacing('if (!isFinal(action.status)) return {};', '')],
    test: [RESERVATIONS, 'an unknown outcome keeps its reservation']
  },
  'keeping a reservation after a success': {
    cuts: [replacing('!hasSucceeded(action.status)', 'true')],
    test: [RESERVATIONS, 'a draft keeps its slot from others']
  },
  'a write’s further targets': { cuts: [replacing('[...new Set(target.locks)]', '[]')], test: MODEL },
  'later writes on further targets': {
    cuts: [replacing(', arrayOverlaps(actions.locks, targets)', '')],
    test: MODEL
  },
  'not telling a later outcome as done': {
    cuts: [replacing('if (output instanceof Later) return', 'if (false) return')],
    test: MODEL
  },
  'keeping the outcome of an early webhook': {
    cuts: [replacing('holdsTargets(status) && !action.facts.accepted', 'true')],
    test: MODEL
  },
  'closing other writes to guests': { cuts: [replacing('|| guests === true;', '|| true;')], test: MODEL },
  'the limit on unsettled writes': {
    cuts: [emptying('assertFewUnsettled')],
    test: ['test/actions/neighbours.test.js', 'one user leaves at most ten targets unknown']
  },
  'the limit on reservations': {
    cuts: [emptying('assertReservationAllowed')],
    test: ['test/bookings/reservations.test.js', 'a user has ten reservations at most']
  },
  'the last check of the input': {
    cuts: [emptying('assertInputFits')],
    test: [DEPLOYS, 'the last check holds the input']
  },
  'the last check of the cost': {
    cuts: [emptying('chargeTodaysCost')],
    test: [DEPLOYS, 'the last check charges today’s cost']
  },
  'a plan’s digests and logins': {
    cuts: [emptying('checkPress')],
    test: [PLANS, 'a press that is refused confirms nothing']
  },
  'a plan’s refusal of a step that was confirmed alone': {
    cuts: [replacing('if (draft.facts.confirmed) throw', 'if (false) throw')],
    test: [PLANS, 'a press that is refused confirms nothing']
  },
  'a plan’s refusal of one request twice': {
    cuts: [replacing('({ fingerprint }) => fingerprint === draft.fingerprint', '() => false')],
    test: [PLAN_RULES, 'two drafts for one request']
  },
  'a plan’s wait for every approval': {
    cuts: [replacing('(other.facts.approver || !other.facts.approval)', 'true')],
    test: [PLANS, 'nothing starts before the last approval']
  },
  'voiding a plan’s approvals': {
    cuts: [replacing('confirmed: void 0, approver: void 0,', 'confirmed: void 0,')],
    test: [PLANS, 'nothing starts before the last approval']
  },
  'a plan’s opening check': { cuts: [emptying('findUnfit')], test: [PLANS, 'if a step fails the opening check'] },
  'a plan’s holds from the start': {
    cuts: [replacing('if (holds && others.length > 0) continue;', 'if (holds) continue;')],
    test: [PLANS, 'every target is held from the start']
  },
  'passing a target on within a plan': {
    cuts: [replacing('holds ? action : others[0]', 'holds && action')],
    test: [PLAN_RULES, 'whatever the endings']
  },
  'a plan’s wait for its step': {
    cuts: [
      replacing(
        'steps.filter(({ status }) => !hasSucceeded(status))',
        'steps.filter(({ status }) => status === "queued")'
      )
    ],
    test: [PLANS, 'steps wait for an outcome']
  },
  'stopping the rest of a plan': { cuts: [emptying('stopTheRest')], test: [PLANS, 'a failure stops the rest'] },
  'the job that goes on with a plan': { cuts: [emptying('goOnWith')], test: [PLANS, 'steps wait for an outcome'] },
  'a plan’s one transaction': {
    cuts: [replacing('plan.allOrNothing ? left : left.slice(0, 1)', 'left.slice(0, 1)')],
    test: ['test/actions/plans-in-transaction.test.js', 'all of them commit, or none']
  },
  'ending a plan’s steps at a revocation': {
    cuts: [replacing('if (action.status === "queued") lapse(', 'if (false) lapse(')],
    test: ['test/actions/model.test.js', 'a revocation or a change of mode midway']
  },
  'running a draft only after those that it builds on': {
    cuts: [emptying('assertBasesRunFirst')],
    test: [DRAFTS, 'a draft is checked and previewed']
  },
  'keeping a chat from the drafts of another': {
    cuts: [replacing('session?.state.repeated?.includes(action.id) === true', 'true')],
    test: [DRAFTS, 'the same call in a new chat']
  },
  'the taint of a repeated draft': {
    cuts: [replacing('(isJoining || action.status === "succeeded")', 'false')],
    test: [DRAFTS, 'the taint and the personal fields']
  },
  'the personal fields of a repeated draft': {
    cuts: [emptying('shareOutputs')],
    test: [DRAFTS, 'the taint and the personal fields']
  }
}
