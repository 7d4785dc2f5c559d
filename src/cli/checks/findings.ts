import { MAX_OPENAI_TOOLS } from '../../adapters/providers/formats/openai.js'
import type { Tool } from '../../tools/tool.js'
import { fieldsOf, freeFormPaths } from './fields.js'
import { INPUT_RULES } from './input-rules.js'
import { WRITE_RULES } from './write-rules.js'

export const RULES = [...Object.keys(INPUT_RULES), 'free-form-output', ...Object.keys(WRITE_RULES), 'provider']

export interface Finding {
  rule: string
  /** Absent if it is about the whole catalogue. */
  tool?: string
  /** `input.items[].sku` */
  path?: string
  message: string
}

const OPENAI = { tools: MAX_OPENAI_TOOLS, description: 1024 }

const under = (root: string, path: string): string => (!path || path.startsWith('[') ? root + path : `${root}.${path}`)

function inSchemas(tool: Tool): Finding[] {
  const inputs = fieldsOf(tool.input).flatMap((field) =>
    Object.entries(INPUT_RULES).flatMap(([rule, test]) => {
      const message = field.alternatives.map((schema) => test(schema, field, tool)).find(Boolean)
      return message ? [{ rule, path: under('input', field.path), message }] : []
    })
  )
  const outputs = freeFormPaths(tool.output).map((path) => ({
    rule: 'free-form-output',
    path: under('output', path),
    message: 'passes on whatever the tool returns. List the fields.'
  }))
  return [...inputs, ...outputs]
}

const inDeclarations = (tool: Tool): Finding[] =>
  Object.entries(WRITE_RULES).flatMap(([rule, { breaks, ...finding }]) => (breaks(tool) ? [{ rule, ...finding }] : []))

/** What is still refused once a tool has been put into each provider's dialect. One such tool fails the whole request. */
function forProviders({ description }: Tool): Finding[] {
  const message = `is longer than the ${OPENAI.description} characters that some OpenAI deployments take. Shorten it.`
  return description.length > OPENAI.description ? [{ rule: 'provider', path: 'description', message }] : []
}

export function findFaults(tools: readonly Tool[]): Finding[] {
  const findings = tools.flatMap((tool) =>
    [...inSchemas(tool), ...inDeclarations(tool), ...forProviders(tool)].map(
      (finding): Finding => ({ tool: tool.name, ...finding })
    )
  )
  const count = tools.filter(({ builtIn }) => !builtIn).length + 1
  if (count > OPENAI.tools) {
    const message = `OpenAI takes ${OPENAI.tools} tools a request, and there are ${count} with request_human. Narrow each chat session with \`tools\`.`
    findings.push({ rule: 'provider', message })
  }
  // The branches of a union can each hold a field of the same name.
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()]
}
