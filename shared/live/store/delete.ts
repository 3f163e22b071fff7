import pMap from "p-map";
import { allRows } from "../../core/catalog/queries.js";
import {
  ERASURES,
  EVALUATIONS,
  type EvaluationRow,
  SESSION_TERMS,
  SESSIONS,
  TRACES,
  type TraceRow,
} from "../../core/catalog/sessions.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Deletion } from "../../core/model/stored.js";
import { UsageError } from "../../core/util/errors.js";
import type { Platform } from "../../engine/platform.js";
import { eraseFromHistories } from "../erase/histories.js";
import { atSources, IN_LATER_TRACES, IN_RUNS, inRun } from "../erase/remains.js";
import { eraseFromRun } from "../erase/runs.js";
import { conversationKey, traceFolder } from "./layout.js";
import { AT_ONCE } from "./limits.js";
import { eraseRatingsOf } from "./ratings/erase.js";
import { refreshSessions } from "./refresh.js";
import { blankTrace, evaluationsOf, listedTraces, nowOf, sessionIdsOf, tracesOf } from "./rows.js";

/** One turn of a conversation whose content is one piece. */
export class InseparableError extends UsageError {}

/** Undefined if there is no such session. */
export async function deleteSession(platform: Platform, id: string): Promise<Deletion | undefined> {
  const traces = await allTracesOf(platform, id);
  if (traces.length === 0 && !(await platform.catalog.get(SESSIONS, [id]))[0]) return undefined;
  return deleteTraces(platform, id, traces, traces);
}

/** Undefined if there is no such trace. */
export async function deleteTrace(platform: Platform, id: string): Promise<Deletion | undefined> {
  const [trace] = await listedTraces(platform.catalog, [id]);
  if (!trace) return undefined;
  const session = trace.sessionId ? await tracesOf(platform.catalog, trace.sessionId) : [];
  if (trace.parts.length === 0 && session.length > 1) {
    throw new InseparableError(
      "lossmap has this conversation only as a whole, so one turn cannot go alone. Delete its session.",
    );
  }
  // A later turn was judged with this one as its context.
  const later = session.filter(({ place }) => place > trace.place);
  if (trace.parts.length > 0) await eraseFromHistories(platform, trace, session);
  const deletion = await deleteTraces(platform, trace.sessionId, [trace], [trace, ...later]);
  return later.length > 0 ? { ...deletion, remains: [IN_LATER_TRACES, ...deletion.remains] } : deletion;
}

/** Traces that are in no session: they have no GenAI span, or nothing says which conversation they are of. */
export async function deleteUnplacedTraces(platform: Platform, ids: string[]): Promise<void> {
  const traces = (await platform.catalog.get(TRACES, ids)).filter((row) => row !== undefined);
  if (traces.length > 0) await deleteTraces(platform, null, traces, traces);
}

/** Forgets a session in the store alone, as when it has expired. Runs keep it, and it may be received again. */
export async function dropSession(platform: Platform, id: string): Promise<void> {
  const { catalog, blobs } = platform;
  const traces = await allTracesOf(platform, id);
  await eraseRatingsOf(platform, traces);
  const traceIds = traces.map((row) => row.id);
  await pMap(traceIds, (traceId) => blobs.deleteFolder(traceFolder(traceId)), { concurrency: AT_ONCE });
  await blobs.delete([conversationKey(id)]);
  await catalog.delete(EVALUATIONS, (await evaluationsOf(catalog, id)).map(EVALUATIONS.keyOf));
  await catalog.delete(TRACES, traceIds);
  await refreshSessions(platform, [id]);
}

function allTracesOf({ catalog }: Platform, sessionId: string): Promise<TraceRow[]> {
  return allRows(catalog, TRACES, { where: { sessionId }, order: "place" });
}

/** Content goes before the rows that lead to it, so that asking again completes a deletion that was cut short. */
async function deleteTraces(
  platform: Platform,
  sessionId: string | null,
  traces: TraceRow[],
  quoting: TraceRow[],
): Promise<Deletion> {
  const { catalog, blobs } = platform;
  const sessionIds = sessionIdsOf(quoting).concat(sessionId ?? []);
  const quotingIds = new Set(quoting.map(({ id }) => id));
  const evaluations = (await pMap(new Set(sessionIds), (id) => evaluationsOf(catalog, id), { concurrency: AT_ONCE }))
    .flat()
    .filter(({ traceIds }) => traceIds.some((id) => quotingIds.has(id)));
  await catalog.put(
    ERASURES,
    evaluations.map(({ runId, caseId }) => ({ formatVersion: FORMAT_VERSION, runId, caseId })),
  );
  await eraseRatingsOf(platform, traces);
  if (sessionId) await blobs.delete([conversationKey(sessionId)]);
  const remove = async ({ id, origin }: TraceRow): Promise<void> => {
    await blobs.deleteFolder(traceFolder(id));
    await catalog.put(TRACES, [{ ...blankTrace(id, { origin }, nowOf(platform)), state: "deleted" }]);
    // A span may have arrived in between.
    await blobs.deleteFolder(traceFolder(id));
  };
  await pMap(traces, remove, { concurrency: AT_ONCE });
  await catalog.delete(EVALUATIONS, evaluations.map(EVALUATIONS.keyOf));
  // Also of a session that stays, so that the purge takes its earlier terms.
  await catalog.delete(SESSION_TERMS, sessionIds);
  await refreshSessions(platform, sessionIds);
  const { runs, remains } = await eraseFromRuns(platform, evaluations);
  await catalog.purge({ deletedOnly: true });
  return { traces: traces.length, runs, remains: [...remains, ...atSources(traces)] };
}

async function eraseFromRuns(platform: Platform, evaluations: EvaluationRow[]): Promise<Omit<Deletion, "traces">> {
  const runs: string[] = [];
  const remains = evaluations.length > 0 ? [IN_RUNS] : [];
  for (const runId of new Set(evaluations.map((row) => row.runId))) {
    const isErased = await eraseFromRun(platform, runId);
    const run = await platform.state.getRun(runId);
    if (run && isErased) runs.push(runId);
    if (run) remains.push(...(await inRun(platform, run, isErased)));
  }
  return { runs, remains };
}
