// Transpiles the source into dist/. Type declarations come from tsc, in the `prepare` script.
import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'

const isServerSource = (file) => file.endsWith('.ts') && !file.endsWith('.d.ts') && !/[\\/]browser[\\/]/.test(file)
const entryPoints = ['plugins', 'src', 'db', 'openapi', 'examples']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter(isServerSource)

await build({ entryPoints, outbase: '.', outdir: 'dist', format: 'esm', platform: 'node', target: 'node20' })
cpSync('db/migrations', 'dist/db/migrations', { recursive: true, filter: (file) => !file.endsWith('_snapshot.json') })
