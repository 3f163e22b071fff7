// The one place that decides which figure a dashboard shows, so that no rate rests on checks alone.

import type { Figures, Series } from "../../../shared/core/model/dashboard.js";
import { groundsOf } from "../../../shared/core/model/grounds.js";
import {
  countOf,
  failuresFoundIn,
  formatPercent,
  formatValue,
  type Interval,
  meanWithInterval,
  percentWithInterval,
} from "../../../shared/core/wording/figures.js";

export type Measure = "failures" | "passRate" | "mean";

export interface Reading {
  value: number;
  interval: Interval | null;
  /** "53%". */
  short: string;
  /** "53% (41–65%)". */
  long: string;
}

export function measureOf(series: Series, preferMean = false): Measure {
  if (groundsOf(series) === "checks") return "failures";
  return preferMean || series.threshold === null ? "mean" : "passRate";
}

/** Undefined where there is no figure to show. */
export function readingOf(series: Series, measure: Measure, figures: Figures): Reading | undefined {
  const { passRate, passRateInterval, mean, meanInterval } = figures;
  if (measure === "passRate" && passRate !== null) {
    const long = percentWithInterval(passRate, passRateInterval);
    return { value: passRate, interval: passRateInterval, short: formatPercent(passRate), long };
  }
  if (measure !== "mean" || mean === null) return undefined;
  const scale = { unit: series.unit, histogramRange: series.range ?? ([0, 0] as [number, number]) };
  const long = meanWithInterval({ ...scale, mean, meanInterval });
  return { value: mean, interval: meanInterval, short: formatValue(mean, scale), long };
}

/** "pass rate 53% (41–65%) in 80 sessions, 2 errors". */
export function describeFigures(series: Series, measure: Measure, figures: Figures): string {
  const { scored, skipped, errors } = figures;
  const reading = readingOf(series, measure, figures);
  const value =
    reading && `${measure === "mean" ? "mean" : "pass rate"} ${reading.long} in ${countOf(scored, series.scope)}`;
  return [
    scored === 0 ? "nothing scored" : (value ?? failuresFoundIn(figures, series.scope)),
    skipped > 0 && countOf(skipped, "skipped", "skipped"),
    errors > 0 && countOf(errors, "error"),
  ]
    .filter(Boolean)
    .join(", ");
}

/** "80 sessions, checks only": what tells apart the series of one metric. */
export function describeComparability({ scope, simulated, basis, computed, judge }: Series, scored: number): string {
  const source = computed ? "computed" : basis === "checks" ? "checks only" : (judge ?? "imported verdicts");
  return `${countOf(scored, simulated ? `simulated ${scope}` : scope)}, ${source}`;
}

export function versionName(version: string | null): string {
  return version ?? "No version";
}

/** Milliseconds until an agent's figures are read again. */
export function whilePending({ pendingRuns }: { pendingRuns: number }): number {
  return pendingRuns > 0 ? 1000 : 15_000;
}
