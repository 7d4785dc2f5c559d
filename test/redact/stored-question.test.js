import { createChatRedactor } from 'fastify-toolgate/redact'
import t from 'tap'

const chat = createChatRedactor({ hash: (text) => `#${text.length}` })

// What version 0.2.0 stored after each question.
const STORED = [
  ['And the security code?', { asked: 256, english: true }, '737', '[REDACTED:SECRET]'],
  [
    'Your name and date of birth?',
    { asked: 532480, english: true },
    'zorbek, 3.4.2012',
    '[REDACTED:PERSON], [REDACTED:BIRTH_DATE]'
  ],
  ['Which order?', { asked: 32, english: true }, '4155 550 132', '4155 550 132']
]

t.test('a question that was stored as bits still stands', async (t) => {
  for (const [asked, question, text, expected] of STORED) {
    const memory = { revision: 0, values: [], question: { ...question, replies: 0, answered: false } }
    t.equal(chat.step(memory, { role: 'user', text }).text, expected, asked)
  }
})

t.test('what the user had raised is read from its bits too, and stored by name', async (t) => {
  const question = { asked: 0, raised: 256, replies: 1, answered: false }
  const { memory } = chat.step({ revision: 0, values: [], question }, { role: 'assistant', text: 'Have you tried it?' })
  t.same(memory.question.asked, ['pin'])
})
