// Transpiles the source into dist/ and bundles each browser/main.ts.
// Type declarations come from tsc, in the `prepare` script.
import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'

const files = ['plugins', 'src', 'db', 'openapi', 'examples'].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => join(folder, file).replaceAll('\\', '/'))
)
const server = files.filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts') && !file.includes('/browser/'))
const browser = files.filter((file) => /\/browser\/main\.tsx?$/.test(file))
const assets = files.filter((file) => /\.(sql|html)$/.test(file))

const output = { outbase: '.', outdir: 'dist', logLevel: 'warning' }
await build({ ...output, entryPoints: server, format: 'esm', platform: 'node', target: 'node20' })
await build({ ...output, entryPoints: browser, bundle: true, minify: true, charset: 'utf8', target: 'es2022' })
for (const file of assets) cpSync(file, join('dist', file))
