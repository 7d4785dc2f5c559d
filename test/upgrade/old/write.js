// Runs in the release's checkout. Fills the storage, saves the record, and dies with writes still running.
import { writeFileSync } from 'node:fs'
import { RETIRED_SECRET, SECRET } from '../app.js'
import { takeInventory } from '../inventory.js'
import { leaveOverdue, leaveRunning, writeActions } from './actions.js'
import { importDialogs, writeChats, writeHandoffs } from './chats.js'
import { useTheAudit, writeErasures, writeHeldPast, writeModes, writeRevocations } from './controls.js'
import { readEverything } from './reads.js'
import { leaveIdleMemories, writeMemories, writeTakeovers } from './takeovers.js'
import { business, file, format, query, record, runJobs, start, stop, storage, waitingEvents } from './world.js'

const bookings = format > 1 && (await import('./bookings.js'))

await importDialogs({ ...storage, secret: RETIRED_SECRET })
await start({ ...storage, secret: RETIRED_SECRET })
await writeHeldPast()
await writeActions()
await runJobs('events', 'seal', 'rollup')
await stop()

await start({ ...storage, secret: [SECRET, RETIRED_SECRET] })
await writeChats()
await writeHandoffs()
if (format > 1) {
  await bookings.writeBookings()
  await leaveIdleMemories()
  await writeMemories()
  await writeTakeovers()
}
await stop()

await start({ ...storage, secret: SECRET })
await writeModes()
await writeRevocations()
await writeErasures()
await useTheAudit()
await leaveRunning()
await readEverything()
await leaveOverdue()
if (format > 1) await bookings.leaveOverdueBookings()

record.events = await waitingEvents()
record.auditRows = (await query('select count(*)::integer from audit'))[0].count
record.inventory = await takeInventory(format, query)
record.business = { orders: business.orders, effects: business.effects }
writeFileSync(file, JSON.stringify(record))
process.kill(process.pid, 'SIGKILL')
