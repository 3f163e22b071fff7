import type { Topic } from "@google-cloud/pubsub";
import type { Bucket } from "@google-cloud/storage";
import { finishedEventSchema } from "../../core/model/event.js";
import type { Run } from "../../core/model/run.js";
import type { Summary } from "../../core/model/summary.js";
import type { Outlet } from "../../core/ports.js";
import { RESULT_FILES, resultKey } from "../../core/storage/layout.js";
import { summaryJson } from "../../engine/files/summary.js";
import type { Platform } from "../../engine/platform.js";
import { BACKGROUND_MESSAGE } from "./names.js";

export interface OutletClients {
  artifacts: Bucket;
  finished: Topic;
  tick: Topic;
  webhookUrl?: string;
}

/** Copies a run's result files to its output folder, reviews a night, and then publishes the finished event. */
export function createOutlet(
  ports: Pick<Platform, "state" | "blobs" | "catalog" | "log">,
  { artifacts, finished, tick, webhookUrl }: OutletClients,
): Outlet {
  return {
    async announce(run: Run, summary: Summary): Promise<void> {
      const { id: runId, generation, schedule = null } = run;
      // First, so that the alert on a failed run does not depend on the output bucket.
      ports.log({ event: "run_ended", runId, state: run.state });
      const output = await copyResults(artifacts, run, summary);
      const pastWeek =
        schedule && (await (await import("../../results/compare/review-night.js")).reviewNight(ports, run, webhookUrl));
      const event = finishedEventSchema.parse({ ...summary, generation, schedule, output, pastWeek });
      // The dashboards and a waiting monitor then need not wait for the next minute.
      await tick.publishMessage({ json: BACKGROUND_MESSAGE });
      const attributes = {
        runId,
        state: event.state,
        ...(event.pastWeek?.regression && { regression: "true" }),
        ...(run.monitor && { monitor: run.monitor.id }),
      };
      await finished.publishMessage({ json: event, attributes });
    },
  };
}

async function copyResults(artifacts: Bucket, run: Run, summary: Summary): Promise<string | null> {
  const { output, reported } = run;
  if (!output || !reported) return null;
  const [name = "", ...folder] = output.slice("gs://".length).split("/");
  const target = artifacts.storage.bucket(name);
  await Promise.all(
    RESULT_FILES.filter((file) => file !== "summary.json").map((file) =>
      artifacts.file(resultKey(run.id, reported, file)).copy(target.file(folder.join("/") + file)),
    ),
  );
  // Last, so that whoever finds the summary finds the rest.
  await target.file(`${folder.join("/")}summary.json`).save(summaryJson(summary), { resumable: false });
  return output;
}
