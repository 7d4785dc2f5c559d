// Other systems' exports, in their own shapes. Nothing may be lost in silence, and nothing made up.
import fc from 'fast-check'
import t from 'tap'
import { startApp } from '../support/app.js'
import { importInto, said } from './import-support.js'
import { daysAgo } from './support.js'

const world = await startApp(t)
const start = Math.floor(Date.parse(daysAgo(2)) / 1000)
const iso = (second) => new Date((start + second) * 1000).toISOString()
const load = (value, options) => importInto(world, JSON.stringify(value, null, 1), options)
const inChat = (messages, options) => load({ id: 'c', ts: iso(0), messages }, options)
const roles = (map) => ({ roles: new Map(Object.entries(map)) })

/** Gives exactly these turns and these fates, and nothing more on a second import. */
async function imports(t, value, options, turns, fates) {
  const loaded = await load(value, options)
  t.same(said(loaded), turns)
  t.same(loaded.fates, fates)
  t.same(said(await load(value, { ...options, tenant: loaded.tenant })), turns)
  return loaded
}

t.test('a ChatGPT export', async (t) => {
  const text = (...parts) => ({ content_type: 'text', parts })
  const hidden = { create_time: null, metadata: { is_visually_hidden_from_conversation: true } }
  const picture = { content_type: 'image_asset_pointer', asset_pointer: 'file-service://file-1', width: 10 }
  const messages = [
    ['system', text(''), hidden],
    ['user', { content_type: 'user_editable_context', user_profile: 'I like tents', user_instructions: '' }, hidden],
    ['user', { content_type: 'multimodal_text', parts: [picture, 'What does this cost?'] }],
    ['assistant', { content_type: 'thoughts', thoughts: [{ summary: 'Prices', content: 'I should look it up.' }] }],
    ['assistant', { content_type: 'reasoning_recap', content: 'Thought for 2 seconds' }],
    ['assistant', { content_type: 'code', language: 'python', text: 'price("tent")' }, { recipient: 'python' }],
    ['tool', { content_type: 'execution_output', text: '45.50' }],
    ['assistant', text('Remember that they want a tent.'), { recipient: 'bio' }],
    ['assistant', text('It costs 45.50.'), { metadata: { model_slug: 'model-a' } }],
    ['user', { content_type: 'multimodal_text', parts: [{ content_type: 'audio_transcription', text: 'Thanks' }] }]
  ]
  const node = (index, message) => [
    `n${index}`,
    { id: `n${index}`, message, parent: index ? `n${index - 1}` : null, children: [`n${index + 1}`] }
  ]
  const nodes = messages.map(([role, content, more], index) =>
    node(index + 1, {
      id: `n${index + 1}`,
      author: { role, name: null, metadata: {} },
      create_time: start + index + 0.25,
      update_time: null,
      content,
      status: 'finished_successfully',
      weight: 1,
      metadata: {},
      recipient: 'all',
      ...more
    })
  )
  const chat = {
    title: 'A tent',
    create_time: start,
    mapping: Object.fromEntries([node(0, null), ...nodes]),
    moderation_results: [],
    current_node: 'n10',
    conversation_id: 'chat-1',
    disabled_tool_ids: [],
    id: 'chat-1'
  }
  const { turns } = await imports(
    t,
    [chat],
    {},
    ['user: What does this cost?', 'tool: 45.50', 'assistant: It costs 45.50.', 'user: Thanks'],
    'hidden message,hidden message,stored,reasoning,reasoning,tool call,stored,tool call,stored,stored'.split(',')
  )
  t.equal(turns[2].model, 'model-a')
})

t.test('a Claude export', async (t) => {
  const block = (text, citations = []) => ({ start_timestamp: iso(0), type: 'text', text, citations })
  const message = (second, sender, text, content) => ({
    uuid: `m${second}`,
    text,
    content,
    sender,
    created_at: iso(second),
    attachments: [],
    files: []
  })
  const chat = (...messages) => [
    { uuid: 'chat-1', name: 'A tent', created_at: iso(0), account: { uuid: 'a' }, chat_messages: messages }
  ]
  const messages = [
    message(1, 'human', '', [block('What does it cost?')]),
    message(2, 'assistant', 'They want a price.\n```\nThis block is not supported.\n```\nIt costs 45.50.', [
      { type: 'thinking', thinking: 'They want a price.' },
      { type: 'tool_use', name: 'search', input: { query: 'tent' } },
      { type: 'tool_result', name: 'search', content: [{ type: 'text', text: 'Tent: 45.50' }] },
      block('It costs '),
      block('45.50', [{ url: 'https://shop.example' }]),
      block('.')
    ]),
    message(3, 'human', 'Thanks', [])
  ]
  const turns = ['user: What does it cost?', 'tool: Tent: 45.50', 'assistant: It costs 45.50.', 'user: Thanks']
  const { tenant } = await imports(t, chat(...messages), {}, turns, Array(4).fill('stored'))
  const grown = await load(chat(...messages, message(4, 'human', 'Bye', [])), { tenant })
  t.same(said(grown), [...turns, 'user: Bye'])
})

