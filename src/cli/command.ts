import type { Writable } from 'node:stream'

export interface Flag {
  /** What the value is called in the help, such as `file`. Absent: the flag takes none. */
  value?: string
  /** The only values that it takes. */
  choices?: readonly string[]
  required?: boolean
  help: string
}

/** One run of a command, its words already checked against the command's declaration. */
export interface Invocation {
  /** The flags that take a value, by name. */
  flags: Readonly<Record<string, string | undefined>>
  /** The flags without a value that were given. */
  switches: ReadonlySet<string>
  operands: readonly string[]
  env: NodeJS.ProcessEnv
  /** For long output: `await pipeline(lines, stdout, { end: false })`. */
  stdout: Writable
  /** Writes a line of the result, to standard output. */
  print: (line: string) => void
  /** Writes a line for the person, to standard error. */
  warn: (line: string) => void
}

export const EXIT = { ok: 0, faultsFound: 1, couldNotRun: 2 } as const

export interface Command {
  /** One line, for the list of commands. */
  summary: string
  /** Names for the help. `file` is required, `file?` is optional and `file...` is one or more. */
  operands?: readonly string[]
  flags?: Readonly<Record<string, Flag>>
  /** Resolves to the exit code, or to nothing for 0. A throw prints its message and exits with `couldNotRun`. */
  run(invocation: Invocation): Promise<number | void>
}
