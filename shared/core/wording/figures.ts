// Wording that the terminal and the pages share.
import type { Usage } from "../model/judge.js";
import type { UnscoredCode } from "../model/result.js";
import type { MetricSummary } from "../model/summary.js";
import { withUnit } from "../util/text.js";

export type Interval = readonly [number, number];

export const HOW_TO_ADD_JUDGE = "To add a judge, run again with --judge gemini:MODEL or --judge openai:MODEL.";

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

/** "1 case", "1,200 cases". */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** Rounding never turns "some" into "none" or "nearly all" into "all". */
export function formatPercent(share: number): string {
  const percent = Math.round(share * 100);
  if (percent === 0 && share > 0) return "<1%";
  if (percent === 100 && share < 1) return ">99%";
  return `${percent}%`;
}

/** Only a perfect score reads 1.00. */
export function formatScore(score: number): string {
  return (score < 1 ? Math.min(score, 0.99) : score).toFixed(2);
}

/** "41–65%". It is rounded outwards, so it never looks surer than it is. */
export function formatPercentInterval(interval: Interval): string {
  return `${hundredthsAround(interval).join("–")}%`;
}

/** "0.71–0.84", rounded outwards. */
function formatScoreInterval(interval: Interval): string {
  return hundredthsAround(interval)
    .map((hundredths) => (hundredths / 100).toFixed(2))
    .join("–");
}

function hundredthsAround([low, high]: Interval): [number, number] {
  // 0.07 * 100 is a little over 7.
  const slack = 1e-9;
  return [Math.max(0, Math.floor(low * 100 + slack)), Math.min(100, Math.max(0, Math.ceil(high * 100 - slack)))];
}

/** "53% (41–65%)". */
export function percentWithInterval(share: number, interval: Interval | null): string {
  return interval ? `${formatPercent(share)} (${formatPercentInterval(interval)})` : formatPercent(share);
}

/** "0.78 (0.71–0.84)". */
export function scoreWithInterval(score: number, interval: Interval | null): string {
  return interval ? `${formatScore(score)} (${formatScoreInterval(interval)})` : formatScore(score);
}

type Figures = Pick<MetricSummary, "unit" | "histogramRange">;

function isShare({ unit, histogramRange }: Figures): boolean {
  return unit === null && histogramRange[1] === 1;
}

/** "1,234", "12.3", "0.0123": three significant digits, or all of the whole ones. */
export function formatAmount(value: number, round: (value: number) => number = Math.round): string {
  const digits = value > 0 ? Math.min(6, Math.max(0, 2 - Math.floor(Math.log10(value)))) : 0;
  const rounded = round(Number((value * 10 ** digits).toFixed(6))) / 10 ** digits;
  return rounded.toLocaleString("en-US", { maximumFractionDigits: digits });
}

/** A value of any metric: "0.78", "4.2" or "2.31 seconds". */
export function formatValue(value: number, metric: Figures): string {
  return isShare(metric) ? formatScore(value) : withUnit(formatAmount(value), metric.unit);
}

/** "2.31 seconds (1.9–2.75)", rounded outwards. */
export function meanWithInterval(metric: Figures & Pick<MetricSummary, "mean" | "meanInterval">): string {
  const { mean, meanInterval: interval } = metric;
  if (mean === null) return "-";
  if (isShare(metric)) return scoreWithInterval(mean, interval);
  const around = interval ? ` (${formatAmount(interval[0], Math.floor)}–${formatAmount(interval[1], Math.ceil)})` : "";
  return `${formatValue(mean, metric)}${around}`;
}

/** What a value must be to pass, as it was set: "at least 0.8", "at most 5 seconds". */
export function describeThreshold({
  threshold,
  direction,
  unit,
}: Pick<MetricSummary, "threshold" | "direction" | "unit">): string {
  if (threshold === null) return "none";
  return `${direction === "higher" ? "at least" : "at most"} ${withUnit(threshold, unit)}`;
}

/** What checks can say in place of a pass rate. */
export function failuresFound(failures: number): string {
  return failures === 0 ? "no failures found" : `at least ${countOf(failures, "failure")} found`;
}

/** "at least 3 failures found in 50 cases checked". */
export function failuresFoundIn({ failed, scored }: Pick<MetricSummary, "failed" | "scored">, noun = "case"): string {
  return `${failuresFound(failed)} in ${countOf(scored, noun)} checked`;
}

export function formatCost(costUsd: number | null): string {
  if (costUsd === null) return "unknown";
  if (costUsd > 0 && costUsd < 0.01) return "<$0.01";
  return costUsd.toLocaleString("en-US", { style: "currency", currency: "USD" });
}

/** "120 calls, 30 stored answers reused, 1,200 tokens in, 300 out, cost $0.12". */
export function describeUsage({ calls, cached, inputTokens, outputTokens, costUsd }: Usage): string {
  const tokens = `${countOf(inputTokens, "token")} in, ${formatCount(outputTokens)} out`;
  return `${countOf(calls, "call")}, ${countOf(cached, "stored answer")} reused, ${tokens}, cost ${formatCost(costUsd)}`;
}

/** Why a score has no value: a few words for a table, and a sentence. */
export const UNSCORED: Record<UnscoredCode, { label: string; explanation: string }> = {
  needs_judge: { label: "needs a judge", explanation: "Checks cannot speak to this. It takes a judge." },
  not_applicable: { label: "not applicable", explanation: "The case holds nothing that this metric measures." },
  missing_data: { label: "missing data", explanation: "The telemetry lacks what this metric needs." },
  no_reference: {
    label: "no reference",
    explanation:
      "The case has no reference of the kind that this metric needs. Give one on its line, or in an eval set.",
  },
  run_paused: { label: "run stopped", explanation: "The run stopped before the judge was asked." },
  judge_blocked: {
    label: "blocked by the judge",
    explanation: "The judge's provider refused the conversation. It may hold harmful content, so read it yourself.",
  },
  judge_failed: { label: "judge failed", explanation: "The judge gave no usable answer." },
  too_long: { label: "too long", explanation: "The conversation is too long for the judge's context." },
  task_failed: { label: "task failed", explanation: "The task that scores this case failed." },
  function_failed: {
    label: "function failed",
    explanation: "The metric's function threw, or returned no valid score.",
  },
};

/** The reasons for which a metric has unscored cases, commonest first. */
export function unscoredCounts({ unscored }: Pick<MetricSummary, "unscored">): [UnscoredCode, number][] {
  return (Object.entries(unscored) as [UnscoredCode, number][])
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a);
}

/** A name or id as one word of a command that the reader may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./~-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
