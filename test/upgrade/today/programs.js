// Programs that were written for a release run unchanged on today's package.
import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { SECRET, startApp } from '../app.js'
import { ROOT, run } from '../processes.js'
import { openShop } from './shops.js'

/** An app's folder, with today's package installed in it. */
function install(folder) {
  mkdirSync(join(folder, 'node_modules'), { recursive: true })
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }')
  symlinkSync(ROOT, join(folder, 'node_modules/fastify-toolgate'))
  for (const name of ['fastify', '@sinclair', 'drizzle-orm', 'postgres']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name))
  }
}

/** The release runs it first, so today's package also opens an embedded database that keeps its own secret. */
async function runReadme(release, folder) {
  const [, example] = /^```js\n(.*?)^```$/ms.exec(readFileSync(join(release, 'README.md'), 'utf8'))
  for (const home of [release, folder]) {
    writeFileSync(join(home, 'readme.js'), example)
    const { stdout } = await run(process.execPath, [join(home, 'readme.js')], { cwd: folder })
    assert.equal(stdout, "needs_confirmation\n{ status: 'cancelled' }\n")
  }
}

export async function runPrograms(check, { format, checkout }, folder, database) {
  install(folder)
  await check('the README’s example', () => runReadme(checkout, folder))

  cpSync(join(checkout, 'dist/examples/shop'), join(folder, 'examples/shop'), { recursive: true })
  // The shop of 0.2.0 imports its embedded database from there.
  symlinkSync(join(checkout, 'dist/db'), join(folder, 'db'))
  const shop = await openShop(format, (file) => import(pathToFileURL(join(folder, 'examples/shop', file))), database)
  const running = await startApp({ name: 'example', database, secret: SECRET, tools: shop.tools })
  await shop.use(check, running).finally(() => running.app.close().then(shop.close))
}
