/** Each contender's file name, and its name in the results: on tools that never wait, and on real work. */
export const WORK = {
  memory: {
    ceiling: 'No database (ceiling)',
    toolgate: 'fastify-toolgate',
    sql: 'Hand-tuned SQL',
    drizzle: 'Plain Drizzle',
    dbos: 'DBOS',
    langgraph: 'LangGraph'
  },
  real: {
    'real-ceiling': 'Unguarded (ceiling)',
    'real-toolgate': 'fastify-toolgate',
    'real-dbos': 'DBOS'
  }
}

/** fastify-toolgate as another checkout has it. */
export const BASELINE = 'baseline'

export const CONTENDERS = { ...WORK.memory, ...WORK.real, [BASELINE]: 'Baseline' }
export const isOurs = (contender) => contender.endsWith('toolgate')
