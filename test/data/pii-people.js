// Scores redactChat, with no options, on chats and messages that people wrote.
//   node test/data/pii-people.js FILE [--part work|aside|all] [--source ID_PREFIX] [--user-only] [--misses] [--floors MASKED,KEPT,CLEAN]
// A hash of each id sets a third of the chats aside. Change rules on the `work` part alone, so that `aside` stays a fair test.
import { createHash } from 'node:crypto'
import { parseArgs } from 'node:util'
import { redactChat } from 'fastify-toolgate/redact'
import { printShare, readChats, report } from './chat-score.js'

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    part: { type: 'string', default: 'work' },
    source: { type: 'string', default: '' },
    misses: { type: 'boolean', default: false },
    'user-only': { type: 'boolean', default: false },
    floors: { type: 'string', default: '0,0,0' }
  }
})
const [file] = positionals
if (!file || !['work', 'aside', 'all'].includes(options.part))
  throw new Error('Usage: node test/data/pii-people.js <people.jsonl> [--part work|aside|all] [--floors 97,99,98]')
if (options.misses && options.part !== 'work') throw new Error('Only the misses of the work part may be read.')

const partOf = ({ id }) => (createHash('sha256').update(id).digest().readUInt32BE() % 3 === 0 ? 'aside' : 'work')
const isLogged = ({ role }) => role === 'user' || !options['user-only']

const isChosen = (chat) => chat.id.startsWith(options.source) && ['all', partOf(chat)].includes(options.part)
const chats = readChats(file).filter(isChosen)
// A turn with `added` is a question that was put in from the labels. The redactor reads it, but it is not scored.
const results = chats.map(({ turns }) => {
  const logged = turns.filter(isLogged)
  const redacted = redactChat(logged)
  return logged.map((turn, i) => ({ ...turn, output: redacted[i].text })).filter(({ added }) => !added)
})

const clean = results.flat().filter((turn) => turn.clean)
const changed = clean.filter(({ text, output }) => text !== output)
if (options.misses) for (const { text, output } of changed) console.log(JSON.stringify({ text, output }))

const outputs = results.map((turns) => turns.map(({ output }) => output))
const { masked, kept } = report(chats, outputs, options)
const untouched = printShare('clean turns untouched', clean.length - changed.length, clean.length)
const floors = options.floors.split(',').map(Number)
if ([masked, kept, untouched].some((share, i) => !(share * 100 >= floors[i]))) process.exitCode = 1
