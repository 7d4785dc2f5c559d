/** Each contender's file name, and its name in the results. */
export const CONTENDERS = {
  ceiling: 'No database (ceiling)',
  toolgate: 'fastify-toolgate',
  sql: 'Hand-tuned SQL',
  drizzle: 'Plain Drizzle',
  dbos: 'DBOS',
  langgraph: 'LangGraph'
}
