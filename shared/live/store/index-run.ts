/** What runs have evaluated appears in the store. Its content stays in the runs' own files. */

import pMap from "p-map";
import { ERASURES, EVALUATIONS, TRACES, type TraceRow } from "../../core/catalog/sessions.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { clusterIdsOf } from "../../core/model/report.js";
import type { Run } from "../../core/model/run.js";
import { ENDING_KEY } from "../../core/model/simulation.js";
import { briefScoreSchema } from "../../core/model/stored.js";
import type { LocatedCase } from "../../engine/files/each-evaluated.js";
import type { Platform } from "../../engine/platform.js";
import { storedIdOf } from "../../ingest/telemetry/sessions/stored-id.js";
import { AT_ONCE } from "./limits.js";
import { noteAgents } from "./note-agents.js";
import { refreshSessions } from "./refresh.js";
import { rowsOfCase } from "./turns.js";

const ROWS_AT_ONCE = 500;

/** Takes cases of the run's reported generation. Doing so again changes nothing. */
export async function indexRunCases(platform: Platform, run: Run, batch: LocatedCase[]): Promise<void> {
  const cases = batch.filter((evaluated) => !evaluated.case.deleted);
  const indexed = await pMap(cases, (evaluated) => indexCase(platform, run, evaluated), { concurrency: AT_ONCE });
  await noteAgents(
    platform.catalog,
    indexed.flatMap((each) => each?.added ?? []),
  );
  await refreshSessions(
    platform,
    indexed.flatMap((each) => each?.sessionId ?? []),
  );
}

async function indexCase(
  { catalog }: Platform,
  run: Run,
  { case: subject, result, ranges }: LocatedCase,
): Promise<{ sessionId: string; added: TraceRow[] } | undefined> {
  const rows = rowsOfCase(subject, { origin: "run" }, run.createdAt);
  const traceIds = rows.map(({ id }) => id);
  const quoted = new Set([...traceIds, ...subject.messages.flatMap(({ traceId }) => traceId ?? [])]);
  const known = (await catalog.get(TRACES, [...quoted])).flatMap((row) => row ?? []);
  const names = { formatVersion: FORMAT_VERSION, runId: run.id, caseId: subject.id } as const;
  const deleted = known.filter(({ state }) => state === "deleted");
  // The deletion could not reach a run that was not indexed yet. A later run has the content from the user's own file.
  if (deleted.some(({ receivedAt }) => receivedAt >= run.createdAt)) await catalog.put(ERASURES, [names]);
  if (deleted.length > 0) return undefined;

  const placed = known.find(({ sessionId }) => sessionId);
  const sessionId = placed?.sessionId ?? storedIdOf(subject);
  const scores = Object.entries(result.scores).map(([metric, score]) => [metric, briefScoreSchema.parse(score)]);
  await catalog.put(EVALUATIONS, [
    {
      ...names,
      runName: run.name,
      generation: run.reported ?? run.generation,
      evaluatedAt: run.createdAt,
      scope: subject.scope,
      sessionId,
      traceIds,
      scores: Object.fromEntries(scores),
      clusterIds: clusterIdsOf(result),
      knownFailure: result.diagnosis?.knownFailure,
      ...(ENDING_KEY in subject.attributes && { simulated: true }),
      ranges,
    },
  ]);
  // A session that has content of its own is not mixed with a run's.
  if (placed && placed.origin !== "run") return { sessionId, added: [] };
  const isFree = (row?: TraceRow): boolean => !row || (row.state === "hidden" && row.parts.length === 0);
  const added = rows.filter(({ id }) => isFree(known.find((row) => row.id === id)));
  for (const row of added) {
    await catalog.update(TRACES, row.id, (current) => (isFree(current) ? { ...row, sessionId } : undefined));
  }
  return { sessionId, added };
}

/** Takes a run's scores out of the store, with the sessions that only it held. Call it before its files are deleted. */
export async function forgetRun(platform: Platform, { id: runId }: Pick<Run, "id">): Promise<void> {
  const { catalog } = platform;
  for (;;) {
    const { rows } = await catalog.list(
      EVALUATIONS,
      { where: { runId }, order: "evaluatedAt" },
      { limit: ROWS_AT_ONCE },
    );
    if (rows.length === 0) return;
    // Emptied first and deleted last, so that after a crash they still say which sessions to refresh.
    await catalog.put(
      EVALUATIONS,
      rows.map((row) => ({ ...row, traceIds: [], scores: {} })),
    );
    await refreshSessions(
      platform,
      rows.map(({ sessionId }) => sessionId),
    );
    await catalog.delete(EVALUATIONS, rows.map(EVALUATIONS.keyOf));
  }
}
