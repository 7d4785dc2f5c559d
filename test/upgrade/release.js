import assert from 'node:assert/strict'
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, run } from './processes.js'

/** `format` numbers what a release stores. `needs` are the only development packages that build and run it. */
export const RELEASES = [
  { version: '0.1.0', commit: 'b37edcb', format: 1, needs: ['@sinclair/typebox', 'esbuild', 'fastify', 'preact'] },
  {
    version: '0.2.0',
    commit: 'c62a6c3',
    format: 2,
    needs: ['@fastify/swagger-ui', '@sinclair/typebox', 'esbuild', 'fastify', 'preact']
  }
]

/** Builds the released commit in `folder`, with the versions of its own lock file. */
export async function buildRelease({ commit, needs }, folder) {
  const archive = `${folder}.tar`
  mkdirSync(folder)
  await run('git', ['archive', '--output', archive, commit], { cwd: ROOT }).catch((error) => {
    throw new Error(`Cannot read commit ${commit}. In a shallow clone, run: git fetch --unshallow\n${error.message}`)
  })
  await run('tar', ['-xf', archive], { cwd: folder })
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const devDependencies = Object.fromEntries(needs.map((name) => [name, manifest.devDependencies[name]]))
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, devDependencies }))
  await run('npm', ['ci', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'], { cwd: folder })
  await run('npm', ['run', 'build'], { cwd: folder })
  // From there, 'fastify-toolgate' means the release.
  cpSync(import.meta.dirname, join(folder, 'test/upgrade'), { recursive: true })
  return folder
}

/** Fills `storage` with the release's code, and resolves to the record of what it stored and answered. */
export async function writeWithRelease(release, folder, { format, storage, teamUrls }) {
  const file = join(folder, 'record.json')
  const args = [join(release, 'test/upgrade/old/write.js'), JSON.stringify({ format, storage, teamUrls, file })]
  await assert.rejects(run(process.execPath, args, { cwd: folder }), (error) => {
    if (error.signal === 'SIGKILL' && existsSync(file)) return true
    throw error
  })
  return JSON.parse(readFileSync(file, 'utf8'))
}
