/**
 * Diagnoses a monitor's badly rated sessions. They go in batches, each a run of its own that no cycle waits for and
 * no rate counts, so the sample is what it would be with no rating. Like a cycle, a batch becomes real in one update
 * of the monitor's row, and is then started by steps that can be repeated.
 */
import type { MonitorRow } from "../../../core/catalog/monitors.js";
import { SESSIONS } from "../../../core/catalog/sessions.js";
import type { RunOptions } from "../../../core/model/run.js";
import { UsageError } from "../../../core/util/errors.js";
import { withRubricSource } from "../../../engine/runs/rubric-source.js";
import { startRun } from "../../../engine/runs/start-run.js";
import type { Server } from "../../server.js";
import { selectInputs } from "../../store/selection.js";
import { cycleOptions } from "../cycles/cycle-options.js";
import { batchRunId } from "../plan.js";
import { changeMonitor } from "../rows.js";
import { isLaterPeriod } from "../times.js";
import { ratedCapsOf } from "./caps.js";
import { type Batch, badRatingOf, giveRun, nextBatch, takeUp } from "./find.js";
import { lastBatchOf, whyWaiting } from "./waiting.js";

/** Takes the monitor as it stood with no cycle under way, so that the results are in for all that it had seen. */
export async function tendRated(server: Server, monitor: MonitorRow): Promise<void> {
  const planned = monitor.rated.starting ? monitor : await planBatch(server, monitor);
  if (planned?.rated.starting) await startBatch(server, planned, planned.rated.starting);
}

async function planBatch({ platform }: Server, monitor: MonitorRow): Promise<MonitorRow | undefined> {
  const { catalog, state, clock } = platform;
  const { id, badRatings, rated, revision, everySeconds } = monitor;
  const now = clock.now();
  if (!badRatings || monitor.state === "paused" || !isLaterPeriod(now, rated.checkedAt, everySeconds)) return undefined;
  await takeUp(catalog, monitor, now);
  const batch = await nextBatch(platform, monitor);
  const isFree = async (): Promise<boolean> =>
    (await lastBatchOf(state, monitor))?.state !== "running" && !(await whyWaiting(state, monitor, now));
  const starting = batch && (await isFree()) ? batch : null;
  const next = { checkedAt: now, seenUntil: now, batches: rated.batches + (starting ? 1 : 0), starting };
  return changeMonitor(catalog, id, (current) =>
    current.revision === revision && current.rated.checkedAt === rated.checkedAt
      ? { ...current, rated: next }
      : undefined,
  );
}

async function startBatch(server: Server, monitor: MonitorRow, batch: Batch): Promise<void> {
  const { platform } = server;
  const { catalog } = platform;
  const number = monitor.rated.batches;
  const id = batchRunId(monitor.id, number);
  // The monitor shows as its problem why this server cannot run it.
  const options = await optionsOf(server, monitor, batch).catch(unlessRefused);
  if (!options) return;
  // The rows come first, since they lead to the run when it is to be deleted.
  for (const sessionId of batch.sessionIds) await giveRun(catalog, monitor.id, sessionId, id);
  const { inputs, files } = await selectInputs(
    platform,
    id,
    "session",
    { ids: batch.sessionIds },
    "badly rated sessions",
  );
  const name = `${monitor.name}-rated-${number}`;
  await startRun(platform, {
    id,
    name,
    inputs,
    files,
    options,
    monitor: { id: monitor.id, cycle: number, rated: true },
  });
  await changeMonitor(catalog, monitor.id, (current) =>
    current.rated.batches === number ? { ...current, rated: { ...current.rated, starting: null } } : undefined,
  );
}

/** A rating is of a whole session, whatever the scope of the sample. Written back, these scores would bias the source's rates. */
async function optionsOf(server: Server, monitor: MonitorRow, batch: Batch): Promise<RunOptions> {
  const { platform, settings } = server;
  const sessions = await platform.catalog.get(SESSIONS, batch.sessionIds);
  const bad = sessions.flatMap((session) => (session && badRatingOf(session, monitor.badRatings)) ?? []);
  const options = {
    ...cycleOptions(settings, { ...monitor, scope: "session", writeBack: false }, platform.clock.now()),
    dailyCaps: await ratedCapsOf(server, monitor),
    knownFailures: { when: [...new Map(bad.map((each) => [`${each.key}=${each.value}`, each])).values()], ids: [] },
  };
  // That run may have kept no rubrics, or be gone.
  const { rubricsFrom } = batch;
  return (await withRubricSource(platform, { ...options, rubricsFrom }).catch(unlessRefused)) ?? options;
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof UsageError)) throw error;
}
