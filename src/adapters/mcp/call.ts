import type { CallToolRequest, CallToolResult, InputRequiredResult, ServerContext } from '@modelcontextprotocol/server'
import { getAction } from '../../actions/read.js'
import { asRefusal, recordRefusal } from '../../audit/refusals.js'
import { SECOND } from '../../base/time.js'
import { checkerFor } from '../../base/validation.js'
import { runCall } from '../../calls/stages.js'
import type { Preview } from '../../contract/actions.js'
import type { Outcome } from '../../contract/outcome.js'
import { countRequest } from '../../identity/limiter.js'
import type { Agent } from '../../identity/tokens.js'
import { noticeOfAction, noticeOfOutcome } from '../../replies/notice.js'
import type { Snapshot } from '../../state/snapshot.js'
import { canonical } from '../../tools/input.js'
import { toModelResult, toModelUpdate } from '../providers/wording.js'
import type { AdapterServices } from '../services.js'
import { followDraft } from './follow.js'
import type { Sdk } from './sdk.js'
import { untoldStaffNews } from './staff-news.js'
import { ACTION_STATUS, hasStatusTool, StatusRequest } from './tools.js'

const checkStatusRequest = checkerFor(StatusRequest)

/** One MCP request's sender. */
export interface Caller {
  gate: AdapterServices
  agent: Agent
  /** The address at which users reach the prefix. */
  publicUrl: string
  /** From the Idempotency-Key header. */
  key: string | undefined
}

type Params = CallToolRequest['params']

const KEY_IN_META = 'toolgate/idempotencyKey'
const CONFIRMATION = 'confirmation'
const STATE_SALT = 'mcp request state'
/** Well within the minute after which clients give a request up. */
const WAIT_MS = 25 * SECOND

const confirmUrl = ({ publicUrl }: Caller, actionId: string): string => `${publicUrl}/confirm/${actionId}`

function toResult(caller: Caller, told: { status: string; actionId?: string }, notice?: string): CallToolResult {
  const link = told.status === 'needs_confirmation' && {
    confirmUrl: confirmUrl(caller, told.actionId as string),
    nextStep: `Give the user confirmUrl, where they confirm or decline.${hasStatusTool(caller.gate) ? ` Afterwards, call ${ACTION_STATUS}.` : ''}`
  }
  const structuredContent = { ...told, ...link, ...(notice && { notice }) }
  return {
    content: [
      { type: 'text', text: JSON.stringify(structuredContent) },
      ...(notice ? [{ type: 'text' as const, text: notice, annotations: { audience: ['user' as const] } }] : [])
    ],
    structuredContent,
    isError: told.status === 'refused'
  }
}

async function readStatus(caller: Caller, input: unknown): Promise<CallToolResult> {
  const { gate, agent } = caller
  try {
    await countRequest(gate, agent)
    const action = await getAction(gate, { agent }, checkStatusRequest(input).actionId)
    return toResult(caller, toModelUpdate(action), noticeOfAction(action, agent.locale))
  } catch (error) {
    return toResult(caller, toModelResult((await recordRefusal(gate, { agent }, 'mcp', error)).toOutcome()))
  }
}

/** A request state is sealed to its session and its call, so it opens for no other. */
const statePlace = ({ agent }: Caller, params: Params): string =>
  canonical([agent.sessionId, params.name, params.arguments ?? {}])

function openState(sdk: Sdk, caller: Caller, params: Params, state: string): string {
  try {
    return caller.gate.keys.vault(STATE_SALT).open(state, statePlace(caller, params))
  } catch {
    throw new sdk.ProtocolError(sdk.INVALID_PARAMS, 'This requestState does not belong to this call.')
  }
}

/** By URL, never by form: a form's answer comes from the client, which speaks for the model. */
function sendToUser(
  sdk: Sdk,
  caller: Caller,
  params: Params,
  { actionId, preview }: { actionId: string; preview: Preview }
): InputRequiredResult {
  const request = { message: `Confirm or decline: ${preview.title}`, url: confirmUrl(caller, actionId) }
  return sdk.inputRequired({
    inputRequests: { [CONFIRMATION]: sdk.inputRequired.elicitUrl(request) },
    requestState: caller.gate.keys.vault(STATE_SALT).seal(actionId, statePlace(caller, params))
  })
}

/** Only the current revision says so with each request. */
function opensUrls(sdk: Sdk, { mcpReq }: ServerContext): boolean {
  const envelope = mcpReq.envelope as Record<string, { elicitation?: { url?: object } } | undefined> | undefined
  return envelope?.[sdk.CLIENT_CAPABILITIES_META_KEY]?.elicitation?.url !== undefined
}

export async function callTool(
  sdk: Sdk,
  caller: Caller,
  params: Params,
  context: ServerContext
): Promise<CallToolResult | InputRequiredResult> {
  const { gate, agent } = caller
  const { name, arguments: input = {} } = params
  if (name === ACTION_STATUS && hasStatusTool(gate)) return readStatus(caller, input)
  const { signal, inputResponses } = context.mcpReq
  const state = context.mcpReq.requestState<string>()
  const response = sdk.inputResponse(inputResponses, CONFIRMATION)
  // "Accept" says only that the page was opened. What the user did there is read from the action.
  const answer = state !== undefined && response.kind === 'elicit' ? response.action : undefined
  const key = (params._meta?.[KEY_IN_META] as string | undefined) ?? caller.key
  let loaded: Snapshot | undefined
  const outcome: Outcome = await (state === undefined
    ? runCall(gate, agent, { name, input, key, fromModel: true, onLoad: (snapshot) => (loaded = snapshot) })
    : followDraft(gate, agent, openState(sdk, caller, params, state), {
        ms: answer === 'accept' ? WAIT_MS : 0,
        signal
      }))
  if (outcome.status === 'needs_confirmation' && !answer && opensUrls(sdk, context)) {
    return sendToUser(sdk, caller, params, outcome)
  }
  if (outcome.status === 'refused' && outcome.code === 'unknown_tool') {
    throw new sdk.ProtocolError(sdk.INVALID_PARAMS, outcome.detail, toModelResult(outcome))
  }
  // The call has been made, so its result must not fail for the sake of the news, which then comes with the next.
  const updates =
    loaded && (await untoldStaffNews(gate, agent, loaded).catch((error: unknown) => void asRefusal(gate, error)))
  const notice = gate.tools.get(name)?.writes ? noticeOfOutcome(outcome, agent.locale) : undefined
  return toResult(caller, { ...toModelResult(outcome), ...(updates?.length && { updates }) }, notice)
}
