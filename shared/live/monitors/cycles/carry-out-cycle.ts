import { CYCLES, MARKS, type MonitorRow } from "../../../core/catalog/monitors.js";
import { FORMAT_VERSION } from "../../../core/model/format.js";
import type { Cycle } from "../../../core/model/monitor.js";
import { readDocument } from "../../../core/storage/documents.js";
import type { Platform } from "../../../engine/platform.js";
import { waitsUntil } from "../../../engine/runs/spending.js";
import { startRun } from "../../../engine/runs/start-run.js";
import { selectInputs } from "../../store/selection.js";
import { afterCycle } from "../after-cycle.js";
import { cyclePoints } from "../gauges.js";
import { hold } from "../held.js";
import { type Plan, planSchema } from "../plan.js";
import { readOutcome } from "../read-outcome.js";
import { changeMonitor } from "../rows.js";
import { isoOf } from "../times.js";

/** Takes the monitor's planned cycle as far as it can go. Returns the monitor if the cycle has now ended. */
export async function carryOutCycle(platform: Platform, monitor: MonitorRow): Promise<MonitorRow | undefined> {
  const { catalog, blobs, state, clock } = platform;
  const { plan: planned, lastCycle: cycle } = monitor;
  if (!planned || !cycle) return undefined;
  const readPlan = (): Promise<Plan> => readDocument(blobs, planned.key, planSchema);
  const change = (how: (current: MonitorRow) => MonitorRow | undefined): Promise<MonitorRow | undefined> =>
    changeMonitor(catalog, monitor.id, (current) => (current.plan?.key === planned.key ? how(current) : undefined));

  if (!planned.isStarted) {
    await start(platform, monitor, cycle, await readPlan());
    await change((current) => ({ ...current, plan: { ...planned, isStarted: true } }));
  }
  const run = cycle.runId === null ? undefined : await state.getRun(cycle.runId);
  if (run?.state === "running") return undefined;
  const until = run && waitsUntil(run);
  if (until) {
    if (until > monitor.heldUntil) await change((current) => hold(current, run.halt?.reason ?? "", until, clock.now()));
    return undefined;
  }

  const { scores, ...outcome } = await readOutcome(platform, cycle, await readPlan(), run);
  const now = clock.now();
  const own = { ...cycle, ...outcome, endedAt: isoOf(now) };
  const ended = (await catalog.update(CYCLES, cycle.id, (stored) => (stored?.endedAt ? undefined : own))) ?? own;
  await platform.gauges.write(cyclePoints(monitor, ended));
  const freed = await change((current) => afterCycle(current, ended, scores, now));
  if (freed) platform.log({ event: "monitor_cycle", monitorId: monitor.id, counts: ended.counts });
  return freed;
}

async function start(platform: Platform, monitor: MonitorRow, cycle: Cycle, plan: Plan): Promise<void> {
  const { catalog, clock } = platform;
  const { monitorId, number, runId: id } = cycle;
  // The cycle's row comes first, since it leads to all else that must be deleted one day.
  await catalog.update(CYCLES, cycle.id, (stored) => (stored ? undefined : cycle));
  const mark = { formatVersion: FORMAT_VERSION, monitorId, cycle: number, checkedAt: clock.now() } as const;
  await catalog.put(
    MARKS,
    plan.traceIds.map((traceId, at) => ({ ...mark, traceId, parts: plan.parts[at] })),
  );
  if (id === null) return;
  const { inputs, files } = await selectInputs(
    platform,
    id,
    cycle.scope,
    { ids: plan.chosen.map((each) => each.id) },
    "a monitor's sample",
  );
  const name = `${monitor.name}-${number}`;
  await startRun(platform, {
    id,
    name,
    inputs,
    files,
    options: plan.options,
    monitor: { id: monitorId, cycle: number },
  });
}
