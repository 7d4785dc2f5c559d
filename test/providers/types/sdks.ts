// Compiled, never run: what a chat session gives and takes fits each official SDK's own types, without a cast.
import type Anthropic from '@anthropic-ai/sdk'
import type { Content, Tool as GeminiTool, GenerateContentResponse } from '@google/genai'
import { generateText, type LanguageModel, type ModelMessage, streamText, type ToolSet } from 'ai'
import type { ChatSession, Outcome } from 'fastify-toolgate'
import { logSteps, toolSet, updates } from 'fastify-toolgate/ai-sdk'
import type OpenAI from 'openai'

declare const session: ChatSession

export async function chat(completion: OpenAI.ChatCompletion, message: OpenAI.ChatCompletionMessage) {
  const tools: OpenAI.ChatCompletionTool[] = await session.tools('openai')
  const history: OpenAI.ChatCompletionMessageParam[] = [
    ...(await session.run('openai', completion)).messages,
    ...(await session.run('openai', message)).messages,
    ...(await session.updates('openai')).messages
  ]
  return { tools, history }
}

export async function responses(response: OpenAI.Responses.Response) {
  const tools: OpenAI.Responses.Tool[] = await session.tools('openai-responses')
  const history: OpenAI.Responses.ResponseInput = [
    ...(await session.run('openai-responses', response)).messages,
    ...(await session.run('openai-responses', response.output)).messages,
    ...(await session.updates('openai-responses')).messages
  ]
  return { tools, history }
}

export async function anthropic(message: Anthropic.Message, stored: Anthropic.MessageParam) {
  const tools: Anthropic.Tool[] = await session.tools('anthropic')
  const history: Anthropic.MessageParam[] = [
    ...(await session.run('anthropic', message)).messages,
    ...(await session.run('anthropic', stored)).messages,
    ...(await session.updates('anthropic')).messages
  ]
  return { tools, history }
}

export async function gemini(response: GenerateContentResponse, content: Content) {
  const tools: GeminiTool[] = await session.tools('gemini')
  const history: Content[] = [
    ...(await session.run('gemini', response)).messages,
    ...(await session.run('gemini', content)).messages,
    ...(await session.updates('gemini')).messages
  ]
  return { tools, history }
}

export async function aiSdk(model: LanguageModel): Promise<[ToolSet, Outcome | undefined]> {
  const tools = await toolSet(session)
  const messages: ModelMessage[] = (await updates(session)).messages
  streamText({ model, messages, tools, onStepFinish: logSteps(session) })
  const result = await generateText({ model, messages, tools, onStepFinish: logSteps(session) })
  return [tools, result.staticToolResults[0]?.output]
}

export async function mistakes(response: OpenAI.Responses.Response) {
  // @ts-expect-error One provider's tools are not another's.
  const tools: Anthropic.Tool[] = await session.tools('openai')
  // @ts-expect-error Nor are its replies.
  await session.run('anthropic', response)
  // @ts-expect-error No such format.
  await session.updates('claude')
  return tools
}
