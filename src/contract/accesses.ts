/** What the access log records. The console offers them as choices, so this file imports nothing. */
export const ACCESSES = [
  'search',
  'timeline',
  'handoff',
  'approval',
  'identify',
  'export',
  'erase',
  'hold',
  'release',
  'list_holds',
  'list_revocations',
  'dialog_export'
] as const
