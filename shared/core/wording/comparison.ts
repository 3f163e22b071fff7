// How a comparison is put, in the terminal, in Markdown and on a page.
import type { ClusterChange, Comparison, ConductChange, Doubt, MetricComparison } from "../model/comparison.js";
import { withUnit } from "../util/text.js";
import { countOf, formatAmount, formatCount } from "./figures.js";

/** Rounding never turns "some" into "none" or "nearly all" into "all". */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share < 1 && share > 0.999 ? ">99.9%" : `${Number((share * 100).toFixed(1))}%`;
}

/** Checks cannot give a pass rate, so people are shown the failures that they found. */
function showsFailures({ basis, measure }: MetricComparison): boolean {
  return basis === "checks" && measure === "passRate";
}

export function measureOf(metric: MetricComparison): string {
  if (metric.doubt === "not_comparable") return "measured differently";
  if (showsFailures(metric)) return "failures found by checks";
  if (metric.measure === "passRate") return "pass rate";
  return metric.direction === "lower" ? "mean, lower is better" : "mean";
}

/** "82.5%", "2.31 seconds", or for checks "12 of 48". */
export function sideValue(metric: MetricComparison, side: "base" | "new"): string {
  const value = metric[side];
  if (value === null || metric.doubt === "not_comparable") return "-";
  const { failed, scored } = metric.counts[side];
  if (showsFailures(metric)) return `${formatCount(failed)} of ${formatCount(scored)}`;
  return metric.measure === "passRate" ? formatShare(value) : withUnit(formatAmount(value), metric.unit);
}

function figure(size: number, { measure }: MetricComparison, round = Math.round): string {
  return measure === "passRate" ? String(round(Number((size * 1000).toFixed(6))) / 10) : formatAmount(size, round);
}

/** The size of a difference: "5 points", "0.3 seconds". */
export function formatGap(size: number, metric: MetricComparison, round = Math.round): string {
  return withUnit(figure(size, metric, round), metric.measure === "passRate" ? "points" : metric.unit);
}

/** The difference and its interval as people are shown them, which for checks is in failures. */
export function shownDifference(metric: MetricComparison): { value: number; low: number; high: number } | null {
  const { difference, interval } = metric;
  if (difference === null || interval === null) return null;
  const [low, high] = interval;
  return showsFailures(metric) ? { value: -difference, low: -high, high: -low } : { value: difference, low, high };
}

/** "+12.5 points (+3.1 to +21.9)". The interval is rounded outwards. */
export function formatDifference(metric: MetricComparison): string {
  const shown = shownDifference(metric);
  if (!shown) return "-";
  const sign = (value: number): string => (Math.abs(value) < 1e-9 ? "" : value > 0 ? "+" : "-");
  const end = (value: number, isOutward: boolean): string =>
    sign(value) + figure(Math.abs(value), metric, isOutward ? Math.ceil : Math.floor);
  const { value, low, high } = shown;
  return `${sign(value)}${formatGap(Math.abs(value), metric)} (${end(low, low < 0)} to ${end(high, high > 0)})`;
}

/** "pass rate 90% → 70%, -20 points (-31.2 to -8.4)". */
export function describeChange(metric: MetricComparison): string {
  return `${measureOf(metric)} ${sideValue(metric, "base")} → ${sideValue(metric, "new")}, ${formatDifference(metric)}`;
}

const DOUBTS: Record<Doubt, string> = {
  chance: "Chance could explain it.",
  many_metrics: "Among this many metrics, chance could explain it.",
  unscored: "The missing scores could explain it.",
  does_less: "The agent does less than before, which could explain it.",
  not_comparable: "The sides were not measured alike.",
  no_scores: "No scores to compare.",
};

/** Why a verdict is unclear and what would settle it, or what a clear one by checks means. */
export function explainVerdict(metric: MetricComparison): string {
  const { doubt, needed, verdict, difference } = metric;
  if (doubt === null)
    return showsFailures(metric) ? `Checks found ${verdict === "better" ? "fewer" : "more"} failures.` : "";
  const why = difference === 0 ? "No difference was seen." : DOUBTS[doubt];
  return needed
    ? `${why} About ${formatCount(needed.cases)} cases a side would show ${formatGap(needed.difference, metric)}.`
    : why;
}

export function describeDesign({ design, pairs, base, new: next }: Comparison): string {
  const sizes = `${countOf(base.cases, "case")} against ${formatCount(next.cases)}`;
  if (design === "paired") return `${sizes}, compared in ${countOf(pairs, "pair")}.`;
  if (design === "shared_inputs")
    return `${sizes}, compared as two samples on the ${countOf(pairs, "input")} that they share.`;
  return `${sizes}, compared as two samples${pairs > 0 ? `, since they share only ${countOf(pairs, "input")}` : ""}.`;
}

export function checksNote({ metrics }: Comparison): string {
  return Object.values(metrics).some((metric) => showsFailures(metric) && metric.interval)
    ? "Checks see only some failures, so fewer found is no proof that more tasks succeeded."
    : "";
}

/** "12 (25%)". */
export function clusterSize(cluster: ClusterChange | ConductChange, side: "base" | "new"): string {
  return cluster[side] === 0 ? "0" : `${formatCount(cluster[side])} (${formatShare(cluster[`${side}Share`])})`;
}

/** The clear changes up to `most`, and then the largest unclear ones if there are fewer than `least` rows. */
export function leadingClusters(
  clusters: ClusterChange[],
  least: number,
  most: number,
): { shown: ClusterChange[]; rest: string } {
  const clear = clusters.filter(({ change }) => change !== "unclear").length;
  const shown = clusters.slice(0, Math.min(most, Math.max(least, clear)));
  const rest = `${countOf(clusters.length - shown.length, "more cluster")}${clear > most ? "" : ", with no clear change"}.`;
  return { shown, rest: shown.length < clusters.length ? rest : "" };
}

const CONDUCT = { tool: "Calls", hand_off: "Hands off", empty_reply: "Gives no reply" };

/** `quote` makes a tool's name safe to show. */
export function conductLabel({ kind, tool }: ConductChange, quote: (name: string) => string = String): string {
  return tool === null ? CONDUCT[kind] : `${CONDUCT[kind]} ${quote(tool)}`;
}

export function conductVerdict({ change, doesLess }: ConductChange): string {
  return `${change === "stopped" ? "no longer called" : change}${doesLess ? ": the agent does less" : ""}`;
}

/** "calls a tool in 0% of cases, against 80% before". It names no tool, since that is text from a trace. */
export function describeDoingLess({ kind, baseShare, newShare }: Omit<ConductChange, "tool">): string {
  const act = kind === "tool" ? "calls one of its tools" : CONDUCT[kind].toLowerCase();
  return `${act} in ${formatShare(newShare)} of cases, against ${formatShare(baseShare)} before`;
}

export function titlesOf({ titles }: Comparison, metrics: string[]): string {
  return metrics.map((name) => titles[name] ?? name).join(", ");
}

/** "2 broke, 14 fixed". */
export function describeFlips({ flips: { broke, fixed } }: Comparison): string {
  return `${formatCount(broke)} broke, ${formatCount(fixed)} fixed`;
}
