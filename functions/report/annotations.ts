/** What is written back of a case's result. Only what was found out: a gap is no zero, and no finding is no pass. */
import type { Case } from "../../shared/core/model/case.js";
import { groundsOf } from "../../shared/core/model/grounds.js";
import type { CaseResult, Score } from "../../shared/core/model/result.js";
import { hashOf } from "../../shared/core/util/hash.js";
import { oneLine } from "../../shared/core/util/text.js";
import type { Annotation } from "../../shared/ingest/sources/source-reader.js";

const LONGEST_EXPLANATION = 2000;
const SEEN_IN_PART = "The judge saw only a part of the case.";

type Finding = Pick<Annotation, "name" | "score" | "label" | "explanation" | "basis"> & { clusterId?: string };

/**
 * A session's go to its first trace, which stays the same when it goes on. No id depends on the run, so a later
 * score takes the place of an earlier one.
 */
export function annotationsOf(
  { scope, traceIds: [traceId], startTime }: Pick<Case, "scope" | "traceIds" | "startTime">,
  { scores, diagnosis }: CaseResult,
  runId: string,
): Annotation[] {
  if (traceId === undefined) return [];
  const findings = Object.entries(scores).flatMap(([metric, score]) => findingOf(metric, score) ?? []);
  if (diagnosis) {
    const { blame: label, summary: explanation, basis, clusterId } = diagnosis;
    findings.push({ name: "diagnosis", score: null, label, explanation, basis, clusterId: clusterId ?? undefined });
  }
  return findings.map(({ clusterId, ...finding }) => {
    const name = `lossmap.${scope}.${finding.name}`;
    return {
      ...finding,
      id: `lossmap-${hashOf(`${traceId} ${name}`).slice(0, 32)}`,
      traceId,
      time: startTime,
      name,
      explanation: oneLine(finding.explanation, LONGEST_EXPLANATION),
      metadata: { runId, ...(clusterId && { clusterId }) },
    };
  });
}

function findingOf(name: string, own: Score): Finding | undefined {
  const { status, score, passed, basis, reason, verdicts, cut } = own;
  if (status !== "scored" || score === null) return undefined;
  const failures = verdicts.flatMap((verdict) => (verdict.passed ? [] : [verdict.rationale]));
  const explanation = [...(cut ? [SEEN_IN_PART] : []), reason, ...failures].join(" ");
  if (groundsOf(own) !== "checks")
    return { name, score, label: passed === null ? null : passed ? "pass" : "fail", explanation, basis };
  // Its value is only an upper bound, so it must not enter the metric's average.
  return passed === false ? { name: `${name}.checks`, score: null, label: "fail", explanation, basis } : undefined;
}
