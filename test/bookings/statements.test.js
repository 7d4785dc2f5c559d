import fc from 'fast-check'
import t from 'tap'
import { endsTransaction } from '#dist/src/actions/ends-transaction'

const ENDINGS = ['commit', 'COMMIT WORK', 'end', 'End Transaction', 'rollback', 'abort', 'commit\nand chain']
const OTHERS = [
  'begin',
  'rollback to savepoint sp1',
  'ROLLBACK WORK TO s0',
  'select case when a then $1 else $2 end',
  'update commits set "end" = now()',
  'do $$ begin perform 1; end $$',
  'do $body$ begin perform $$;$$; end; $body$'
]
const words = fc
  .array(fc.constantFrom(...ENDINGS, ';', ' ', "'", '"', '\\', '--', '$1', '\n'))
  .map((all) => all.join(''))
const harmless = fc.oneof(
  fc.constantFrom(...OTHERS),
  words.map((text) => `select '${text.replaceAll("'", "''")}'`),
  words.map((text) => `select E'${text.replace(/['\\]/g, '\\$&')}'`),
  words.map((text) => `select 1 as "${text.replaceAll('"', '""')}"`),
  words.map((text) => `select $q$${text}$q$`),
  words.map((text) => `select 1 /* ${text} */ -- ${text.replaceAll('\n', ' ')}\n`)
)

t.test('a COMMIT or a ROLLBACK is found among any statements, and never in quotes or comments', async (t) => {
  const property = fc.property(
    fc.array(harmless),
    fc.constantFrom(...ENDINGS),
    fc.nat(),
    (statements, ending, place) => {
      const withEnding = statements.toSpliced(place % (statements.length + 1), 0, ` /* now */ ${ending}\n`)
      return !endsTransaction(statements.join(';')) && endsTransaction(withEnding.join(';'))
    }
  )
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }))
})
