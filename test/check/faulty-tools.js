import { Type } from '@sinclair/typebox'
import { defineTool } from 'fastify-toolgate'

export const toolWith = (properties, more) =>
  defineTool({
    name: 'tool',
    version: '1',
    description: 'A tool.',
    risk: 'public',
    input: Type.Object(properties),
    output: Type.Object({}),
    execute: () => ({}),
    ...more
  })

export const tools = [
  toolWith({ sql: Type.String({ maxLength: 500 }) }, { name: 'report' }),
  toolWith({ text: Type.String() }, { name: 'search' })
]
