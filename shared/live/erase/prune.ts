import { LABELS } from "../../core/catalog/labels.js";
import type { Run } from "../../core/model/run.js";
import { forgetRunInHistory } from "../../diagnose/history/remember.js";
import { answersUsedBy } from "../../engine/files/answer-keys.js";
import type { Platform } from "../../engine/platform.js";
import { cancelRun } from "../../engine/runs/cancel-run.js";
import { allRuns } from "../../engine/runs/find-run.js";
import { discardSimulation, isBeingPlayed, unfinishedSimulations } from "../../experiments/simulate/stored.js";
import { pruneRatings } from "../store/ratings/erase.js";
import { discardRun } from "./delete-run.js";
import { type EraseOptions, isBusy } from "./is-busy.js";

type Listed = Pick<Run, "id" | "name" | "createdAt">;

export interface Pruned {
  deleted: Listed[];
  /** Old enough, and yet kept. */
  kept: (Listed & { why: "labelled" | "running" })[];
}

/** Deletes the runs that began before that time. Their scores stay in the dashboards. */
export async function prune(
  platform: Platform,
  before: string,
  options: EraseOptions & { labelled?: boolean },
): Promise<Pruned> {
  const { state, catalog } = platform;
  const runs = await allRuns(state);
  const [doomed, kept]: [Set<Run>, Pruned["kept"]] = [new Set(), []];
  for (const run of runs.filter(({ createdAt }) => createdAt < before)) {
    const isLabelled =
      !options.labelled && (await catalog.count(LABELS, { where: { runId: run.id }, order: "at" })) > 0;
    if (await isBusy(platform, run, options)) kept.push({ ...listed(run), why: "running" });
    else if (isLabelled) kept.push({ ...listed(run), why: "labelled" });
    else doomed.add(run);
  }
  const pruned = { deleted: [...doomed].map(listed), kept };
  if (options.dryRun) return pruned;
  for (const each of await unfinishedSimulations(platform)) {
    if (each.head.createdAt < before && !isBeingPlayed(platform, each.head)) await discardSimulation(platform, each);
  }
  if (doomed.size > 0) await discardRuns(platform, runs, doomed);
  if ((await pruneRatings(catalog, before)) + doomed.size > 0) await catalog.purge({ rebuild: true });
  return pruned;
}

async function discardRuns(platform: Platform, runs: Run[], doomed: Set<Run>): Promise<void> {
  const { state, catalog, answers } = platform;
  // A later run over the same cases has the old run's answers for its verdicts.
  const spared = await answersUsedBy(
    platform,
    runs.filter((each) => !doomed.has(each)),
  );
  // Only a task that was killed leaves answers that no receipt lists.
  const unfinished = [...doomed].flatMap(({ id, state }) => (state === "succeeded" ? [] : id));
  if (unfinished.length > 0) await answers.delete((await answers.paidBy(unfinished)).filter((key) => !spared.has(key)));
  for (const run of doomed) {
    await forgetRunInHistory(catalog, run.id);
    await discardRun(platform, await cancelRun(state, run), spared);
  }
}

function listed({ id, name, createdAt }: Run): Listed {
  return { id, name, createdAt };
}
