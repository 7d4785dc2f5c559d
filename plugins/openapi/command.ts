import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Command } from '../../src/cli/command.js'
import { CONFIG_FLAG, loadConfig } from '../../src/cli/command-config.js'
import { buildCatalogue } from '../../src/tools/catalogue.js'
import { buildDocument } from './document.js'

export const openapi: Command = {
  summary: 'Write the OpenAPI document of your tools and the fixed routes; needs no database',
  flags: {
    config: { ...CONFIG_FLAG.config, required: true },
    agent: { help: 'Only what an agent token can reach' },
    server: { value: 'url', help: 'Where the prefix is; by default the options’ `publicUrl` or `prefix`' },
    out: { value: 'file', help: 'Instead of standard output' }
  },
  async run({ flags, switches, print }) {
    const { tools, schemas, publicUrl, prefix } = await loadConfig({ flags })
    const document = await buildDocument({
      tools: [...buildCatalogue(tools, schemas).values()],
      server: flags.server ?? publicUrl ?? prefix ?? '',
      agentOnly: switches.has('agent')
    })
    const text = JSON.stringify(document, null, 2)
    if (!flags.out) return print(text)
    mkdirSync(dirname(flags.out), { recursive: true })
    writeFileSync(flags.out, `${text}\n`)
  }
}
