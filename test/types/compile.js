import { join } from 'node:path'
import ts from 'typescript'

/**
 * Compiles `files` against the package's sources, in one program, and returns each file's errors as
 * `{ line, text }`. Only those files are checked: `npm run typecheck` does the rest.
 */
export function compile(files) {
  const root = join(import.meta.dirname, '../..')
  const { options } = ts.getParsedCommandLineOfConfigFile(join(root, 'tsconfig.json'), { noEmit: true }, ts.sys)
  const program = ts.createProgram(files, options)
  return files.map((file) => {
    const source = program.getSourceFile(file)
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map((error) => ({
      line: source.getLineAndCharacterOfPosition(error.start).line + 1,
      text: ts.flattenDiagnosticMessageText(error.messageText, '\n')
    }))
  })
}
