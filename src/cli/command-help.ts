import type { Command, Flag } from './command.js'
import { table } from './table.js'

const list = (rows: string[][]): string => table(rows).replace(/^/gm, '  ')

function showFlag(name: string, { value, choices }: Flag): string {
  const shown = value ?? choices?.join('|')
  return shown ? `--${name} <${shown}>` : `--${name}`
}

const showOperand = (name: string): string => (name.endsWith('?') ? `[${name.slice(0, -1)}]` : `<${name}>`)

export function usage(name: string, { operands = [], flags = {} }: Command): string {
  const required = Object.entries(flags).filter(([, flag]) => flag.required)
  const words = [...operands.map(showOperand), ...required.map((entry) => showFlag(...entry))]
  return ['Usage: toolgate', name, ...words, '[flags]'].join(' ')
}

export function commandHelp(name: string, command: Command): string {
  const flags = Object.entries(command.flags ?? {}).map(([key, flag]) => [showFlag(key, flag), flag.help])
  return [usage(name, command), command.summary, list([...flags, ['--help', 'Show this help']])].join('\n\n')
}

export const overview = (commands: Readonly<Record<string, Command>>): string =>
  [
    'Usage: toolgate <command> [flags]',
    list(Object.entries(commands).map(([name, { summary }]) => [name, summary])),
    'Storage is named by flags, by --config, or by DATABASE_URL and TOOLGATE_SECRET.\n' +
      'Exit codes: 0 done, 1 faults found, 2 could not run.\n' +
      'For a command’s flags: toolgate <command> --help'
  ].join('\n\n')
