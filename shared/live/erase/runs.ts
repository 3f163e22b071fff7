import { allRows } from "../../core/catalog/queries.js";
import { ERASURES } from "../../core/catalog/sessions.js";
import type { Run } from "../../core/model/run.js";
import { unlessGone } from "../../core/storage/gone.js";
import { plantedFolder, trialsFolder } from "../../core/storage/layout.js";
import { groupBy } from "../../core/util/collections.js";
import { eraseFromCaseIndex } from "../../engine/files/case-index.js";
import type { Platform } from "../../engine/platform.js";
import { eraseUserAnswers } from "../../experiments/simulate/stored.js";
import { deleteLabels } from "../../results/calibration/stored-labels.js";
import { forgetScores } from "../../results/rollups/forget.js";
import { withLock } from "../store/lock.js";
import { eraseFromFiles } from "./files.js";
import { eraseRubrics } from "./rubrics.js";

/** Removes from a run the cases that wait for it. False if that must be left for later. */
export async function eraseFromRun(platform: Platform, runId: string): Promise<boolean> {
  const { catalog, state } = platform;
  if ((await state.getRun(runId))?.state === "running") return false;
  // Two rewrites at once would each put back what the other took out.
  return withLock(platform, `erase ${runId}`, async () => {
    const rows = await allRows(catalog, ERASURES, { where: { runId }, order: "caseId" });
    const ids = new Set(rows.map(({ caseId }) => caseId));
    const run = await state.getRun(runId);
    if (run && ids.size > 0) await eraseCases(platform, run, ids);
    await catalog.delete(ERASURES, rows.map(ERASURES.keyOf));
    await catalog.purge({ deletedOnly: true });
  });
}

async function eraseCases(platform: Platform, run: Run, ids: Set<string>): Promise<void> {
  for (let generation = 1; generation <= (run.reported ?? 0); generation++) {
    await unlessGone(eraseFromFiles(platform, run.id, generation, ids));
  }
  await unlessGone(eraseRubrics(platform, run, (id) => ids.has(id)));
  await eraseFromCaseIndex(platform, run, ids);
  await platform.blobs.deleteFolder(plantedFolder(run.id));
  await platform.blobs.deleteFolder(trialsFolder(run.id));
  await eraseUserAnswers(platform, run.id);
  await forgetScores(platform.catalog, run.id, [...ids]);
  for (const id of ids) await deleteLabels(platform.catalog, run.id, id);
}

/** Completes the deletions that could not reach a run at the time. */
export async function finishErasures(platform: Platform, signal: AbortSignal): Promise<void> {
  const { rows } = await platform.catalog.list(ERASURES, { order: "runId" }, { limit: 500 });
  for (const runId of groupBy(rows, (row) => row.runId).keys())
    if (!signal.aborted) await eraseFromRun(platform, runId);
}
