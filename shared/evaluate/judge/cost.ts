import type { JudgeSpec, Usage } from "../../core/model/judge.js";
import { FLEX_SHARE } from "./flex.js";
import type { Reply, TokenCounts } from "./providers/provider.js";
import { providerOf } from "./providers/table.js";

type Prices = typeof import("@pydantic/genai-prices");

/** Vertex AI bills this much more outside its global endpoint, from Gemini 3 and Claude 4.5 on. */
const REGIONAL_FACTOR = 1.1;
const OLDER_MODELS = /^(gemini-(?![3-9])|claude-(3|(opus|sonnet)-4(-[01])?$|4-))/;

let prices: Promise<Prices> | undefined;
/** The table's id for each address. To look one up compiles every provider's pattern. */
const hosts = new Map<string, string | undefined>();

/** What one reply used. Its cost is null if the price table lacks the model or the server counted no tokens. */
export async function usageOf(reply: Reply, spec: JudgeSpec, time: number): Promise<Usage> {
  const { tokens } = reply;
  return {
    calls: 1,
    cached: 0,
    inputTokens: tokens?.input ?? 0,
    outputTokens: tokens?.output ?? 0,
    costUsd: tokens?.input ? await costOf(tokens, [reply.model, spec.model], spec, time, reply.tier) : null,
  };
}

/** The most that so many tokens can cost, whatever the provider's cache and its tiers make of them. */
export async function mostCostOf(
  tokens: Pick<TokenCounts, "input" | "output">,
  spec: JudgeSpec,
  time: number,
): Promise<number | null> {
  const plain = await costOf({ ...tokens, cacheRead: 0, cacheWrite: 0 }, [spec.model], spec, time);
  const written = await costOf({ ...tokens, cacheRead: 0, cacheWrite: tokens.input }, [spec.model], spec, time);
  return plain === null ? null : Math.max(plain, written ?? 0);
}

export async function hasPrice(spec: JudgeSpec, time: number): Promise<boolean> {
  return (await mostCostOf({ input: 1, output: 1 }, spec, time)) !== null;
}

/** By the judge's own price, or else by the first of the models that the price table knows. */
export async function costOf(
  tokens: TokenCounts,
  models: string[],
  spec: JudgeSpec,
  time: number,
  tier?: JudgeSpec["tier"],
): Promise<number | null> {
  const { price } = spec;
  const standard = price
    ? (tokens.input * price.input + tokens.output * price.output) / 1e6
    : await listedCostOf(tokens, models, spec, time);
  return standard && standard * (tier === "flex" ? FLEX_SHARE : 1);
}

async function listedCostOf(
  tokens: TokenCounts,
  models: string[],
  spec: JudgeSpec,
  time: number,
): Promise<number | null> {
  prices ??= import("@pydantic/genai-prices");
  const { calcPrice, findProvider } = await prices;

  // An address that the table does not know is taken for a proxy in front of the maker.
  const { url = "" } = spec;
  if (url && !hosts.has(url)) hosts.set(url, findProvider({ providerApiUrl: url })?.id);
  const providerId = hosts.get(url) ?? providerOf(spec)?.priceList;
  // The table throws on parts that exceed their whole.
  const cacheRead = Math.min(tokens.cacheRead, tokens.input);
  const usage = {
    input_tokens: tokens.input,
    output_tokens: tokens.output,
    cache_read_tokens: cacheRead,
    cache_write_tokens: Math.min(tokens.cacheWrite, tokens.input - cacheRead),
  };
  for (const model of models) {
    const price = calcPrice(usage, model.replace(/^(.*\/)?models\//, ""), { providerId, timestamp: new Date(time) });
    if (price) return price.total_price * locationFactor(price.model.id, spec);
  }
  return null;
}

function locationFactor(model: string, { location = "global" }: JudgeSpec): number {
  return location === "global" || OLDER_MODELS.test(model) ? 1 : REGIONAL_FACTOR;
}
