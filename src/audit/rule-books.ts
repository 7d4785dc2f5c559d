// The texts of every rule that was ever in force, so that an audit row of any age can be read in words.
import { addRuleBooks, listRuleBooks } from '../../db/queries/rule-books.js'
import type { ActionRow } from '../../db/rows.js'
import { iso } from '../base/time.js'
import type { RuleBookFilter, StoredRuleBook, WrittenRule } from '../contract/rules.js'
import { hashBook, textIn } from '../tools/rules.js'
import type { AuditServices } from './services.js'

/** Call it before the first call, so that no audit row names a book that is not stored. */
export async function keepRuleBooks(gate: AuditServices): Promise<void> {
  const since = gate.now()
  const rows = [...gate.tools.values()].flatMap(({ name: tool, policyVersion: policy, rules: { book } }) =>
    book ? [{ tool, policy, book: book.id, since, rules: JSON.stringify(book.rules) }] : []
  )
  if (rows.length > 0) await addRuleBooks(gate.db, rows)
}

export async function readRuleBooks(gate: AuditServices, filter: RuleBookFilter): Promise<StoredRuleBook[]> {
  const rows = await listRuleBooks(gate.db, filter.tool, filter.policyVersion, filter.ruleBook)
  return rows.map(({ tool, policy, book, since, rules: stored }) => {
    const rules = JSON.parse(stored) as WrittenRule[]
    return { tool, policyVersion: policy, ruleBook: book, since: iso(since), rules, intact: hashBook(rules) === book }
  })
}

/** The written rules for which a draft needs a second person, as they read when it was drafted. */
export async function whyApproval(
  gate: AuditServices,
  { tool, facts }: ActionRow,
  locale: string | undefined
): Promise<{ id: string; text: string }[]> {
  if (!facts.rules) return []
  const [book] = await readRuleBooks(gate, { tool, ruleBook: facts.book as string })
  const asking = book?.rules.filter(({ id, kind }) => kind === 'approval' && facts.rules?.includes(id)) ?? []
  return asking.map((rule) => ({ id: rule.id, text: textIn(rule, locale) }))
}
