/** The diagnosis that code gives: with no judge, when the judge gives none, and when the judge's is "not a failure". */

import type { Blame, CaseResult, Loss } from "./result.js";

const BLAME_OF_PATTERN: Record<string, Blame> = {
  tool_failure: "tool",
  insufficient_tool_output: "data",
  irrelevant_tool_response: "data",
  // The call may as well have been wrong.
  tool_error: "unknown",
  unclassified: "unknown",
};

export const NO_MISTAKE_FOUND = "This case is known to have failed, and no mistake was found that explains it.";

export function blameOfPattern(pattern: string): Blame {
  return BLAME_OF_PATTERN[pattern] ?? "agent";
}

export function hasFailed({ scores }: { scores: Record<string, { passed: boolean | null }> }): boolean {
  return Object.values(scores).some(({ passed }) => passed === false);
}

/** Takes the first loss that failed its metric, a critical one if there is one, and puts its mistake first. */
export function diagnoseByCode(
  { scores, losses }: Pick<CaseResult, "scores" | "losses">,
  knownFailure?: true,
): Pick<CaseResult, "diagnosis" | "losses"> {
  const failed = Object.values(scores).find(({ passed }) => passed === false);
  if (!failed && !knownFailure) return { diagnosis: null, losses };
  const failing = losses.filter(({ metric }) => scores[metric]?.passed === false);
  const root = failing.find(({ critical }) => critical) ?? failing[0];
  const by = { basis: "checks", knownFailure } as const;
  if (!root) {
    const summary = failed?.reason ?? NO_MISTAKE_FOUND;
    return { diagnosis: { summary, blame: "unknown", step: null, clusterId: null, ...by }, losses };
  }
  const { rationale: summary, pattern, step, clusterId } = root;
  return {
    diagnosis: { summary, blame: blameOfPattern(pattern), step, clusterId, ...by },
    losses: ledBy(root, losses),
  };
}

function ledBy(root: Loss, losses: Loss[]): Loss[] {
  const rankOf = (loss: Loss): number => Number(loss !== root) + Number(loss.mistake !== root.mistake);
  return losses.toSorted((a, b) => rankOf(a) - rankOf(b));
}
