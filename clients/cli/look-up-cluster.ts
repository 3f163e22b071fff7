import type { Cluster } from "../../shared/core/model/cluster.js";
import type { KnownCluster } from "../../shared/core/model/known-cluster.js";
import type { Run } from "../../shared/core/model/run.js";
import type { Summary } from "../../shared/core/model/summary.js";
import type { Trial } from "../../shared/core/model/trial.js";
import { UsageError } from "../../shared/core/util/errors.js";
import { getKnownClusters, withTriage } from "../../shared/diagnose/history/known.js";
import { lastRunOf } from "../../shared/diagnose/history/sightings.js";
import { findCluster } from "../../shared/diagnose/history/triage.js";
import { readClusters } from "../../shared/engine/files/result-files.js";
import { readSummary } from "../../shared/engine/files/summary.js";
import { findRun } from "../../shared/engine/runs/find-run.js";
import { readTrial } from "../../shared/experiments/try/stored.js";
import type { Backend } from "../backends/backend.js";

export interface FoundCluster {
  cluster: Cluster;
  summary: Summary;
  trial: Trial | null;
}

/** A cluster as a run found it, by default the last that did, and as it is remembered. Either may be missing. */
export async function lookUpCluster(
  backend: Backend,
  id: string,
  runName: string | undefined,
): Promise<{ found?: FoundCluster; known?: KnownCluster }> {
  const wanted = id.trim().toLowerCase();
  const [known] = await getKnownClusters(backend.catalog, [wanted]);
  const run = runName === undefined ? await runToShow(backend, known) : await findRun(backend.state, runName);
  const all = run ? await readClusters(backend.blobs, run) : [];
  const own = [wanted, known?.id].flatMap((each) => all.filter((cluster) => cluster.id === each));
  const [cluster] = await withTriage(backend.catalog, own);
  if (!cluster && runName !== undefined) throw new UsageError(`The run ${run?.name} has no cluster "${wanted}".`);
  if (!run || !cluster) return { known: await findCluster(backend.catalog, wanted) };
  const trial = await readTrial(backend.blobs, run, cluster.id);
  // Gathered one-offs are in their run alone, and so are not known.
  return { known, found: { cluster, trial, summary: await readSummary(backend.blobs, run) } };
}

/** For a cluster that is not remembered, the newest run is the one whose output the id was read from. */
async function runToShow({ state }: Backend, known: KnownCluster | undefined): Promise<Run | undefined> {
  if (!known) return (await state.listRuns({ limit: 1 }))[0];
  return state.getRun(lastRunOf(known) ?? "");
}
