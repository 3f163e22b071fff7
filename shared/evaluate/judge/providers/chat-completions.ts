import { OpenAICompatibleChatLanguageModel } from "@ai-sdk/openai-compatible";
import { z } from "zod";
import { toJson } from "../../../core/util/json.js";
import { withoutListBounds, withTightBounds } from "../json-schema.js";
import { fetchOrFail, serverNameAt } from "./fetch.js";
import { countOf, generate } from "./generate.js";
import { type Call, CallError, type Reply, type Send } from "./provider.js";

/** A server that speaks OpenAI's chat completions. */
export interface Server {
  /** Without the route, and with any query. */
  url: string;
  headers: Record<string, string>;
  /** OpenAI's newer models refuse `max_tokens`, and many other servers read nothing else. */
  limitField: "max_tokens" | "max_completion_tokens";
  hasCacheBreakpoints?: boolean;
}

/** Ollama would use 1, whatever the model's own setting. This still lets the samples of a question differ. */
const OLLAMA_TEMPERATURE = 0.3;
const OLLAMA_ADDRESS = /:11434(\/|$)|ollama/i;

const LLAMA_CPP = "llama.cpp";
const SLOW_MILLISECONDS = 5000;

const CACHE_MARK = { openaiCompatible: { prompt_cache_breakpoint: { mode: "explicit" } } };
const REFUSES_BOUNDS = /max_?items|too many states|repetitions/i;

/** Servers have many words for an answer that is whole, so only these say otherwise. */
const ENDINGS = new Map<string, Reply["ending"]>([
  ["length", "truncated"],
  ["max_tokens", "truncated"],
  ["model_length", "truncated"],
  ["content_filter", "blocked"],
  ["refusal", "blocked"],
  ["error", "unexpected"],
  ["abort", "unexpected"],
]);

const words = z.string().optional().catch(undefined);
const count = z.unknown().optional().transform(countOf);

const completionSchema = z.object({
  service_tier: words,
  system_fingerprint: words,
  choices: z.array(z.object({ message: z.object({ refusal: words }), error: z.unknown().optional() })),
  usage: z
    .object({
      total_tokens: count,
      prompt_cache_hit_tokens: count,
      prompt_tokens_details: z.object({ cache_write_tokens: count }).nullish(),
    })
    .nullish(),
});

export function connectChatCompletions(modelId: string, server: Server): Send {
  const { headers, limitField, hasCacheBreakpoints } = server;
  const [base, query] = server.url.split(/(?=\?)/);
  let isOllama = OLLAMA_ADDRESS.test(server.url);
  /** Undefined until the server has replied. */
  let isLlamaCpp: boolean | undefined;
  let takesBounds = true;

  const model = new OpenAICompatibleChatLanguageModel(modelId, {
    provider: "server",
    url: ({ path }) => base + path + (query ?? ""),
    headers: () => headers,
    fetch: fetchOrFail,
    supportsStructuredOutputs: true,
    transformRequestBody: ({ max_tokens: limit, ...body }) => ({
      ...body,
      [isOllama ? "max_tokens" : limitField]: limit,
      temperature: body.temperature ?? (isOllama ? OLLAMA_TEMPERATURE : undefined),
    }),
  });

  function amend(
    { endingReason, tokens }: Reply,
    { body, headers: got }: { body?: unknown; headers?: Record<string, string> },
  ): Partial<Reply> {
    const { choices, usage, service_tier: tier, system_fingerprint: fingerprint } = completionSchema.parse(body);
    isOllama ||= fingerprint === "fp_ollama";
    isLlamaCpp ||= got?.server === LLAMA_CPP;
    const [refusal, error] = [choices[0]?.message.refusal, choices[0]?.error];
    return {
      ending: refusal ? "blocked" : error ? "unexpected" : (ENDINGS.get(endingReason) ?? "finished"),
      endingReason: refusal || (error ? String(Object(error).message ?? toJson(error)) : endingReason),
      tier: tier === "flex" ? tier : undefined,
      tokens: tokens && {
        input: tokens.input,
        // DeepSeek has its own name for these.
        cacheRead: tokens.cacheRead || (usage?.prompt_cache_hit_tokens ?? 0),
        cacheWrite: usage?.prompt_tokens_details?.cache_write_tokens ?? 0,
        // xAI and Gemini bill reasoning that only the total holds.
        output: Math.max(tokens.output, (usage?.total_tokens ?? 0) - tokens.input),
      },
    };
  }

  function send(call: Call, signal: AbortSignal): Promise<Reply> {
    const isMarked = hasCacheBreakpoints && call.opening.length > 0;
    // These make a grammar of the schema and leave it out of the prompt. A small model fills every list to its bound.
    const bounded = isLlamaCpp || isOllama ? withTightBounds(call.jsonSchema, call.mostItems) : call.jsonSchema;
    const jsonSchema = takesBounds ? bounded : withoutListBounds(bounded);
    return generate(model, { ...call, jsonSchema }, signal, {
      cacheMark: isMarked ? CACHE_MARK : undefined,
      // Otherwise the end of the prompt, which no other call shares, is written to the cache too, and billed for it.
      providerOptions: {
        server: { service_tier: call.tier, prompt_cache_options: isMarked ? { mode: "explicit" } : undefined },
      },
      amend,
    });
  }

  /** A resumed run opens with a verdict, which a small model might never end. So a slow server is asked its name. */
  async function sendToUnknown(call: Call, signal: AbortSignal): Promise<Reply> {
    const tooLoose = new AbortController();
    const timer = setTimeout(async () => {
      isLlamaCpp ||= (await serverNameAt(new URL(`${base}/models`), signal)) === LLAMA_CPP;
      if (isLlamaCpp) tooLoose.abort();
    }, SLOW_MILLISECONDS);
    try {
      return await send(call, AbortSignal.any([signal, tooLoose.signal]));
    } catch (error) {
      if (!tooLoose.signal.aborted) throw error;
      return await send(call, signal);
    } finally {
      clearTimeout(timer);
    }
  }

  const mayBeLlamaCpp = (): boolean => isLlamaCpp === undefined && !isOllama && server.url.startsWith("http:");
  return (call, signal) =>
    (call.mostItems && mayBeLlamaCpp() ? sendToUnknown : send)(call, signal).catch((error: unknown) => {
      const failure = error instanceof CallError ? error.failure : undefined;
      if (failure?.kind !== "http" || failure.status === 429 || !REFUSES_BOUNDS.test(failure.body)) throw error;
      takesBounds = false;
      return send(call, signal);
    });
}
