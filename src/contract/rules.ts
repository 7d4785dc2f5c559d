import { type Static, Type } from '@sinclair/typebox'
import { oneOf, PLAIN_TEXT, Time, ToolName } from './common.js'

/** What a rule can ask of a call besides refusing it. */
export const SAFEGUARDS = ['stepUp', 'approval', 'confirm'] as const
export const RULE_KINDS = ['deny', ...SAFEGUARDS] as const
export type RuleKind = (typeof RULE_KINDS)[number]

export const WrittenRule = Type.Object(
  {
    id: Type.String(),
    kind: oneOf(RULE_KINDS),
    text: Type.String({ description: 'In English or, without that, in the first of its languages.' }),
    texts: Type.Optional(Type.Record(Type.String(), Type.String(), { description: 'By language, if it has several.' })),
    internal: Type.Optional(Type.Boolean({ description: 'Neither the caller nor the model is told of it.' })),
    trial: Type.Optional(Type.Boolean({ description: 'It is counted, and not enforced.' }))
  },
  { $id: 'WrittenRule' }
)
export type WrittenRule = Static<typeof WrittenRule>

export const RULE_RESULTS = ['enforced', 'would_change', 'no_change', 'failed'] as const
export type RuleResult = (typeof RULE_RESULTS)[number]

export const AppliedRule = Type.Object(
  {
    id: Type.String(),
    result: oneOf(RULE_RESULTS, {
      description:
        'A rule on trial `would_change` the answer, or makes `no_change` because the call got as much anyway. ' +
        '`failed` means that its code threw or took too long.'
    })
  },
  { $id: 'AppliedRule' }
)
export type AppliedRule = Static<typeof AppliedRule>

export const StoredRuleBook = Type.Object(
  {
    tool: Type.String(),
    policyVersion: Type.String(),
    ruleBook: Type.String({ description: 'A hash of `rules`. Audit rows name it.' }),
    since: Type.String({ ...Time, description: 'When an instance first started with it.' }),
    rules: Type.Array(WrittenRule),
    intact: Type.Boolean({ description: 'False if the stored texts were altered, and no longer have that hash.' })
  },
  { $id: 'RuleBook' }
)
export type StoredRuleBook = Static<typeof StoredRuleBook>

const Label = Type.Optional(Type.String({ maxLength: 64, pattern: PLAIN_TEXT }))
export const RuleBookFilter = Type.Object({ tool: ToolName, policyVersion: Label, ruleBook: Label })
export type RuleBookFilter = Static<typeof RuleBookFilter>
