import { randomUUID } from 'node:crypto'
import { appendFile, mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { groupBy } from '../../base/groups.js'
import type { Keyring } from '../../crypto/keyring.js'

const PLACE = 'import'
/** Characters of JSON. */
const IN_MEMORY = 8 * 1024 * 1024

/**
 * Gives back the items of a stream of any length in parts, each key's items in one part and in their order. What does
 * not fit in memory waits in up to 256 temporary files, under a key that only this process has.
 */
export async function* grouped<T>(
  keys: Keyring,
  items: AsyncIterable<T>,
  keyOf: (item: T) => string,
  inMemory = IN_MEMORY
): AsyncGenerator<T[]> {
  const vault = keys.vault(randomUUID())
  const files = new Set<string>()
  let folder: string | undefined
  let held: T[] = []
  let size = 0

  async function spill(): Promise<void> {
    folder ??= await mkdtemp(join(tmpdir(), 'toolgate-import-'))
    const byFile = groupBy(groupBy(held, keyOf), ([key]) => keys.hash('spool', key).slice(0, 2))
    for (const [name, groups] of byFile) {
      const part = groups.flatMap(([, group]) => group)
      const file = join(folder, name)
      await appendFile(file, `${vault.seal(part, PLACE)}\n`)
      files.add(file)
    }
    held = []
    size = 0
  }

  try {
    for await (const item of items) {
      held.push(item)
      size += JSON.stringify(item).length
      if (size > inMemory) await spill()
    }
    if (!folder) return yield held
    await spill()
    for (const file of files)
      yield (await readFile(file, 'utf8'))
        .trimEnd()
        .split('\n')
        .flatMap((sealed) => vault.open<T[]>(sealed, PLACE))
  } finally {
    if (folder) await rm(folder, { recursive: true })
  }
}
