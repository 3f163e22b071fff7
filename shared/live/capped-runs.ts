/** Tells of the runs that a daily cap has paused, and has them go on. Any number of processes may do it at once. */
import { isDeepStrictEqual } from "node:util";
import { CAPPED_RUNS } from "../core/catalog/budgets.js";
import { allRows } from "../core/catalog/queries.js";
import type { Run } from "../core/model/run.js";
import { describeFault } from "../core/util/errors.js";
import { postToWebhook } from "../core/util/webhook.js";
import { resumeRun } from "../engine/runs/resume-run.js";
import { waitsUntil } from "../engine/runs/spending.js";
import { capsOf } from "./monitors/cycles/cycle-options.js";
import { ratedCapsOf } from "./monitors/rated/caps.js";
import { whySampleFirst } from "./monitors/rated/waiting.js";
import { getMonitor } from "./monitors/rows.js";
import type { Server } from "./server.js";

const SETTING = "daily-cap-told";

/** The oldest first. One run's fault stops no other. */
export async function tendCappedRuns(server: Server, signal: AbortSignal): Promise<void> {
  const { catalog, log } = server.platform;
  for (const { runId } of await allRows(catalog, CAPPED_RUNS, { order: "createdAt" })) {
    if (signal.aborted) return;
    await tend(server, runId).catch((error: unknown) =>
      log({ event: "run_unattended", runId, error: describeFault(error) }),
    );
  }
}

async function tend(server: Server, runId: string): Promise<void> {
  const { platform, settings } = server;
  const { state, catalog, clock } = platform;
  const run = await state.getRun(runId);
  if (run && !run.settled) return;
  const until = run && waitsUntil(run);
  if (!run || !until) return catalog.delete(CAPPED_RUNS, [runId]);

  const monitor = run.monitor && (await getMonitor(catalog, run.monitor.id));
  if (monitor?.state === "paused") return;
  const isRated = monitor && run.monitor?.rated;
  if (isRated && whySampleFirst(monitor, clock.now())) return;
  const dailyCaps = isRated ? await ratedCapsOf(server, monitor) : capsOf(settings, monitor);
  if (clock.now() < until && isDeepStrictEqual(dailyCaps, run.options.dailyCaps)) {
    // A monitor raises an alert of its own.
    if (!monitor) await tellOnce(server, run);
    return;
  }
  const current = await state.updateRun(runId, (each) => ({ ...each, options: { ...each.options, dailyCaps } }));
  if (current && waitsUntil(current) === until) await resumeRun(platform, current);
}

/** Once for each day and cap, however many runs wait. */
async function tellOnce({ platform: { state, log }, settings }: Server, { id, halt, options }: Run): Promise<void> {
  const news = JSON.stringify([halt?.until, options.dailyCaps]);
  if ((await state.getSetting(SETTING)) === news) return;
  log({ event: "daily_cap_reached", runId: id });
  if (settings.webhookUrl) {
    await postToWebhook(settings.webhookUrl, `lossmap: runs are paused. ${halt?.reason}`).catch((error: unknown) =>
      log({ event: "webhook_failed", error: describeFault(error) }),
    );
  }
  await state.setSetting(SETTING, news);
}
