// How a run's failed cases divide among their causes, for the terminal and the pages alike.

import type { Cluster } from "../model/cluster.js";
import { groundsOf } from "../model/grounds.js";
import type { Blame } from "../model/result.js";
import type { Summary } from "../model/summary.js";
import { sumBy } from "../util/collections.js";
import { countOf, formatCount, formatPercent } from "./figures.js";

/** How many causes the headline speaks of. */
export const TOP_FEW = 3;

/** A case can fail for another reason, so these are not always harmless. */
export const OTHER_MISTAKES = "Mistakes that explain no failure";

export const NO_CAUSE = "No cause found";

export const AT_FAULT: Record<Blame, string> = {
  agent: "the agent",
  tool: "a tool",
  data: "the data",
  user: "the user",
  unknown: "not known",
};

type Counted = Pick<Cluster, "explains" | "oneOffs">;

/** The cases that have a diagnosis: those that failed a metric, and those that are only known to have failed. */
export function failedCasesOf({ failedCases, knownFailures }: Pick<Summary, "failedCases" | "knownFailures">): number {
  return failedCases + knownFailures;
}

export function isUnfinished({ state, incompleteCases, failedTasks }: Summary): boolean {
  return state !== "succeeded" || incompleteCases > 0 || failedTasks.length > 0;
}

/** Whether the count of failed cases is only a lower bound. */
export function failuresMayBeMore(summary: Summary): boolean {
  const mayHide = (metric: Summary["metrics"][string]): boolean =>
    metric.scored === 0 ? metric.unscored.not_applicable !== summary.cases : groundsOf(metric) === "checks";
  return isUnfinished(summary) || Object.values(summary.metrics).some(mayHide);
}

/** Keeps their order, but for the gathered one-offs of format 1, which explain failures and are no one cause. */
export function splitByHarm<Item extends Counted>(clusters: Item[]): { causes: Item[]; others: Item[] } {
  const causes = clusters.filter(({ explains }) => explains > 0);
  return {
    causes: causes.sort((a, b) => Number(a.oneOffs !== undefined) - Number(b.oneOffs !== undefined)),
    others: clusters.filter(({ explains }) => explains === 0),
  };
}

/** "20 of 100 sessions failed. The top 3 causes explain 12 of them (60%)." `clusters` come in order of rank. */
export function describeFailures(summary: Summary, clusters: Counted[]): string {
  const { cases, scope, knownFailures, metrics } = summary;
  const failed = failedCasesOf(summary);
  if (failed === 0) {
    return Object.values(metrics).some(({ scored }) => scored > 0)
      ? "No failed case was found."
      : "No case was scored.";
  }
  const known = knownFailures > 0 ? `, counting ${countOf(knownFailures, "known failure")} that failed no metric` : "";
  const count = `${failuresMayBeMore(summary) ? "At least " : ""}${formatCount(failed)} of ${countOf(cases, scope)} failed${known}.`;
  const { causes } = splitByHarm(clusters);
  const top = causes.filter(({ oneOffs }) => !oneOffs).slice(0, TOP_FEW);
  if (top.length === 0) return count;
  const explained = sumBy(top, ({ explains }) => explains);
  const few = countOf(top.length, "cause");
  const subject = causes.length === top.length ? few : `The top ${top.length === 1 ? "cause" : few}`;
  const all = failed === 1 ? "it" : "all of them";
  const share = explained === failed ? all : `${formatCount(explained)} of them (${formatPercent(explained / failed)})`;
  return `${count} ${subject} ${top.length === 1 ? "explains" : "explain"} ${share}.`;
}

/** The failed cases that the `shown` causes leave, so that a list of causes adds up to all of them. */
export function remainderOf(
  summary: Summary,
  clusters: Counted[],
  shown: Counted[],
): { label: string; cases: number; hasCauses: boolean }[] {
  const { causes, others } = splitByHarm(clusters);
  const [explained = 0, listed = 0] = [causes, shown].map((own) => sumBy(own, ({ explains }) => explains));
  const failed = failedCasesOf(summary);
  // A report holds only a very large run's first clusters.
  const mayLackCauses = clusters.length < summary.clusters && others.length === 0;
  const rows = mayLackCauses
    ? [{ label: "Other causes, or none found", cases: failed - listed, hasCauses: true }]
    : [
        { label: countOf(causes.length - shown.length, "other cause"), cases: explained - listed, hasCauses: true },
        { label: NO_CAUSE, cases: failed - explained, hasCauses: false },
      ];
  return rows.filter(({ cases }) => cases > 0);
}

/** Whether a cluster has to say whose it is. */
export function hasSeveralAgents({ agentCount }: Pick<Summary, "agentCount">): boolean {
  return (agentCount ?? 0) > 1;
}
