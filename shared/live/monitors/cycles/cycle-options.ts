import type { SharedCap } from "../../../core/model/judge.js";
import type { Monitor, NewMonitor } from "../../../core/model/monitor.js";
import type { RunOptions } from "../../../core/model/run.js";
import { checkProject, requestOptions, serverCapOf } from "../../../engine/runs/request-options.js";
import { askedProject, writeBackTo } from "../../../ingest/sources/readers.js";
import type { ServerSettings } from "../../server.js";

/** The judge and the custom metrics are the server's. Throws a `FieldError` if this server cannot run the monitor. */
export function cycleOptions(
  settings: ServerSettings,
  { scope, metrics, ...monitor }: Partial<NewMonitor>,
  now: number,
): RunOptions {
  const project = askedProject(monitor);
  if (project) checkProject(settings, `${project.source}.project`, project);
  const writeBack = writeBackTo(project, monitor.writeBack, "writeBack");
  // The monitor's own cap has chosen the cases, and a sample on top of it would leave some unaccounted for.
  return { ...requestOptions(settings, { scope, metrics: metrics ?? undefined }, now), sample: undefined, writeBack };
}

/** The daily caps of a monitor's runs, or with no monitor of any other work of the server. */
export function capsOf(settings: ServerSettings, monitor?: Monitor): SharedCap[] {
  if (!monitor) return [serverCapOf(settings)];
  const { id: monitorId, dailyBudget, dailyCalls } = monitor;
  return [{ dailyBudget, dailyCalls, monitorId }, serverCapOf(settings)];
}

/** Refuses what this server could not run, and gives the metrics their one spelling. */
export function checked<Wanted extends Partial<NewMonitor>>(
  settings: ServerSettings,
  wanted: Wanted,
  now: number,
): Wanted {
  // An edit does not name its source, so whether that takes scores is checked where the edit is applied.
  const { metrics } = cycleOptions(settings, { ...wanted, writeBack: false }, now);
  return wanted.metrics ? { ...wanted, metrics } : wanted;
}