t.test('an Assistants thread, newest first', async (t) => {
  const message = (id, second, role, part) => ({
    id,
    object: 'thread.message',
    created_at: start + second,
    thread_id: 'thread_1',
    role,
    content: [part],
    attachments: [],
    metadata: {}
  })
  const text = (value) => ({ type: 'text', text: { value, annotations: [] } })
  const data = [
    message('msg_k', 5, 'assistant', { type: 'refusal', refusal: 'I cannot do that.' }),
    message('msg_z', 5, 'user', text('Make it free')),
    message('msg_b', 0, 'assistant', text('It costs 45.50.')),
    message('msg_q', 0, 'user', text('What does it cost?'))
  ]
  const turns = [
    'user: What does it cost?',
    'assistant: It costs 45.50.',
    'user: Make it free',
    'assistant: I cannot do that.'
  ]
  await imports(t, { object: 'list', data, has_more: false }, {}, turns, Array(4).fill('stored'))
})

t.test('a Zendesk ticket', async (t) => {
  const comment = (id, author_id, body, isPublic) => ({
    id,
    type: 'Comment',
    author_id,
    body,
    html_body: `<p>${body}</p>`,
    plain_body: body,
    public: isPublic,
    attachments: [],
    created_at: iso(id)
  })
  const comments = [
    comment(1, 41, 'Where is it?', true),
    comment(2, 7, 'A difficult one', false),
    comment(3, 7, 'On its way.', true)
  ]
  const ticket = {
    id: 35436,
    created_at: iso(1),
    description: 'Where is it?',
    requester: { id: 41, role: 'end-user' },
    comments
  }
  t.match((await load(ticket)).fates, ['stored', 'private note', /--roles.*'\*'/])
  const turns = ['user: Where is it?', 'assistant: On its way.']
  await imports(t, ticket, roles({ '*': 'assistant' }), turns, ['stored', 'private note', 'stored'])
})

t.test('an Intercom conversation, with its first message', async (t) => {
  const part = (id, part_type, type, body) => ({
    type: 'conversation_part',
    id: `${id}`,
    part_type,
    body,
    created_at: start + id,
    author: { type, id: '814860' },
    attachments: [],
    redacted: false
  })
  const parts = [
    part(1, 'comment', 'bot', '<p>One moment.</p>'),
    part(2, 'assignment', 'admin', null),
    part(3, 'note', 'admin', '<p>A difficult one</p>'),
    part(4, 'note_and_reopen', 'bot', '<p>Again</p>'),
    part(5, 'close', 'admin', '<p>On its way.</p>')
  ]
  const conversation = {
    type: 'conversation',
    id: '1295',
    created_at: start,
    source: { type: 'conversation', id: '403918', body: '<p>Where is it?</p>', author: { type: 'lead', id: '5310' } },
    conversation_parts: { type: 'conversation_part.list', conversation_parts: parts, total_count: 5 }
  }
  t.match((await load(conversation)).fates.at(-1), /give --roles admin=assistant$/)
  await imports(
    t,
    conversation,
    roles({ admin: 'assistant' }),
    ['user: <p>Where is it?</p>', 'assistant: <p>One moment.</p>', 'assistant: <p>On its way.</p>'],
    ['stored', 'stored', 'message without text', 'private note', 'private note', 'stored']
  )
})

t.test('a Telegram export', async (t) => {
  const message = (id, from, text, more) => ({
    id,
    type: 'message',
    date: iso(id + 7200).slice(0, 19),
    date_unixtime: `${start + id}`,
    from,
    from_id: `user${from.length}`,
    text,
    text_entities: [text].flat().flatMap((part) => (part ? [part.type ? part : { type: 'plain', text: part }] : [])),
    ...more
  })
  const messages = [
    message(1, 'Quenby', '', { type: 'service', action: 'phone_call' }),
    message(2, 'Quenby', '', { photo: '(File not included. Change data exporting settings to download.)' }),
    message(3, 'Quenby', 'What does it cost?'),
    message(4, 'The Shop', ['It costs ', { type: 'bold', text: '45' }, '.50', ''])
  ]
  const file = {
    about: 'Your data.',
    chats: { about: 'Your chats.', list: [{ type: 'personal_chat', id: 6, messages }] }
  }
  t.notMatch((await load(file)).fates.join(), /quenby/i)
  const { turns } = await imports(
    t,
    file,
    roles({ 'the shop': 'assistant', '*': 'user' }),
    ['user: What does it cost?', 'assistant: It costs 45.50'],
    ['activity notice', 'message without text', 'stored', 'stored']
  )
  t.equal(turns[0].ts, iso(3))
})

