import { z } from "zod";
import type { Case } from "../../core/model/case.js";
import type { JudgeSpec } from "../../core/model/judge.js";
import type { RunOptions } from "../../core/model/run.js";
import { sumBy } from "../../core/util/collections.js";
import { judgeNameOf } from "../../engine/files/summary.js";
import { costOf } from "../../evaluate/judge/cost.js";
import type { TokenCounts } from "../../evaluate/judge/providers/provider.js";
import { countCalls } from "./count-calls.js";
import type { Call } from "./listener.js";

/** How many cases are counted. */
export const SAMPLED_CASES = 20;

const figure = z.int().nonnegative().nullable();

export const estimateSchema = z.object({
  cases: figure.describe("Null if the input cannot be counted before it is read."),
  judge: z.string().nullable().describe("PROVIDER:MODEL. With none, nothing is spent."),
  calls: figure,
  inputTokens: figure,
  outputTokens: figure,
  costUsd: z.number().nullable().describe("Null if the model's price or the number of calls is unknown."),
  uncachedCostUsd: z.number().nullable().describe("The cost if the provider caches nothing."),
});

export type Estimate = z.infer<typeof estimateSchema>;

/** How many cases an input holds, and some of them. */
export interface CaseSample {
  count: number | null;
  cases: Case[];
}

/** What a run would ask of its judge if no answer were stored yet. Nothing is sent. */
export async function estimateRun(sample: CaseSample, options: RunOptions, now: number): Promise<Estimate> {
  const { judge: spec } = options;
  const cases = sample.count && Math.min(sample.count, options.sample ?? sample.count);
  const judge = judgeNameOf(spec);
  if (!spec || cases === 0) return { cases, judge, ...every(0) };
  if (cases === null || sample.cases.length === 0) return { cases, judge, ...every(null) };
  return estimateOf(await countCalls(sample.cases, cases, options), cases, spec, now);
}

type Figures = Omit<Estimate, "cases" | "judge">;

function every(value: 0 | null): Figures {
  return { calls: value, inputTokens: value, outputTokens: value, costUsd: value, uncachedCostUsd: value };
}

export async function estimateOf(calls: Call[], cases: number, spec: JudgeSpec, now: number): Promise<Estimate> {
  const total = (amountOf: (call: Call) => number): number =>
    Math.round(sumBy(calls, (call) => call.times * amountOf(call)));
  const cost = async (cacheOf: (call: Call) => Cached): Promise<number | null> => {
    let sum = 0;
    // Call by call, since a long prompt may have a higher price.
    for (const call of calls) {
      const price = await costOf({ ...call, ...cacheOf(call) }, [spec.model], spec, now, spec.tier);
      if (price === null) return null;
      sum += call.times * price;
    }
    return sum;
  };
  return {
    cases,
    judge: judgeNameOf(spec),
    calls: total(() => 1),
    inputTokens: total(({ input }) => input),
    outputTokens: total(({ output }) => output),
    costUsd: await cost((call) => cachedOf(call, spec)),
    uncachedCostUsd: await cost(() => NOT_CACHED),
  };
}

/** What several models would use together. A figure is unknown if that of any of them is. */
export function totalOf(parts: Estimate[]): Figures {
  const sum = (key: keyof Figures): number | null =>
    parts.some((part) => part[key] === null) ? null : sumBy(parts, (part) => part[key] ?? 0);
  return {
    calls: sum("calls"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    costUsd: sum("costUsd"),
    uncachedCostUsd: sum("uncachedCostUsd"),
  };
}

type Cached = Pick<TokenCounts, "cacheRead" | "cacheWrite">;
const NOT_CACHED: Cached = { cacheRead: 0, cacheWrite: 0 };

/** Gemini caches only long prefixes, and its users report that it finds about half of them again. */
function cachedOf({ repeated, cacheable }: Call, { model }: JudgeSpec): Cached {
  if (model.includes("gemini")) return { ...NOT_CACHED, cacheRead: repeated >= 4096 ? repeated / 2 : 0 };
  if (cacheable < 1024) return NOT_CACHED;
  const cacheRead = repeated >= 1024 ? repeated : 0;
  return { cacheRead, cacheWrite: cacheable - cacheRead };
}
