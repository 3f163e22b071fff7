// What the terminal and the pages say of a cluster.

import type { Cluster, Concentration, RootCause, Suggestion } from "../model/cluster.js";
import { groundsOf } from "../model/grounds.js";
import type { Standing } from "../model/known-cluster.js";
import type { MetricSummary, Summary } from "../model/summary.js";
import { failedCasesOf } from "./causes.js";
import { countOf, formatCount, formatPercent } from "./figures.js";

export const SUGGESTION_CAVEAT = "This is a suggestion, not a finding. Read the cases before you act on it.";

export const ROOT_CAUSES: Record<RootCause, { name: string; note: string }> = {
  prompt: { name: "Prompt", note: "the agent's instructions" },
  tool: { name: "Tool", note: "a tool or its definition" },
  data: { name: "Data", note: "what the agent had to work with" },
};

export const STANDINGS: Record<Standing, string> = {
  open: "open",
  investigating: "investigating",
  fixed: "fixed",
  wont_fix: "won't fix",
  not_a_failure: "not a failure",
  merged: "merged",
  gone: "gone",
  returned: "came back",
};

const TARGETS: Record<Suggestion["target"], string> = {
  instructions: "the instructions",
  tool_definition: "the tool's definition",
  example: "the instructions, as an example",
  tool_code: "the tool's code",
  data: "the data",
};

/** Null for a cluster that is simply open. */
export function markOf({ status, returned }: Pick<Cluster, "status" | "returned">): string | null {
  if (status !== "open") return STANDINGS[status];
  return returned ? STANDINGS.returned : null;
}

/** In format 1 a mistake had a cluster in each metric that it failed, and only one of those counts it. */
export function repeatsAnother({ mistakeCount }: Pick<Cluster, "mistakeCount">): string | null {
  return mistakeCount === 0 ? "its mistakes are counted in another cluster" : null;
}

export function headingsOf({ target, current }: Suggestion): { current: string; proposed: string } {
  return { current: `Now, in ${TARGETS[target]}`, proposed: current ? "Change it to" : `Add to ${TARGETS[target]}` };
}

/** "It explains 4 of the 8 failed cases." */
export function describeHarm({ explains }: Pick<Cluster, "explains">, summary: Summary): string {
  if (explains === 0) return "It explains no failure.";
  return `It explains ${formatCount(explains)} of the ${countOf(failedCasesOf(summary), "failed case")}.`;
}

/** What became of the cases in which it occurs and is not the diagnosis. Null if there are none. */
export function describeOtherCases({ caseCount, explains }: Pick<Cluster, "caseCount" | "explains">): string | null {
  if (caseCount === explains) return null;
  const which = explains > 0 ? `In ${formatCount(caseCount - explains)} of them` : "Where it occurs,";
  return `${which} the case did not fail, or failed for another reason.`;
}

/** What fixing it alone would do for its main metric; null if nothing. Checks alone give a count, never a pass rate. */
export function describeGain(
  { wouldPass, passRateIfFixed }: Pick<Cluster, "wouldPass" | "passRateIfFixed">,
  metric: Pick<MetricSummary, "basis" | "computed" | "passRate" | "failed"> | undefined,
  name: string,
): string | null {
  if (!metric || wouldPass === 0) return null;
  const cleared = `Fixing it alone would clear ${formatCount(wouldPass)} of the ${countOf(metric.failed, "failure")} in ${name}`;
  if (metric.passRate === null || passRateIfFixed === null || groundsOf(metric) === "checks") return `${cleared}.`;
  const [now, then] = [metric.passRate, passRateIfFixed].map(formatPercent);
  return now === then ? `${cleared}.` : `${cleared}, and raise that pass rate from ${now} to ${then}.`;
}

export function describeConcentration({ caseCount, of, elsewhere }: Concentration): string {
  return `${formatCount(caseCount)} of ${countOf(of, "case")} (${formatPercent(caseCount / of)}), against ${formatPercent(elsewhere)} of the rest`;
}

export const NO_HISTORY = "No run counts in its history. Deleted runs do not, nor do those of badly rated sessions.";
