import { MAX_OPENAI_TOOLS } from '../../adapters/providers/formats/openai.js'
import { portableInput } from '../../adapters/providers/portable-schema.js'
import { openAiInput } from '../../adapters/providers/strict-mode.js'
import { subschemas } from '../../base/schema.js'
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

const ANTHROPIC_KEY = /^[a-zA-Z0-9_.-]{1,64}$/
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

/** What is still refused once a schema has been put into each provider's dialect. One such tool fails the whole request. */
function forProviders(tool: Tool): Finding[] {
  const found: Omit<Finding, 'rule'>[] = Object.keys(portableInput(tool).properties ?? {})
    .filter((name) => !ANTHROPIC_KEY.test(name))
    .map((name) => ({
      path: under('input', name),
      message: 'is a name that Anthropic rejects. Use up to 64 of A-Z, a-z, 0-9, _, . and -.'
    }))
  const patterns = subschemas(openAiInput(tool).parameters).map(({ pattern }) => pattern)
  if (patterns.some((pattern) => typeof pattern === 'string' && /\\[pP]\{/.test(pattern))) {
    found.push({ path: 'input', message: 'has a `pattern` with \\p{…}, which OpenAI rejects. List the characters.' })
  }
  if (tool.description.length > OPENAI.description) {
    const message = `is longer than the ${OPENAI.description} characters that some OpenAI deployments take. Shorten it.`
    found.push({ path: 'description', message })
  }
  return found.map((finding) => ({ rule: 'provider', ...finding }))
}

export function findFaults(tools: readonly Tool[]): Finding[] {
  const findings = tools.flatMap((tool) =>
    [...inSchemas(tool), ...inDeclarations(tool), ...forProviders(tool)].map(
      (finding): Finding => ({ tool: tool.name, ...finding })
    )
  )
  if (tools.length > OPENAI.tools) {
    const message = `OpenAI takes ${OPENAI.tools} tools a request, and there are ${tools.length} with request_human. Narrow each chat session with \`tools\`.`
    findings.push({ rule: 'provider', message })
  }
  // The branches of a union can each hold a field of the same name.
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()]
}
