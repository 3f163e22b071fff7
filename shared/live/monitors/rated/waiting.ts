/** Why a monitor starts no batch of badly rated sessions just now. */
import type { MonitorRow } from "../../../core/catalog/monitors.js";
import { RATED_SHARE } from "../../../core/model/monitor-defaults.js";
import type { Run } from "../../../core/model/run.js";
import type { State } from "../../../core/ports.js";
import { formatPercent } from "../../../core/wording/figures.js";
import { waitsUntil } from "../../../engine/runs/spending.js";
import { batchRunId } from "../plan.js";
import { DAY } from "../times.js";

/** A sample that needs all of the daily caps gets all of them. */
export function whySampleFirst({ heldUntil, isBehind, lastCycle }: MonitorRow, now: number): string | undefined {
  if (heldUntil > now - DAY)
    return "The sample comes first, and it has reached a daily cap in the last day. Raise the cap, or lower the rate.";
  if (isBehind) return "The sample comes first, and it is catching up.";
  const { errored = 0, sampled = 0 } = lastCycle?.counts ?? {};
  return errored > 0 && errored === sampled
    ? "The last cycle could judge nothing, so they wait for one that can."
    : undefined;
}

export async function lastBatchOf(state: State, { id, rated }: MonitorRow): Promise<Run | undefined> {
  return rated.batches > 0 ? state.getRun(batchRunId(id, rated.batches)) : undefined;
}

export async function whyWaiting(state: State, monitor: MonitorRow, now: number): Promise<string | undefined> {
  if (monitor.state === "paused") return "The monitor is paused.";
  const last = await lastBatchOf(state, monitor);
  const isCapped = last && waitsUntil(last);
  const capped = `They may use what the sample leaves of the daily caps, up to ${formatPercent(RATED_SHARE)}, and have no more room today. They go on at 00:00 UTC, or as soon as the caps are raised.`;
  return whySampleFirst(monitor, now) ?? (isCapped ? capped : undefined);
}
