import { setTimeout as sleep } from "node:timers/promises";
import type { EmbeddingModelV3, SharedV3ProviderOptions } from "@ai-sdk/provider";
import pMap from "p-map";
import { z } from "zod";
import type { EmbeddingsSpec } from "../../core/model/embeddings.js";
import { findCredentials } from "../../evaluate/judge/credentials.js";
import { openGeminiApi } from "../../evaluate/judge/providers/gemini.js";
import { fetchOrFail, rethrowGarbled } from "../../evaluate/judge/providers/generate.js";
import { OPENAI_URL, openaiHeadersOf } from "../../evaluate/judge/providers/openai.js";
import { CallError, type Failure } from "../../evaluate/judge/providers/provider.js";
import { openVertex } from "../../evaluate/judge/providers/vertex.js";
import { backoff, statedWait } from "../../evaluate/judge/waits.js";
import type { EmbedBatch, Meter } from "./embed.js";
import { LOCAL_PACKAGE } from "./spec.js";

const ATTEMPTS = 3;
const TIMEOUT_MILLISECONDS = 60_000;
const GEMINI_OPTIONS = { google: { outputDimensionality: 768 } };

const vectorSchema = z.array(z.number()).min(1);

async function openai({ model, url }: EmbeddingsSpec, env: NodeJS.ProcessEnv, meter: Meter): Promise<EmbedBatch> {
  const credentials = findCredentials({ provider: "openai", model, url }, env, "EMBEDDINGS");
  const { OpenAICompatibleEmbeddingModel } = await import("@ai-sdk/openai-compatible");
  const address = url ?? OPENAI_URL;
  return embedWith(
    meter,
    new OpenAICompatibleEmbeddingModel(model, {
      provider: "server",
      url: ({ path }) => address.replace(/\?|$/, `${path}$&`),
      headers: () => openaiHeadersOf(address, credentials, env),
      fetch: fetchOrFail,
    }),
  );
}

async function gemini({ model, url }: EmbeddingsSpec, env: NodeJS.ProcessEnv, meter: Meter): Promise<EmbedBatch> {
  const spec = { provider: "gemini", model: model.replace(/^models\//, ""), url } as const;
  const credentials = findCredentials(spec, env, "EMBEDDINGS");
  if (credentials.kind !== "vertex") {
    return embedWith(meter, (await openGeminiApi(url, credentials)).embeddingModel(spec.model), GEMINI_OPTIONS);
  }
  // Vertex AI serves its embedding models from other locations than its judges.
  const location = env.LOSSMAP_EMBEDDINGS_LOCATION?.trim() || credentials.location;
  const vertex = await openVertex(spec, { ...credentials, location });
  const embed = embedWith(meter, vertex.embeddingModel(spec.model), GEMINI_OPTIONS);
  // There, Gemini's models take one text a request.
  return async (texts) => (await pMap(texts, (text) => embed([text]), { concurrency: 4 })).flat();
}

function embedWith(meter: Meter, model: EmbeddingModelV3, providerOptions?: SharedV3ProviderOptions): EmbedBatch {
  return async (values) => {
    for (let failures = 0; ; failures++) {
      try {
        const { embeddings } = await meter(values, () => {
          const abortSignal = AbortSignal.timeout(TIMEOUT_MILLISECONDS);
          return Promise.resolve(model.doEmbed({ values, providerOptions, abortSignal })).catch(rethrowGarbled);
        });
        return z.array(vectorSchema).parse(embeddings);
      } catch (error) {
        if (!(error instanceof CallError) || failures + 1 >= ATTEMPTS || !mayPass(error.failure)) throw error;
        const stated = "headers" in error.failure && statedWait(error.failure.headers, undefined, Date.now());
        await sleep(Math.min(stated || backoff(500, failures), TIMEOUT_MILLISECONDS));
      }
    }
  };
}

function mayPass(failure: Failure): boolean {
  return failure.kind === "http"
    ? [408, 429].includes(failure.status) || failure.status >= 500
    : failure.kind !== "garbled";
}

async function local({ model }: EmbeddingsSpec): Promise<EmbedBatch> {
  const { pipeline } = await import(LOCAL_PACKAGE);
  const extract = await pipeline("feature-extraction", model, { dtype: "fp32" });
  return async (texts) => z.array(vectorSchema).parse((await extract(texts, { pooling: "mean" })).tolist());
}

export const PROVIDERS = { openai, gemini, local };
