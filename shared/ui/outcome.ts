// The one place that decides what a score or a case is called, so that nothing unproven reads as a pass.
import { hasFailed } from "../core/model/diagnosis.js";
import { type Grounds, groundsOf } from "../core/model/grounds.js";
import type { CaseRow } from "../core/model/report.js";
import { OUTCOMES } from "../core/model/search.js";
import type { StoredSession } from "../core/model/stored.js";

export type Outcome = (typeof OUTCOMES)[number];
export type BriefScore = CaseRow["scores"][string];

export const OUTCOME_LABELS: Record<Outcome, string> = {
  failed: "Failed",
  known_failure: "Known failure",
  incomplete: "Incomplete",
  minor: "Minor findings",
  nothing_found: "Nothing found",
  passed: "Passed",
  measured: "Measured",
  skipped: "Skipped",
};

export function scoreOutcome(score: BriefScore | undefined, basis: Grounds): Outcome {
  if (!score || score.status === "error" || score.code === "run_paused") return "incomplete";
  if (score.status === "skipped") return "skipped";
  if (score.passed === null) return "measured";
  if (!score.passed) return "failed";
  if (basis !== "checks") return "passed";
  return score.score === 1 ? "nothing_found" : "minor";
}

/** A case that failed no metric has a diagnosis only if the team said that it failed. */
export function caseOutcome(
  { scores, diagnosis }: Pick<CaseRow, "scores"> & Partial<Pick<CaseRow, "diagnosis">>,
  metrics: { name: string; basis: Grounds }[],
): Outcome {
  const outcomes = metrics.map(({ name, basis }) => scoreOutcome(scores[name], basis));
  if (diagnosis && !hasFailed({ scores })) outcomes.push("known_failure");
  return OUTCOMES.find((outcome) => outcomes.includes(outcome)) ?? "skipped";
}

/** The gravest of a stored session's or trace's latest scores. Undefined if it has none. */
export function storedOutcome({
  scores,
  knownFailure,
}: Pick<StoredSession, "scores" | "knownFailure">): Outcome | undefined {
  const metrics = Object.entries(scores).map(([name, score]) => ({ name, basis: groundsOf(score) }));
  if (metrics.length === 0) return undefined;
  return knownFailure && !hasFailed({ scores }) ? "known_failure" : caseOutcome({ scores }, metrics);
}
