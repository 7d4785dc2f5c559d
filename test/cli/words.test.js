import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { auditExport, auditVerify } from '#dist/src/cli/audit'
import { loadConfig } from '#dist/src/cli/command-config'
import { runCommandLine } from '#dist/src/cli/command-line'
import { toolgate } from './command.js'

const echo = {
  summary: 'Echo',
  operands: ['file'],
  flags: { tenant: { value: 'id', required: true, help: '' }, dry: { help: '' } },
  run: async ({ flags, switches, operands, print }) => print(JSON.stringify([flags, [...switches], operands]))
}

async function run(line, env = {}) {
  const written = { stdout: '', stderr: '' }
  const stream = (name) => ({ on() {}, write: (text) => (written[name] += text) })
  const commands = { echo, 'audit verify': auditVerify, 'audit export': auditExport }
  const code = await runCommandLine(commands, line.split(' '), {
    env,
    stdout: stream('stdout'),
    stderr: stream('stderr')
  })
  return { code, ...written }
}

t.test('words reach the command', async (t) => {
  t.strictSame(await run('echo --dry a --tenant=b'), {
    code: 0,
    stdout: '[{"tenant":"b"},["dry"],["a"]]\n',
    stderr: ''
  })
  t.match(await run('echo --help'), { code: 0, stdout: 'Usage: toolgate echo <file> --tenant <id>' })
  t.match(await run('--version'), { code: 0, stdout: /^\d+\.\d+\.\d+/ })
})

t.test('a mistake is named, and exits with 2', async (t) => {
  const mistakes = {
    'audit verfy': '"audit verfy" is not a command',
    'echo a': '--tenant is required',
    'echo --tenant b': '<file> is missing',
    'echo a c --tenant b': '"c" is one word too many',
    'echo a --tenant --dry': '--tenant needs a value',
    'echo a --tenant b --tenant c': 'given twice',
    'echo a --tenant b --dry=no': 'takes no value',
    'echo a --tennant b': 'no flag --tennant',
    'audit verify --secret hunter2': 'Set TOOLGATE_SECRET',
    'audit verify --head 12': '--head must be',
    'audit verify --database postgres://127.0.0.1/x': 'Set TOOLGATE_SECRET',
    'audit verify --database a --data-dir b': 'not both',
    'audit export --format xml': 'one of: jsonl, csv',
    'audit export --from 2027-02-30': '--from must be a day',
    'audit export --to 2027-01-02T10:00': 'with its offset',
    'audit export --from 2027-01-02 --to 2027-01-01': 'earlier than',
    'audit export --actor ann': 'must be a UUID'
  }
  for (const [line, message] of Object.entries(mistakes)) {
    const { code, stdout, stderr } = await run(line)
    t.strictSame([code, stdout, stderr.includes(message), stderr.includes('hunter2')], [2, '', true, false], stderr)
  }
})

t.test('--config takes options or tools', async (t) => {
  const folder = t.testdir({
    'options.mjs': `export default { name: 'other', tools: [1] }`,
    'tools.mjs': 'export const tools = [1]',
    'common.cjs': 'module.exports = [1]',
    'empty.mjs': 'export const x = 1',
    'broken.mjs': `throw new Error('boom')`
  })
  const load = (file) => loadConfig({ flags: { config: join(folder, file) } })
  t.strictSame(await load('options.mjs'), { name: 'other', tools: [1] })
  for (const file of ['tools.mjs', 'common.cjs']) t.strictSame(await load(file), { tools: [1] })
  await t.rejects(load('empty.mjs'), /must export/)
  await t.rejects(load('broken.mjs'), /does not load: boom/)
  await t.rejects(load('absent.mjs'), /there is no file/)
})

t.test('a command that only reads creates nothing', async (t) => {
  const cwd = t.testdir()
  t.match(await toolgate(['audit', 'verify'], { cwd }), { code: 2, stderr: 'no app has stored anything in .toolgate' })
  t.strictSame(readdirSync(cwd), [])
})
