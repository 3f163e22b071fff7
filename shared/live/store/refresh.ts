import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import {
  EVALUATIONS,
  type EvaluationRow,
  SESSION_TERMS,
  SESSIONS,
  TRACES,
  type TraceRow,
  waitingTerms,
} from "../../core/catalog/sessions.js";
import type { Catalog } from "../../core/ports.js";
import { hashOf } from "../../core/util/hash.js";
import type { Platform } from "../../engine/platform.js";
import { AT_ONCE } from "./limits.js";
import { attachRatings } from "./ratings/read.js";
import { blankTrace, evaluationsOf, listedTraces, nowOf, tracesOf } from "./rows.js";
import { latestScores, sessionRowOf } from "./session-row.js";
import { untilSettled } from "./settle.js";

/** A long session that goes on is not read whole again for each of its turns. */
const INDEX_DELAY_PER_TRACE = 100;

/** Brings sessions in line with their traces, evaluations and ratings. */
export async function refreshSessions(platform: Platform, ids: string[]): Promise<void> {
  await pMap(new Set(ids), (id) => untilSettled(() => mend(platform, id)), { concurrency: AT_ONCE });
}

/** Says whether it changed anything. */
async function mend(platform: Platform, id: string): Promise<boolean> {
  const { catalog } = platform;
  const [[stored], traces] = await Promise.all([catalog.get(SESSIONS, [id]), tracesOf(catalog, id)]);
  // After the traces, since a run's evaluation is written before the rows that rest on it.
  const evaluations = await evaluationsOf(catalog, id);
  if (await followTraces(platform, traces, evaluations)) return true;
  if (await mendTraces(catalog, traces, evaluations)) return true;

  const wanted = sessionRowOf(id, traces, evaluations);
  const [terms] = await catalog.get(SESSION_TERMS, [id]);
  if (!wanted) {
    if (terms) await catalog.delete(SESSION_TERMS, [id]);
    if (stored) await catalog.delete(SESSIONS, [id]);
    return (stored ?? terms) !== undefined;
  }
  const rated = await attachRatings(platform, id, traces, stored);
  const row = {
    ...wanted,
    ...rated,
    receivedAt: stored?.digest === wanted.digest ? stored.receivedAt : nowOf(platform),
  };
  const stamp = hashOf(JSON.stringify([row, traces, evaluations]));
  const [isSame, isStamped] = [isDeepStrictEqual(row, stored), terms?.stamp === stamp];
  if (!isSame) await catalog.put(SESSIONS, [row]);
  if (!isStamped) {
    const delay = (traces.length - 1) * INDEX_DELAY_PER_TRACE;
    await catalog.put(SESSION_TERMS, [waitingTerms(row, stamp, platform.clock.now(), delay)]);
  }
  return !isSame || !isStamped;
}

/** An evaluation whose traces have all left goes after them. */
async function followTraces(platform: Platform, traces: TraceRow[], evaluations: EvaluationRow[]): Promise<boolean> {
  const here = new Set(traces.map(({ id }) => id));
  const reached: string[] = [];
  for (const evaluation of evaluations) {
    if (evaluation.traceIds.length === 0 || evaluation.traceIds.some((id) => here.has(id))) continue;
    const moved = await listedTraces(platform.catalog, evaluation.traceIds);
    if (moved.some((row) => row.sessionId === evaluation.sessionId)) continue;
    const sessionId = moved.find((row) => row.sessionId)?.sessionId;
    if (!sessionId) continue;
    await platform.catalog.update(EVALUATIONS, EVALUATIONS.keyOf(evaluation), (row) => row && { ...row, sessionId });
    reached.push(sessionId);
  }
  await refreshSessions(platform, reached);
  return reached.length > 0;
}

/** Gives each trace its scores, and drops one whose content went with the last run that held it. */
async function mendTraces(catalog: Catalog, traces: TraceRow[], evaluations: EvaluationRow[]): Promise<boolean> {
  const ofTrace = new Map(traces.map(({ id }): [string, EvaluationRow[]] => [id, []]));
  for (const evaluation of evaluations) for (const id of evaluation.traceIds) ofTrace.get(id)?.push(evaluation);
  let isChanged = false;
  for (const row of traces) {
    const own = ofTrace.get(row.id) ?? [];
    const ofItself = own.filter(({ scope }) => scope === "trace");
    const [scores, knownFailure] = [latestScores(ofItself), ofItself.find((each) => each.knownFailure)?.knownFailure];
    if (row.origin === "run" && own.length === 0) {
      await catalog.update(TRACES, row.id, (current) =>
        current?.origin === "run" && current.state === "listed"
          ? blankTrace(row.id, { origin: "run" }, row.receivedAt)
          : undefined,
      );
    } else if (!isDeepStrictEqual(scores, row.scores) || knownFailure !== row.knownFailure) {
      await catalog.update(TRACES, row.id, (current) =>
        current?.sessionId ? { ...current, scores, knownFailure } : undefined,
      );
    } else continue;
    isChanged = true;
  }
  return isChanged;
}
