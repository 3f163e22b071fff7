/** What is written back of a case's result. Only what was found out: a gap is no zero, and no finding is no pass. */
import type { Case } from "../../shared/core/model/case.js";
import { groundsOf } from "../../shared/core/model/grounds.js";
import type { CaseResult, Score } from "../../shared/core/model/result.js";
import { hashOf } from "../../shared/core/util/hash.js";
import { oneLine } from "../../shared/core/util/text.js";
import type { Annotation, StoredAnnotation } from "../../shared/ingest/sources/source-reader.js";

const LONGEST_EXPLANATION = 2000;
const SEEN_IN_PART = "The judge saw only a part of the case.";
const DIAGNOSIS = "diagnosis";
const KNOWN_FAILURE = "known failure";
/** A value is replaced and not deleted: Langfuse deletes in the background, and as few as 50 scores a day. */
const WITHDRAWN = {
  score: null,
  label: "withdrawn",
  basis: "checks",
  explanation: "A later run no longer found this failure.",
} as const;

type Finding = Pick<Annotation, "name" | "score" | "label" | "explanation" | "basis"> & {
  metadata?: Annotation["metadata"];
};

/** What a run has to say of a case. The names lack their prefix. */
export interface CaseFindings extends Pick<Case, "scope" | "traceIds" | "startTime"> {
  findings: Finding[];
  /** The failures that checks may once have found, and that this run has looked for and not found. */
  cleared: string[];
}

export function findingsOf(
  { scope, traceIds, startTime }: Pick<Case, "scope" | "traceIds" | "startTime">,
  { scores, diagnosis }: CaseResult,
): CaseFindings {
  const metrics = Object.entries(scores);
  const findings = metrics.flatMap(
    ([metric, score]) => findingOf(metric === DIAGNOSIS ? `${metric}.score` : metric, score) ?? [],
  );
  if (diagnosis) {
    const { blame: label, summary: explanation, basis, clusterId, knownFailure } = diagnosis;
    const metadata = { clusterId: clusterId ?? "", givenFor: knownFailure ? KNOWN_FAILURE : "failed score" };
    findings.push({ name: DIAGNOSIS, score: null, label, explanation, basis, metadata });
  }
  const cleared = metrics.flatMap(([metric, { passed }]) => (passed ? `${metric}.checks` : []));
  return { scope, traceIds, startTime, findings, cleared };
}

/**
 * What to write, given what the source holds. No id depends on the run, so a value takes the place of an earlier one
 * of its name on any of the case's traces. A new one goes to the first trace.
 */
export function annotationsOf(subject: CaseFindings, stored: StoredAnnotation[], runId: string): Annotation[] {
  const { scope, traceIds, startTime, findings } = subject;
  const prefix = `lossmap.${scope}.`;
  const earlier = stored
    .filter(
      ({ id, traceId, name }) => traceIds.includes(traceId) && name.startsWith(prefix) && id === idOf(traceId, name),
    )
    .map((each) => ({ ...each, name: each.name.slice(prefix.length) }));
  return [...findings, ...withdrawalsOf(subject, earlier)].flatMap((finding) => {
    const name = prefix + finding.name;
    const replaced = earlier.filter((each) => each.name === finding.name);
    const places: Pick<Annotation, "traceId" | "storedAt">[] =
      replaced.length > 0 ? replaced : traceIds.slice(0, 1).map((traceId) => ({ traceId }));
    return places.map(({ traceId, storedAt }) => ({
      ...finding,
      ...{ id: idOf(traceId, name), traceId, time: startTime, storedAt, name },
      explanation: oneLine(finding.explanation, LONGEST_EXPLANATION),
      metadata: { runId, ...finding.metadata },
    }));
  });
}

function idOf(traceId: string, name: string): string {
  return `lossmap-${hashOf(`${traceId} ${name}`).slice(0, 32)}`;
}

/** A run withdraws only what it has disproved, so one with no judge or with other metrics leaves a diagnosis. */
function withdrawalsOf({ findings, cleared }: CaseFindings, earlier: StoredAnnotation[]): Finding[] {
  const left = earlier.filter(
    ({ name, label }) => label !== WITHDRAWN.label && !findings.some((own) => own.name === name),
  );
  const stillFails = left.some(({ name, label }) => label === "fail" && !cleared.includes(name));
  const outdated = left.filter(({ name, metadata }) =>
    name === DIAGNOSIS ? !stillFails && metadata.givenFor !== KNOWN_FAILURE : cleared.includes(name),
  );
  // Langfuse keeps the metadata that a replacement leaves out.
  return [...new Set(outdated.map(({ name }) => name))].map((name) => ({
    name,
    ...WITHDRAWN,
    metadata: { clusterId: "" },
  }));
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
