import type { Message } from './messages.js'

/** The file's own words for roles, in lower case. `*` stands for every word that has no other meaning. */
export type RoleMap = ReadonlyMap<string, string>

const ROLES = new Map<string, string>([
  ...['user', 'assistant', 'system', 'tool', 'activity'].map((name) => [name, name] as const),
  ...['human', 'customer', 'visitor', 'contact', 'incoming', 'lead', 'end-user', 'end_user'].map(
    (name) => [name, 'user'] as const
  ),
  ...['bot', 'ai', 'model', 'outgoing', 'template'].map((name) => [name, 'assistant'] as const),
  ['developer', 'system'],
  ['function', 'tool']
])
/** These are the bot to some teams, and a person to others. */
const OF_THE_TEAM = /^(?:agent|admin|operator|team|staff|support)$/
/** Chatwoot's API numbers them, and its webhooks name them. */
const MESSAGE_TYPES = ['incoming', 'outgoing', 'activity', 'template']

/** One of the log's roles, or else the file's word. */
export function toRole({ given, fields: { role }, requester }: Message, roles?: RoleMap): string | undefined {
  if (typeof role !== 'string' && typeof role !== 'number') return undefined
  const word = `${role}`.trim().toLowerCase()
  const isType = role === (given.message_type ?? given.messageType) && /^\d$/.test(word)
  const name = (isType && MESSAGE_TYPES[Number(word)]) || (role === requester ? 'user' : word)
  return roles?.get(word) ?? ROLES.get(name) ?? roles?.get('*') ?? name
}

/** The map that an unknown role needs. Any other word is not quoted, because it may be somebody's name or id. */
export const remedyFor = (role: string): string =>
  OF_THE_TEAM.test(role)
    ? `To store these as the assistant's, give --roles ${role}=assistant`
    : `For another word, give --roles <word>=assistant or <word>=user; '*' stands for all the rest`
