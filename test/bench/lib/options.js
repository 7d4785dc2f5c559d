import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { BASELINE, isOurs, WORK } from '../contenders/index.js'
import { FLOWS } from './flows.js'

const FLAGS = {
  work: { default: 'memory', help: 'tools that never wait (memory), or that read and update a row (real)' },
  instances: { default: '1', help: 'servers for each contender, on real work; each request goes to any of them' },
  contenders: { help: 'which to run, if not all for that work' },
  baseline: { help: 'the folder of another built checkout, to run beside this one and compare with it' },
  flows: { default: Object.keys(FLOWS).join(), help: 'which to time' },
  connections: { default: '1,64', help: 'numbers of connections' },
  delay: {
    default: '1',
    help: 'also time 1 connection with this many ms added to each round trip to the database; 0 for none'
  },
  seconds: { default: '2', help: 'length of a round' },
  rounds: { default: '3', help: 'rounds for each figure' },
  warmup: { default: '3', help: 'untimed seconds for each contender and flow, before the first round' },
  users: { default: '2000', help: 'users, each with a chat session' },
  chart: { help: 'write an SVG bar chart to this file' },
  profile: { help: 'write a CPU profile of each server to this folder' }
}

const USAGE = [
  'Usage: npm run bench -- [flags]',
  ...Object.entries(FLAGS).map(
    ([name, flag]) => `  --${name.padEnd(12)} ${flag.help}${flag.default ? ` (${flag.default})` : ''}`
  ),
  'Set BENCH_DATABASE_URL to use an otherwise idle PostgreSQL server instead of a throw-away one.'
].join('\n')

function parse() {
  const flags = Object.entries(FLAGS).map(([name, flag]) => [name, { type: 'string', default: flag.default }])
  const { values } = parseArgs({ options: { ...Object.fromEntries(flags), help: { type: 'boolean' } } })
  const list = (flag) => [...new Set(values[flag].split(',').map((item) => item.trim()))]

  function names(flag, known) {
    const unknown = list(flag).find((name) => !Object.hasOwn(known, name))
    if (unknown !== undefined) throw new Error(`--${flag} has no "${unknown}"`)
    return list(flag)
  }
  function positive(flag, text = values[flag]) {
    if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new Error(`--${flag} must be a number above 0`)
    return Number(text)
  }
  function count(flag, text = values[flag]) {
    if (!Number.isInteger(positive(flag, text))) throw new Error(`--${flag} must be a whole number`)
    return Number(text)
  }

  const contenders = WORK[names('work', WORK)[0]]
  const options = {
    ...values,
    instances: count('instances'),
    contenders: values.contenders ? names('contenders', contenders) : Object.keys(contenders),
    flows: names('flows', FLOWS),
    connections: list('connections').map((text) => count('connections', text)),
    delay: values.delay === '0' ? 0 : positive('delay'),
    seconds: positive('seconds'),
    warmup: positive('warmup'),
    rounds: count('rounds'),
    users: count('users')
  }
  if (options.users <= Math.max(...options.connections)) throw new Error('--users must be above --connections')
  if (options.instances > 1 && options.work !== 'real') throw new Error('--instances needs --work real')
  if (options.baseline !== undefined) {
    const ours = options.contenders.findIndex(isOurs)
    if (ours < 0) throw new Error('--baseline needs fastify-toolgate among the --contenders')
    if (!existsSync(join(options.baseline, 'dist/plugins/index.js'))) {
      throw new Error('--baseline must be a checkout of this project in which `npm run build` has been run')
    }
    // Next to each other, so that their rounds are.
    options.contenders.splice(ours + 1, 0, BASELINE)
  }
  return options
}

/** The command line's flags. Ends the process with the usage on `--help` or a mistake. */
export function readOptions() {
  try {
    const options = parse()
    if (!options.help) return options
    console.log(USAGE)
    return process.exit(0)
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`)
    return process.exit(2)
  }
}
