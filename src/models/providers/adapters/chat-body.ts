import type { ChatCompletionCreateParamsNonStreaming, ChatCompletionMessageParam } from "openai/resources";
import { base64, type FittedRequest, fitRequest, TOP_LOGPROBS } from "../fitted-request.js";
import { descriptorOf, type ModelSpec } from "../model-spec.js";
import type { ModelRequest } from "../provider.js";
import { quirksOf } from "../quirks.js";

/** OpenAI's fields, and those that other servers add to them. */
export type ChatBody = ChatCompletionCreateParamsNonStreaming & Record<string, unknown>;

/** The chat-completions request in its provider's dialect, sent directly or in a batch. */
export function chatBody(spec: ModelSpec, request: ModelRequest): ChatBody {
  const fitted = fitRequest(spec, request);
  const { schema, logprobs } = fitted;
  const { settings } = request;
  const quirks = quirksOf(spec);
  const body: ChatBody = {
    model: spec.name,
    messages: messagesOf(fitted),
    temperature: fitted.temperature,
    top_p: fitted.topP,
    top_k: fitted.topK,
    seed: fitted.seed,
    ...(logprobs && { logprobs, top_logprobs: TOP_LOGPROBS }),
    ...(schema && { response_format: { type: "json_schema", json_schema: { name: "answer", strict: true, schema } } }),
    [quirks.tokenCap]: fitted.tokenCap,
    reasoning_effort: settings.reasoningEffort as ChatBody["reasoning_effort"],
    ...descriptorOf(spec).chat?.fields?.({ spec, settings, quirks, fitted }),
  };
  for (const field of quirks.omit) delete body[field];
  return body;
}

function messagesOf({ system, messages }: FittedRequest): ChatCompletionMessageParam[] {
  const turns = messages.map(({ role, text, images }): ChatCompletionMessageParam => {
    if (images.length === 0) return { role, content: text };
    const pictures = images.map((image) => ({
      type: "image_url" as const,
      image_url: { url: `data:${image.mediaType};base64,${base64(image)}` },
    }));
    // Pictures come first: the items of one scenario share them, so a server can reuse that start.
    return { role: "user", content: [...pictures, { type: "text", text }] };
  });
  return system === null ? turns : [{ role: "system", content: system }, ...turns];
}
