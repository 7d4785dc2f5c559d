import { createHash } from 'node:crypto'
import t from 'tap'
import { MIGRATIONS } from '#dist/db/migration-files'

/** Users' databases have run these. 0.1.0 has the first five, and 0.2.0 all twelve. */
const RELEASED = {
  '0001_ledger.sql': 'a0fdf82a08bdbaabd843b81a630f8b9b6e556eba135db07409c443186454cc79',
  '0002_load_and_commit.sql': '4361bb1efc4db421175b57834b1401bc3d60bc8215a09e0906e475be9c20683d',
  '0003_dialog.sql': '0c999dbd30df1a6aea32eb269c65f2f309393277141ff0a1f32d6fc4740495c6',
  '0004_seals_and_rollups.sql': '6a84341245b656082e2fdd7e54b068e00032718041caebe0310eaee422b05196',
  '0005_retention.sql': 'b15e4e262945c8f84c312466f31f39b82894e62953757fb39fc86f1dfae0ad3d',
  '0006_holds_and_jobs.sql': 'f52189708314cb6fab39bd89b246c86993e960014ae92197fc6de25f178479b8',
  '0007_load_and_commit.sql': 'a3f5b18a58886d32f480372e9a89f7d89155174642fee331771610c817db994f',
  '0008_constraints.sql': '2283838b7ad27d99efeab9d78ec518136e9bb6afc51b780ee512d22614393598',
  '0009_replica_identity.sql': '0113a47b9d6e102d232f947f73bd334a8a43a96f6421a7a467eb530e7c539623',
  '0010_accepted.sql': '9e1ac70f33ec6451f64d129edf53fffc4d628eaf1744f7dbfe4172cec42d3cc0',
  '0011_chat_memories.sql': 'ce50eada8b0ea051b1f0bb4b471e9fc94ed194a8417c86b0da518d55086a65ea',
  '0012_takeover.sql': '3f0ada2a417b60c4a191e94fa329c8c816517a10e82f7bdfd649d169a18ef442'
}

t.test('a released migration never changes, and a new one comes after them all', async (t) => {
  const built = Object.entries(MIGRATIONS).map(([file, text]) => [
    file,
    createHash('sha256').update(text).digest('hex')
  ])
  const released = Object.entries(RELEASED)
  t.strictSame(built.slice(0, released.length), released)
})
