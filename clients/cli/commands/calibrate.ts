import { FORMAT_VERSION } from "../../../shared/core/model/format.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { type ReportedRun, readResults } from "../../../shared/engine/files/result-files.js";
import { readSummary } from "../../../shared/engine/files/summary.js";
import { findMetric } from "../../../shared/evaluate/metrics/registry.js";
import { readLabels } from "../../../shared/ingest/labels/labels.js";
import { type Calibration, calibrate as compare } from "../../../shared/results/calibration/calibrate.js";
import { calibrateByStoredLabels, disputesIn } from "../../../shared/results/calibration/stored-labels.js";
import type { Backend, BackendFlags } from "../../backends/backend.js";
import { finishedRun } from "../../backends/find-results.js";
import { readTextFile } from "../files.js";
import { formatCalibration } from "../terminal/format-calibration.js";
import { withBackend } from "../with-backend.js";
import type { PlantedFlags } from "./calibrate-planted.js";

type Calibrations = Record<string, Calibration>;

export function calibrate(
  name: string,
  file: string | undefined,
  flags: BackendFlags & PlantedFlags & { planted?: boolean },
): Promise<void> {
  return withBackend(flags, async (backend, progress) => {
    const run = await finishedRun(backend, name);
    if (flags.planted) return (await import("./calibrate-planted.js")).calibratePlanted(backend, run, progress, flags);
    const calibrations = await (file === undefined
      ? byConsole(backend, run, flags.metric)
      : byFile(backend, run, file, flags.metric));
    const json = { formatVersion: FORMAT_VERSION, runId: run.id, metrics: calibrations };
    const summary = await readSummary(backend.blobs, run);
    console.log(flags.json ? JSON.stringify(json, null, 2) : formatCalibration(summary, calibrations));
  });
}

async function byFile({ blobs }: Backend, run: ReportedRun, file: string, metric?: string): Promise<Calibrations> {
  const { metrics } = run.options;
  const labels = readLabels(await readTextFile(file), metrics, metric ?? metrics[0] ?? "");
  return compare(await readSummary(blobs, run), readResults(blobs, run), labels);
}

async function byConsole(backend: Backend, run: ReportedRun, metric?: string): Promise<Calibrations> {
  const wanted = metric && findMetric(metric, run.options.customisation).name;
  const all = Object.entries(await calibrateByStoredLabels(backend, run));
  const chosen = all.filter(([name]) => !wanted || name === wanted);
  if (chosen.length > 0) return Object.fromEntries(chosen);
  const split = (await disputesIn(backend.catalog, run.id)).filter((each) => !wanted || each.metric === wanted);
  if (split.length > 0) {
    throw new UsageError(
      `People are evenly split on every labelled verdict of the run ${run.name}, so no label counts. The console's Calibration page shows where.`,
    );
  }
  throw new UsageError(
    `The run ${run.name} has no labels${wanted ? ` for ${wanted}` : ""}. Agree or disagree with its verdicts in the console (lossmap serve), name a file of labels, or give --planted.`,
  );
}
