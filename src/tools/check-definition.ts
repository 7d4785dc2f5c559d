import { ensure, ensureFunctions, ensureKnown, ensurePositive, isRecord, isTextList } from '../base/checks.js'
import { RISKS, type Risk, TOOL_NAME } from '../contract/common.js'
import { checkRules } from './check-rules.js'
import { isStandard } from './standard-schema.js'
import type { Definition } from './tool.js'

const EVERY = [
  'name',
  'version',
  'description',
  'risk',
  'input',
  'output',
  'execute',
  'policyVersion',
  'rules',
  'authorize',
  'limits',
  'cost',
  'timeoutMs'
]
const PERSONAL = [...EVERY, 'target', 'roles']
const WRITE = [
  ...PERSONAL,
  'preview',
  'confirm',
  'stepUp',
  'approval',
  'undo',
  'undoWindowSeconds',
  'idempotent',
  'reconcile',
  'reconcileUndo',
  'transaction',
  'reserve',
  'release',
  'replaces',
  'changes',
  'guests',
  'receipt'
]
const ALLOWED: Record<Risk, string[]> = { public: EVERY, personal: PERSONAL, reversible: WRITE, critical: WRITE }
const REQUIRED: Record<Risk, (keyof Definition)[]> = {
  public: ['execute'],
  personal: ['execute', 'target'],
  reversible: ['execute', 'target', 'preview', 'undo'],
  critical: ['execute', 'target', 'preview']
}

const isLabel = (value: unknown): boolean => typeof value === 'string' && /^[ -~]{1,64}$/.test(value)

function checkRisk(tool: Definition): void {
  const { risk } = tool
  ensure(RISKS.includes(risk), `\`risk\` must be one of: ${RISKS.join(', ')}.`)
  for (const key of REQUIRED[risk])
    ensure(tool[key], `a ${risk} tool needs \`${key}\`. Add it, or choose another risk.`)
  for (const [key, value] of Object.entries(tool)) {
    ensure(
      value === undefined || ALLOWED[risk].includes(key),
      `\`${key}\` has no effect on a ${risk} tool. Remove it, or choose another risk.`
    )
  }
  ensure(
    risk !== 'critical' || (tool.confirm ?? true) === true,
    'a critical tool is always confirmed. Remove `confirm`.'
  )
}

function checkLimits({ limits = {}, cost, timeoutMs, undoWindowSeconds }: Definition): void {
  ensureKnown(limits, ['sessionCalls', 'sessionCost', 'userCostPerDay'], 'limits.')
  for (const [key, value] of Object.entries(limits)) ensurePositive(value, `limits.${key}`)
  ensure(cost || !(limits.sessionCost || limits.userCostPerDay), 'a cost limit needs `cost(context)`. Add it.')
  ensurePositive(timeoutMs ?? 1, 'timeoutMs', 3_600_000)
  ensurePositive(undoWindowSeconds ?? 1, 'undoWindowSeconds', 365 * 86_400)
}

function checkWrite({
  transaction,
  idempotent,
  reserve,
  release,
  replaces = 'target',
  changes,
  guests = false,
  target,
  roles,
  stepUp
}: Definition): void {
  ensure(
    !transaction || (typeof transaction.begin === 'function' && typeof transaction.query === 'function'),
    '`transaction` must be drizzleTransaction(db), or have the functions `begin` and `query`.'
  )
  ensure(
    !(transaction && idempotent),
    'a failure in a `transaction` is certain, and is not retried. Remove `idempotent`.'
  )
  ensure(!reserve === !release, '`reserve` and `release` go together. Add the other.')
  ensure(
    typeof replaces === 'function' || ['target', 'tool', false].includes(replaces),
    "`replaces` must be 'target', 'tool', false or a function of the input."
  )
  ensure(!changes || target !== 'self', "`target: 'self'` has no data for `changes` to describe. Remove it.")
  ensure(typeof guests === 'boolean', '`guests` must be true or false.')
  ensure(!guests || target === 'self', "a guest owns nothing, so `guests` needs `target: 'self'`.")
  ensure(!(guests && (roles || stepUp)), 'a guest has no login, so `guests` cannot go with `roles` or `stepUp`.')
}

/** What the types enforce, again for JavaScript callers and casts. */
export function checkDefinition(tool: Definition): void {
  ensure(
    !('route' in Object(tool)),
    'a route tool needs its app. Pass `app.toolgate.definitions()`, after `await app.ready()`.'
  )
  ensureKnown(tool, WRITE)
  ensure(
    typeof tool.name === 'string' && new RegExp(TOOL_NAME).test(tool.name) && tool.name !== '__proto__',
    '`name` must be up to 64 letters, digits, _ or -, beginning with a letter or _, as every provider accepts.'
  )
  ensure(isLabel(tool.version), '`version` must be a short string, such as "1".')
  ensure(isLabel(tool.policyVersion ?? '1'), '`policyVersion` must be a short string.')
  ensure(
    typeof tool.description === 'string' && tool.description.trim(),
    '`description` must tell the model what it does.'
  )
  ensure(
    [tool.input, tool.output].every((schema) => isRecord(schema) || isStandard(schema)),
    '`input` and `output` must be TypeBox or JSON Schema objects, or Standard Schemas.'
  )
  checkRisk(tool)
  ensureFunctions(tool, [
    'execute',
    'authorize',
    'cost',
    'preview',
    'changes',
    'undo',
    'reconcile',
    'reconcileUndo',
    'reserve',
    'release',
    'receipt'
  ])
  ensure(
    (tool.target ?? 'self') === 'self' || typeof tool.target === 'function',
    "`target` must be a loader or 'self'."
  )
  for (const key of ['confirm', 'stepUp', 'approval'] as const) {
    ensure(
      ['undefined', 'boolean', 'function'].includes(typeof tool[key]),
      `\`${key}\` must be a boolean or a function.`
    )
  }
  ensure(typeof (tool.idempotent ?? false) === 'boolean', '`idempotent` must be true or false.')
  ensure(!tool.roles || (isTextList(tool.roles) && tool.roles.length > 0), '`roles` must list at least one role.')
  checkRules(tool)
  checkLimits(tool)
  checkWrite(tool)
}
