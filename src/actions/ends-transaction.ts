const MAY_END = /\b(?:commit|end|rollback|abort)\b/i
/** Comments, and the four kinds of quoted text. */
const NOT_CODE = /--.*|\/\*[\s\S]*?\*\/|\be'(?:[^'\\]|\\[\s\S]|'')*'|'[^']*'|"[^"]*"|(\$(?:[a-z_]\w*)?\$)[\s\S]*?\1/gi
const ENDS = /^(?:commit|end|rollback|abort)(?:\s+(?:work|transaction))?(?:\s+and(?:\s+no)?\s+chain)?$/i

/** Whether this SQL has a COMMIT or a ROLLBACK among its statements. A rollback to a savepoint is neither. */
export const endsTransaction = (text: string): boolean =>
  MAY_END.test(text) &&
  text
    .replace(NOT_CODE, ' ')
    .split(';')
    .some((statement) => ENDS.test(statement.trim()))