t.test('however formatting cuts a text, it comes back whole', async (t) => {
  const fragment = fc.tuple(
    fc.stringMatching(/^[a-c ,]{1,4}$/),
    fc.constantFrom('', 'plain', 'bold', 'text_link', 'code')
  )
  const samples = fc.sample(fc.array(fragment, { maxLength: 6 }), { seed: 22, numRuns: 50 })
  const texts = samples.map((cut) => [
    { type: 'italic', text: 'x' },
    ...cut.map(([text, type]) => (type ? { type, text } : text))
  ])
  const { turns } = await inChat(texts.map((text) => ({ role: 'user', text })))
  t.same(
    turns.map(({ text }) => text),
    samples.map((cut) => `x${cut.map(([text]) => text).join('')}`)
  )
})

t.test('a note is left out however it is marked', async (t) => {
  const marks = [
    { public: false },
    { public: 'false' },
    { isPublic: 0 },
    { is_private: 1 },
    { internal: true },
    { type: 'note' },
    { visibility: 'Internal' }
  ]
  const unmarked = [
    { public: true },
    { private: 'false' },
    { public: null },
    { type: 'comment' },
    { message_type: 'private' }
  ]
  const { fates } = await inChat([...marks, ...unmarked].map((mark) => ({ role: 'assistant', text: 'Hm', ...mark })))
  t.same(fates, [...marks.map(() => 'private note'), ...unmarked.map(() => 'stored')])
})

t.test('what has no words is no fault', async (t) => {
  const { fates } = await inChat([
    { role: 'user', text: null },
    { role: 'user', body: null, attachments: [{ file_name: 'a.txt', content: 'All of it' }] },
    { type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: 'They want a price.' }] },
    { type: 'reasoning', id: 'rs_2', summary: [], content: [{ type: 'reasoning_text', text: 'Hm' }] },
    { type: 'web_search_call', id: 'ws_1', status: 'completed', action: { type: 'search', query: 'tents' } },
    { role: 'assistant', content: '', reasoning_content: 'Hm', tool_calls: [{ function: { arguments: '{}' } }] }
  ])
  t.same(fates, ['message without text', 'message without text', 'reasoning', 'reasoning', 'tool call', 'tool call'])
  const nested = await inChat([{ role: 'user', body: { plain: null } }], { fields: { text: 'body.plain' } })
  t.same(nested.fates, ['message without text'])
})

t.test('words that it does not find are a fault, and the map that it names imports them', async (t) => {
  const row = { session_id: 'c', role: 'assistant', ts: iso(0) }
  const words = 'It is in stock.'
  const files = {
    'a chat with a key about tools': { id: 'c', tool_settings: { web: true }, entries: [{ ...row, text: words }] },
    'an empty list beside the real one': { id: 'c', items: [], log: { entries: [{ ...row, text: words }] } },
    'a list of chats with other names': { conversations: [{ id: 'c', entries: [{ ...row, text: words }] }] },
    'beside an empty text': { ...row, text: '', caption: words },
    'beside a null text': { ...row, content: null, audio: { id: 'a', transcript: words } },
    'beside calls': { ...row, spoken: words, tool_calls: [{ function: { arguments: '{}' } }] },
    'in a part of another shape': { ...row, content: [{ type: 'markdown', body: words }] },
    'in such a part behind a picture': { ...row, content: [{ type: 'image' }, { type: 'markdown', body: words }] },
    'in an object': { ...row, text: { body: words } },
    'in an envelope': { sessionId: 'c', timestamp: iso(0), entry: { role: 'assistant', content: words } },
    'under other names throughout': { ticket: 4, who: 'bot', msg: words, posted_at: iso(0) }
  }
  for (const [shape, file] of Object.entries(files)) {
    const [{ result }] = (await load(file)).results
    const [, pairs = ''] = /--fields (\S+)$/.exec(result.skipped) ?? []
    const fields = Object.fromEntries(pairs.split(',').map((pair) => pair.split('=')))
    t.same(said(await load(file, { fields })), [`assistant: ${words}`], `${shape}: ${JSON.stringify(result)}`)
  }
})

t.test('a part that it does not know is named', async (t) => {
  const content = [{ type: 'text', text: 'Pick one' }, { type: 'quickReplies', options: ['Yes'] }, { type: 'image' }]
  const loaded = await inChat([{ role: 'assistant', content }])
  t.same([said(loaded), loaded.ignored], [['assistant: Pick one'], ['text.quick_replies']])
})
