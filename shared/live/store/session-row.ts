import type { EvaluationRow, SessionRow, TraceRow } from "../../core/catalog/sessions.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { LatestScores } from "../../core/model/stored.js";
import { sumBy } from "../../core/util/collections.js";
import { storeId } from "../../ingest/telemetry/sessions/stored-id.js";
import { STORE_LIMITS, TOO_MANY_TRACES } from "./limits.js";

/** `evaluations` come newest first. A score with no value does not hide an older one that has. */
export function latestScores(evaluations: EvaluationRow[]): LatestScores {
  const latest = new Map<string, LatestScores[string]>();
  for (const { scores, runId, caseId } of evaluations) {
    for (const [metric, score] of Object.entries(scores)) {
      const newer = latest.get(metric);
      if (!newer || (newer.status !== "scored" && score.status === "scored")) {
        latest.set(metric, { ...score, runId, caseId });
      }
    }
  }
  return Object.fromEntries(latest);
}

/** A session's row follows from its traces' rows, so no content is read for it. Undefined if none is usable. */
export function sessionRowOf(
  id: string,
  all: TraceRow[],
  evaluations: EvaluationRow[],
): Omit<SessionRow, "receivedAt"> | undefined {
  const traces = all.filter(({ problem }) => !problem);
  const [first, last] = [traces[0], traces.at(-1)];
  if (!first || !last) return undefined;
  const sum = (figure: "seconds" | "inputTokens" | "outputTokens" | "turns" | "toolErrors"): number | null =>
    traces.some((row) => row[figure] === null) ? null : sumBy(traces, (row) => row[figure] ?? 0);
  const ends = traces.flatMap(({ endTime }) => endTime ?? []);
  // A verdict from before the session went on says nothing of its later turns.
  const isWhole = ({ scope, traceIds }: EvaluationRow): boolean =>
    scope === "session" && traces.every((row) => traceIds.includes(row.id));
  return {
    formatVersion: FORMAT_VERSION,
    id,
    caseId: first.sessionCaseId,
    conversationId: last.conversationId,
    agent: traces.find(({ agent }) => agent !== null)?.agent ?? null,
    agentVersion: traces.findLast(({ agentVersion }) => agentVersion !== null)?.agentVersion ?? null,
    startTime: first.startTime,
    endTime: ends.sort().at(-1) ?? null,
    time: last.time,
    origin: last.origin,
    project: last.project,
    seconds: sum("seconds"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    turns: sum("turns") ?? 0,
    toolErrors: sum("toolErrors") ?? 0,
    preview: traces.find(({ preview }) => preview)?.preview ?? "",
    scores: latestScores(evaluations.filter(isWhole)),
    ...(evaluations.some((each) => each.knownFailure && isWhole(each)) && { knownFailure: true }),
    ...(evaluations.some(({ simulated }) => simulated) && { simulated: true }),
    problem: all.length > STORE_LIMITS.tracesPerSession ? TOO_MANY_TRACES : null,
    traceIds: traces.map((row) => row.id),
    digest: storeId(...traces.map((row) => `${row.id} ${row.joinedParts}`)),
  };
}
