type Action = (payload: never) => unknown

/** The parts of Swagger UI's plugin interface that are used here. */
interface System {
  authSelectors: { authorized: () => object }
  authActions: { restoreAuthorization: (payload: { authorized: object }) => void }
}
interface Request {
  operation: { toJS: () => { operationId: string; security: object[] } }
  securities: { authorized: { agentToken?: object; login?: object } }
}

/** A Swagger UI plugin. */
export const credentialsPlugin = (): object => {
  // Swagger UI's own `persistAuthorization` would leave a login in localStorage after the tab has closed.
  const key = `tokens ${location.pathname}`
  const keep = (action: Action, system: System) => (payload: never) => {
    action(payload)
    sessionStorage.setItem(key, JSON.stringify(system.authSelectors.authorized()))
  }
  const executeRequest = (action: (request: Request) => unknown) => (request: Request) => {
    const { operationId, security } = request.operation.toJS()
    const { authorized } = request.securities
    // Where either credential will do, ask as the person: the agent token would outrank a cookie, and get no digest.
    // A handoff is the exception, because only the agent token says which chat it is for.
    if (operationId === 'requestHandoff' && authorized.agentToken) delete authorized.login
    else if (security.some((scheme) => 'login' in scheme)) delete authorized.agentToken
    return action(request)
  }
  return {
    afterLoad: ({ authActions }: System) =>
      authActions.restoreAuthorization({ authorized: JSON.parse(sessionStorage.getItem(key) ?? '{}') }),
    statePlugins: {
      auth: { wrapActions: { authorize: keep, logout: keep } },
      spec: { wrapActions: { executeRequest } }
    }
  }
}
