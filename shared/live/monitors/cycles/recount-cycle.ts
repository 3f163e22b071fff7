/** A cycle's run can be resumed after the cycle has ended. The cycle and its monitor then follow the new report. */
import { isDeepStrictEqual } from "node:util";
import { CYCLES, type MonitorRow } from "../../../core/catalog/monitors.js";
import type { Cycle } from "../../../core/model/monitor.js";
import type { Catalog } from "../../../core/ports.js";
import { readDocument } from "../../../core/storage/documents.js";
import type { ReportedRun } from "../../../engine/files/result-files.js";
import type { Platform } from "../../../engine/platform.js";
import { untilSettled } from "../../store/settle.js";
import { totalsWith } from "../counts.js";
import { type Plan, planFolder, planSchema } from "../plan.js";
import { readOutcome } from "../read-outcome.js";
import { changeMonitor, getMonitor } from "../rows.js";
import { afterJudging } from "../silence.js";
import { isoOf } from "../times.js";
import { carryOutCycle } from "./carry-out-cycle.js";

/**
 * Call it for each generation that a run reports. The monitor's row changes first, in one update, so its totals
 * count each generation once. The trends take nothing, since they test scores in the order of time.
 */
export async function recountCycle(platform: Platform, run: ReportedRun): Promise<void> {
  const { catalog, clock } = platform;
  if (!run.monitor || run.monitor.rated) return;
  const { id, cycle: number } = run.monitor;
  await untilSettled(async () => {
    const monitor = await getMonitor(catalog, id);
    if (!monitor) return false;
    // While it is open, it counts whichever generation is the newest when it ends.
    if (monitor.plan && monitor.lastCycle?.number === number)
      return run.reported > 1 && (await carryOutCycle(platform, monitor)) !== undefined;
    if (monitor.recounted) await storeCycle(catalog, monitor.recounted);
    const [before] = await catalog.get(CYCLES, [`${id}.${number}`]);
    const plan = before && isOlder(before, run.reported) && (await readPlan(platform, before));
    if (!plan) return false;
    const { scores, ...outcome } = await readOutcome(platform, before, plan, run);
    await changeMonitor(catalog, id, (current) =>
      isDeepStrictEqual(current.recounted, monitor.recounted)
        ? afterRecount(current, before, { ...before, ...outcome }, clock.now())
        : undefined,
    );
    return true;
  });
}

/** One that names no generation counted no report, or is from before cycles named theirs. */
function isOlder({ generation = 0 }: Cycle, than = 0): boolean {
  return generation < than;
}

async function storeCycle(catalog: Catalog, cycle: Cycle): Promise<void> {
  await catalog.update(CYCLES, cycle.id, (stored) => (stored && isOlder(stored, cycle.generation) ? cycle : undefined));
}

/** Planners that lost a race have left plans beside the one that was carried out. */
async function readPlan({ blobs }: Platform, cycle: Cycle): Promise<Plan | undefined> {
  for (const key of await blobs.list(planFolder(cycle))) {
    const plan = await readDocument(blobs, key, planSchema);
    if (plan.chosen.filter(({ seenIn }) => seenIn === undefined).length === cycle.counts.sampled) return plan;
  }
  return undefined;
}

function afterRecount(monitor: MonitorRow, before: Cycle, cycle: Cycle, now: number): MonitorRow {
  const lastCycle = monitor.lastCycle?.id === cycle.id ? cycle : monitor.lastCycle;
  const counted = { ...monitor, ...totalsWith(monitor, cycle, before.counts), lastCycle, recounted: cycle };
  const judgedIn = ({ counts }: Cycle): number => counts.judged + counts.judgedAgain;
  return judgedIn(cycle) > judgedIn(before) ? afterJudging(counted, { ...cycle, endedAt: isoOf(now) }, now) : counted;
}
