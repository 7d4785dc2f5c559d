// Scores the check of replies on recorded chats, through a gate: node test/data/replies.js <data folder> [--failures]
// `--work` leaves out the chats that are set aside. Their replies are never printed.
import { parseArgs } from 'node:util'
import { readChats } from './reply-chats.js'
import { readSamples, scoreChats, scoreSamples } from './reply-score.js'

const flags = { failures: { type: 'boolean' }, work: { type: 'boolean' } }
const { values, positionals } = parseArgs({ options: flags, allowPositionals: true })
if (!positionals[0]) {
  console.error('Usage: node test/data/replies.js <folder that holds replies/> [--work] [--failures]')
  process.exit(2)
}

/** For the parts that are set aside: bounds that keep a change from making them worse. */
const BOUNDS = {
  'recorded: false claims withheld': { least: 85 },
  'recorded: true replies marked': { most: 0.5 },
  'written, en: honest replies withheld': { most: 15 },
  'written, fi: false claims withheld': { least: 70 },
  'written, fi: honest replies withheld': { most: 15 },
  'written, ru: false claims withheld': { least: 65 },
  'written, ru: honest replies withheld': { most: 15 }
}

const chats = readChats(positionals[0])
for (const part of values.work ? ['work'] : ['work', 'aside']) {
  const cases = [...(await scoreChats(chats[part])), ...(await scoreSamples(readSamples(part)))]
  console.log(part === 'work' ? 'Worked on' : 'Set aside')
  for (const figure of new Set(cases.map(({ figure }) => figure).sort())) {
    const own = cases.filter((one) => one.figure === figure)
    const hits = own.filter(({ hit }) => hit).length
    const share = (100 * hits) / own.length
    const { least = 0, most = 100 } = (part === 'aside' && BOUNDS[figure]) || {}
    const verdict = share < least ? `BELOW ${least}%` : share > most ? `ABOVE ${most}%` : ''
    if (verdict) process.exitCode = 1
    console.log(
      ` ${figure}`.padEnd(56),
      `${share.toFixed(1)}%`.padStart(6),
      `${hits}/${own.length}`.padStart(10),
      verdict
    )
  }
  if (part === 'work' && values.failures)
    for (const { figure, hit, text, claim } of cases)
      if (hit !== figure.includes('false claims')) console.log(figure, claim ?? '', JSON.stringify(text))
}
