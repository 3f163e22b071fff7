import { describeFault } from "../../shared/core/util/errors.js";
import { tendCappedRuns } from "../../shared/live/capped-runs.js";
import type { BackgroundJob, Server } from "../../shared/live/server.js";
import { digestRuns } from "./agents/digest.js";
import { shareSettings } from "./deployment.js";
import { feedbackJobs } from "./feedback.js";
import { monitorsJobs } from "./monitors/index.js";
import { tracesJobs } from "./traces/index.js";

const JOBS: BackgroundJob[] = [
  shareSettings,
  ...tracesJobs,
  ...monitorsJobs,
  tendCappedRuns,
  digestRuns,
  ...feedbackJobs,
];

/** One round of background work. The embedded server's loop and the cloud's tick call it. One fault stops no other. */
export async function runBackgroundJobs(server: Server, signal: AbortSignal): Promise<void> {
  for (const job of JOBS) {
    if (signal.aborted) return;
    await job(server, signal).catch((error: unknown) =>
      server.platform.log({ event: "delivery_failed", error: describeFault(error) }),
    );
  }
}
