/** Finds the badly rated sessions that a monitor has yet to diagnose. */
import pMap from "p-map";
import { MARKS, type MonitorRow, markKey, RATED, type RatedRow, ratedKey } from "../../../core/catalog/monitors.js";
import { eachRow } from "../../../core/catalog/queries.js";
import { indexed, SESSIONS, type SessionRow } from "../../../core/catalog/sessions.js";
import { attributesOfRating, type BadRatings } from "../../../core/model/feedback.js";
import { FORMAT_VERSION } from "../../../core/model/format.js";
import type { Catalog } from "../../../core/ports.js";
import { groupBy } from "../../../core/util/collections.js";
import { plainValue } from "../../../diagnose/known-failures.js";
import { eachEvaluated } from "../../../engine/files/each-evaluated.js";
import type { Platform } from "../../../engine/platform.js";
import { AT_ONCE } from "../../store/limits.js";
import { reportedRunOf } from "../read-outcome.js";
import { isoOf, OVERLAP_MILLISECONDS } from "../times.js";
import { isWatched } from "../watched.js";

export type Batch = NonNullable<MonitorRow["rated"]["starting"]>;

/** The attribute that makes it a badly rated one, if it is. */
export function badRatingOf(
  { feedback = {} }: SessionRow,
  bad: BadRatings | null,
): { key: string; value: string } | undefined {
  if (!bad) return undefined;
  const values = bad.values.map((value) => plainValue(String(value)));
  return attributesOfRating(bad.name)
    .flatMap((key) => (key in feedback ? { key, value: String(feedback[key]) } : []))
    .find(({ value }) => values.includes(plainValue(value)));
}

/** Has each session wait that was rated badly since the last look. The monitor's filters are for its sample alone. */
export async function takeUp(catalog: Catalog, monitor: MonitorRow, now: number): Promise<void> {
  const from = isoOf((monitor.rated.seenUntil ?? monitor.seenUntil) - OVERLAP_MILLISECONDS);
  const query = { where: { agent: indexed(monitor.agent) }, order: "ratedAt", from };
  async function note(session: SessionRow): Promise<void> {
    if (!isWatched(monitor, session) || !badRatingOf(session, monitor.badRatings)) return;
    const names = { formatVersion: FORMAT_VERSION, monitorId: monitor.id, sessionId: session.id } as const;
    await catalog.update(RATED, ratedKey(names), (row) =>
      row ? undefined : { ...names, foundAt: isoOf(now), runId: null },
    );
  }
  await pMap(eachRow(catalog, SESSIONS, query), note, { concurrency: AT_ONCE });
}

/**
 * The next sessions to diagnose. One that failed in the sample has its diagnosis already, and is given that run. One
 * that passed there faces the same rubrics again, so that its stored verdicts serve and only the diagnosis is paid for.
 */
export async function nextBatch(platform: Platform, monitor: MonitorRow): Promise<Batch | undefined> {
  const ready = await readySessions(platform.catalog, monitor);
  const cycles = await pMap(ready, (session) => cycleOf(platform.catalog, monitor.id, session), {
    concurrency: AT_ONCE,
  });
  const batch: Batch = { sessionIds: [] };
  for (const [number, own] of groupBy(ready.entries(), ([at]) => cycles[at])) {
    const run = number ? await reportedRunOf(platform, monitor.id, number) : undefined;
    const isDiagnosed = new Map<string | undefined, boolean>();
    if (run?.options.scope === "session") {
      for await (const { case: subject, result } of eachEvaluated(platform.blobs, run))
        isDiagnosed.set(subject.storedId, result.diagnosis !== null);
    }
    for (const [, { id }] of own) {
      if (!run || !isDiagnosed.has(id)) batch.sessionIds.push(id);
      else if (isDiagnosed.get(id)) await giveRun(platform.catalog, monitor.id, id, run.id);
      else if (!run.options.judge) batch.sessionIds.push(id);
      // A run takes its rubrics from one other, so those of a second cycle wait for the next batch.
      else if ((batch.rubricsFrom ?? run.id) === run.id) {
        batch.rubricsFrom = run.id;
        batch.sessionIds.push(id);
      }
    }
  }
  return batch.sessionIds.length > 0 ? batch : undefined;
}

export async function giveRun(catalog: Catalog, monitorId: string, sessionId: string, runId: string): Promise<void> {
  await catalog.update(RATED, ratedKey({ monitorId, sessionId }), (row) => row && { ...row, runId });
}

/** The longest waiting of those that the sample is done with. One that is gone, or no longer rated badly, waits no more. */
async function readySessions(catalog: Catalog, monitor: MonitorRow): Promise<SessionRow[]> {
  const ready: SessionRow[] = [];
  const withdrawn: RatedRow[] = [];
  for await (const row of eachRow(catalog, RATED, {
    where: { monitorId: monitor.id, state: "waiting" },
    order: "foundAt",
  })) {
    const [session] = await catalog.get(SESSIONS, [row.sessionId]);
    if (!session || !badRatingOf(session, monitor.badRatings)) withdrawn.push(row);
    else if (session.receivedAt < isoOf(monitor.seenUntil) && ready.push(session) === monitor.cap) break;
  }
  await catalog.delete(RATED, withdrawn.map(ratedKey));
  return ready;
}

/** The number of the cycle that saw it last, or 0. */
async function cycleOf(catalog: Catalog, monitorId: string, { traceIds }: SessionRow): Promise<number> {
  const marks = await catalog.get(
    MARKS,
    traceIds.map((traceId) => markKey({ monitorId, traceId })),
  );
  return Math.max(0, ...marks.map((mark) => mark?.cycle ?? 0));
}
