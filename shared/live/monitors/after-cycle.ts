import type { MonitorRow } from "../../core/catalog/monitors.js";
import type { Cycle } from "../../core/model/monitor.js";
import type { Sample } from "../../core/stats/sample.js";
import { clear, raise } from "./alerts.js";
import { totalsWith } from "./counts.js";
import { observe } from "./falls.js";
import { afterHold } from "./held.js";
import { afterJudging } from "./silence.js";
import { newTrend } from "./trend.js";
import { describeFall } from "./wording.js";

/** A cycle's scores of one metric, and the key of the trend that they belong to. */
export interface Scores {
  metric: string;
  title: string;
  key: string;
  sample: Sample;
}

/** The monitor once a cycle has ended: its totals, trends and alerts. */
export function afterCycle(before: MonitorRow, cycle: Cycle, scores: Scores[], now: number): MonitorRow {
  const totals = totalsWith(before, cycle);
  const monitor = afterJudging({ ...afterHold(before, now), plan: null, lastCycle: cycle, ...totals }, cycle, now);
  if (scores.length === 0) return monitor;
  return scores.reduce((each, own) => withScores(each, cycle, own, now), withoutStaleTrends(monitor, scores, now));
}

function withoutStaleTrends(monitor: MonitorRow, scores: Scores[], now: number): MonitorRow {
  const trends = monitor.trends.filter(({ key }) => scores.some((own) => own.key === key));
  const isKept = (name: string): boolean => trends.some(({ metric }) => metric === name);
  return clear({ ...monitor, trends }, ({ fall }) => fall !== null && !isKept(fall.metric), "changed", now);
}

function withScores(before: MonitorRow, cycle: Cycle, { metric, title, key, sample }: Scores, now: number): MonitorRow {
  const scale = cycle.metrics[metric];
  if (!scale) return before;
  const { sampled, overCap } = cycle.counts;
  const earlier =
    before.trends.find((trend) => trend.key === key) ?? newTrend(metric, key, Date.parse(cycle.startedAt));
  const { trend, fall, hasRecovered } = observe(earlier, {
    scale,
    sample,
    weight: 1 + overCap / Math.max(1, sampled),
    at: now,
  });
  const monitor = { ...before, trends: [...before.trends.filter((other) => other !== earlier), trend] };
  if (fall)
    return raise(monitor, { kind: "score_fell", message: describeFall(fall, title, scale, cycle.scope), fall }, now);
  return hasRecovered ? clear(monitor, (alert) => alert.fall?.metric === metric, "recovered", now) : monitor;
}
