import { closeSchema, mapSubschemas, type Schema } from '../../src/tools/schema.js'

const pointerTo = (name: string): string => `#/components/schemas/${name}`

/** The document's named schemas. */
export class Components {
  readonly schemas: Record<string, Schema> = {}

  /** An answer. Whatever has an `$id` gets a name; objects stay open, so that a client survives a new field. */
  addAnswer(given: object, fallbackName: string): string {
    const schema = JSON.parse(JSON.stringify(given)) as Schema
    const name = (schema.$id as string | undefined) ?? fallbackName
    const hoist = (node: Schema): Schema =>
      node.$id ? { $ref: pointerTo(this.addAnswer(node, '')) } : mapSubschemas(node, hoist)
    const { $id, ...body } = mapSubschemas(schema, hoist)
    this.schemas[name] = body
    return name
  }

  /** A request, closed exactly as it is validated. */
  addRequest(given: object, fallbackName: string): string {
    return this.addClosed(closeSchema(given), (given as { $id?: string }).$id ?? fallbackName)
  }

  /** A schema that `closeSchema` made. Its recursive parts become components beside it. */
  addClosed({ $defs = {}, ...schema }: Schema, name: string): string {
    const repoint = (node: Schema): Schema => ({
      ...mapSubschemas(node, repoint),
      ...(node.$ref && { $ref: pointerTo(node.$ref.replace('#/$defs/', `${name}_`)) })
    })
    for (const [part, definition] of Object.entries($defs)) this.schemas[`${name}_${part}`] = repoint(definition)
    this.schemas[name] = repoint(schema)
    return name
  }

  ref(name: string): Schema {
    return { $ref: pointerTo(name) }
  }
}
