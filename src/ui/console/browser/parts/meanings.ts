import type { ActionStatus } from '../../../../contract/action-status.js'

/** Whether an action has taken effect, in words. */
export const MEANINGS: Record<ActionStatus, string> = {
  needs_confirmation: 'It has not run: the customer has yet to confirm.',
  needs_approval: 'It has not run: it waits for a second person.',
  queued: 'It has not run: it waits for its turn in a plan.',
  running: 'It is running now.',
  accepted: 'It is under way: its outcome comes later.',
  unknown: 'It may or may not have happened.',
  succeeded: 'It happened.',
  failed: 'It failed, and nothing changed.',
  undone: 'It happened, and was undone later.',
  declined: 'It never ran: the customer declined.',
  withdrawn: 'It never ran: the assistant withdrew it.',
  rejected: 'It never ran: the approver rejected it.',
  expired: 'It never ran: nobody answered in time.',
  superseded: 'It never ran: a newer draft replaced it.',
  stale: 'It never ran: the facts changed after the draft.',
  denied: 'It never ran: the last check refused it.',
  skipped: 'It changed nothing: its plan stopped.'
}
