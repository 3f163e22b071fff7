import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../shared/core/util/errors.js";
import { hasResults, type ReportedRun } from "../../shared/engine/files/result-files.js";
import { findRun } from "../../shared/engine/runs/find-run.js";
import { folderResults } from "../../shared/results/compare/folder-results.js";
import { type RunResults, storedResults } from "../../shared/results/compare/run-results.js";
import type { Backend } from "./backend.js";

export async function finishedRun({ state }: Backend, name: string): Promise<ReportedRun> {
  const run = await findRun(state, name);
  if (hasResults(run)) return run;
  throw new UsageError(`The run ${run.name} has no results yet.`);
}

export function isResultsFolder(name: string): boolean {
  return existsSync(join(name, "summary.json"));
}

/** A folder that `--out` wrote, or else a run by its id or name. */
export async function findResults({ state, blobs }: Backend, name: string): Promise<RunResults> {
  if (isResultsFolder(name)) return folderResults(name);
  return findRun(state, name).then(
    (run) => storedResults(blobs, run),
    (error: unknown) => (existsSync(name) ? folderResults(name) : Promise.reject(error)),
  );
}
