import t from 'tap'
import { needsServer } from '../support/database.js'
import { testAtMostOnce } from './support/once.js'
import { startPair } from './support/pair.js'

await t.test('two processes on one database', needsServer, async (t) => testAtMostOnce(t, await startPair(t)))
