import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'

const HOST = encodeURIComponent(hostname())
const ours = new Set<string>()

function isLive(claim: string): boolean {
  const [pid, host] = claim.split('@')
  // A process on another machine or in another container cannot be asked.
  if (host !== HOST) return true
  if (Number(pid) === process.pid) return ours.has(claim)
  try {
    return process.kill(Number(pid), 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/**
 * Two processes on one PGlite directory silently lose rows. Each leaves a claim and then looks for others, so two
 * can never both win; a paused process keeps its claim, and a killed one loses it at once. Returns the release.
 */
export function lockDirectory(dataDir: string): () => void {
  const folder = join(dataDir, 'lock')
  const claim = `${process.pid}@${HOST}@${randomUUID()}`
  const remove = (name: string): void => rmSync(join(folder, name), { force: true })
  const release = (): void => {
    ours.delete(claim)
    process.off('exit', release)
    remove(claim)
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  writeFileSync(join(folder, claim), '')
  ours.add(claim)
  process.on('exit', release)
  for (const other of readdirSync(folder).filter((name) => name !== claim && name.includes('@'))) {
    if (isLive(other)) {
      release()
      throw new Error(
        `the embedded database in ${dataDir} is in use by process ${other.split('@', 2).join(' on ')}. ` +
          `Stop it, or set another \`dataDir\` or a \`database\`. If that process is gone, delete ${folder}.`
      )
    }
    remove(other)
  }
  return release
}
