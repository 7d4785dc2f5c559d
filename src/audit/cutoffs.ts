import type { OpenPeriod } from '../../db/queries/conditions.js'
import type { CoreSettings } from '../base/settings.js'
import { DAY, parseTime } from '../base/time.js'
import type { Storage } from '../state/storage.js'

/** What it takes to read or write the logs. The command line has this much too. */
export type Logs = Storage & { settings: Pick<CoreSettings, 'retention'> }

const daysAgo = (logs: Logs, days: number): number => Math.floor(logs.now() - days * DAY)

/** Turns from before this are past retention: never served, whether or not their partition has been dropped. */
export const dialogCutoff = (logs: Logs): number => daysAgo(logs, logs.settings.retention.dialogDays)
export const auditCutoff = (logs: Logs): number => daysAgo(logs, logs.settings.retention.auditDays)

/** Audit and access rows past retention are not served, even while they wait to be deleted. */
export const servedPeriod = (logs: Logs, { from, to }: { from?: string; to?: string }): OpenPeriod => ({
  from: Math.max(auditCutoff(logs), from ? parseTime(from) : 0),
  to: to ? parseTime(to) : undefined
})
