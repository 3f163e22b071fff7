import { DIGESTS, type Digest, SCORE_BATCHES } from "../../../shared/core/catalog/rollups.js";
import { simulationKey } from "../../../shared/core/storage/layout.js";
import { describeFault } from "../../../shared/core/util/errors.js";
import { indexAhead } from "../../../shared/engine/files/case-index.js";
import { eachEvaluated, type LocatedCase } from "../../../shared/engine/files/each-evaluated.js";
import { hasResults, type ReportedRun } from "../../../shared/engine/files/result-files.js";
import type { Platform } from "../../../shared/engine/platform.js";
import { recountCycle } from "../../../shared/live/monitors/cycles/recount-cycle.js";
import type { Server } from "../../../shared/live/server.js";
import { forgetRun, indexRunCases } from "../../../shared/live/store/index-run.js";
import { forgetScores, publishScores } from "../../../shared/results/rollups/forget.js";
import { batchesOf, type PlacedEntry, placeEntries } from "../../../shared/results/rollups/score-batches.js";
import { seriesOf } from "../../../shared/results/rollups/series.js";
import { hasExpired } from "../runs/find.js";

const RUNS_A_ROUND = 100;
/** After this the other background jobs get their turn. */
const ROUND_MILLISECONDS = 20_000;
const RETRY_MILLISECONDS = 5 * 60_000;
const CASES_A_CHECKPOINT = 5000;
const CASES_A_BATCH = 100;

interface Pace {
  checkpointCases: number;
  mustStop(): boolean;
}

/** The one pass over each ended run's results, for the dashboards and the store. Doing any of it twice does no harm. */
export async function digestRuns(
  { platform }: Server,
  signal: AbortSignal,
  checkpointCases = CASES_A_CHECKPOINT,
): Promise<void> {
  const { catalog, clock, log } = platform;
  const deadline = clock.now() + ROUND_MILLISECONDS;
  const mustStop = (): boolean => signal.aborted || clock.now() > deadline;
  const { rows } = await catalog.list(DIGESTS, { order: "dueAt", below: clock.now() + 1 }, { limit: RUNS_A_ROUND });
  for (const digest of rows) {
    if (mustStop()) return;
    try {
      if (await advance(platform, digest, { checkpointCases, mustStop }))
        await catalog.delete(DIGESTS, [DIGESTS.keyOf(digest)]);
    } catch (error) {
      log({ event: "run_unattended", runId: digest.runId, error: describeFault(error) });
      await note(platform, digest, { dueAt: clock.now() + RETRY_MILLISECONDS });
    }
  }
}

/** Whether it is done with. */
async function advance(platform: Platform, digest: Digest, pace: Pace): Promise<boolean> {
  const { state, catalog } = platform;
  const run = await state.getRun(digest.runId);
  if (run && hasResults(run) && run.reported === digest.generation && !(await hasExpired(platform.blobs, run))) {
    // The index comes first, so that a large run opens at once.
    if (!(await indexAhead(platform, run, pace.mustStop))) return false;
    if (!(await readOn(platform, run, digest, pace))) return false;
    await publishScores(catalog, run.id, run.reported);
    await recountCycle(platform, run);
  }
  // It may have been deleted while its scores were being added.
  if ((await state.getRun(digest.runId))?.reported) return true;
  await forgetScores(catalog, digest.runId);
  await forgetRun(platform, { id: digest.runId });
  return true;
}

/** Goes on from the checkpoint. False if it stopped short. */
async function readOn(platform: Platform, run: ReportedRun, digest: Digest, pace: Pace): Promise<boolean> {
  const series = seriesOf(run.options, await platform.blobs.exists(simulationKey(run.id)));
  let [first, done] = [digest.done, digest.done];
  const placed: PlacedEntry[] = [];
  const batch: LocatedCase[] = [];
  const index = (): Promise<void> => indexRunCases(platform, run, batch.splice(0));
  const checkpoint = async (): Promise<void> => {
    await index();
    await platform.catalog.put(SCORE_BATCHES, batchesOf(run, series, first, placed.splice(0)));
    await note(platform, digest, { done });
    first = done;
  };

  for await (const evaluated of eachEvaluated(platform.blobs, run, { skip: digest.done })) {
    // Sessions that were rated badly are no fair sample, and would replace the scores of one.
    if (!evaluated.case.deleted && !run.monitor?.rated) placed.push(...placeEntries(evaluated, series));
    if (batch.push(evaluated) === CASES_A_BATCH) await index();
    if (++done - first < pace.checkpointCases) continue;
    await checkpoint();
    if (pace.mustStop()) return false;
  }
  await checkpoint();
  return true;
}

async function note({ catalog }: Platform, digest: Digest, change: Partial<Digest>): Promise<void> {
  await catalog.update(DIGESTS, DIGESTS.keyOf(digest), (row) => row && { ...row, ...change });
}
