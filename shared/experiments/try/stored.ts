import { KNOWN_CLUSTERS } from "../../core/catalog/clusters.js";
import type { Run } from "../../core/model/run.js";
import { type Trial, trialSchema } from "../../core/model/trial.js";
import type { Blobs, Catalog } from "../../core/ports.js";
import { unlessGone } from "../../core/storage/gone.js";
import { trialsFolder } from "../../core/storage/layout.js";
import { getKnownClusters } from "../../diagnose/history/known.js";

/** A resumed run may suggest another edit, so a trial belongs to one generation's results. */
function keyOf({ id, reported }: Run, clusterId: string): string {
  return `${trialsFolder(id)}${reported}/${clusterId}.json`;
}

/** The latest trial of one of the run's clusters. */
export async function readTrial(blobs: Blobs, run: Run, clusterId: string): Promise<Trial | null> {
  const stored = /^\w+$/.test(clusterId) && (await unlessGone(blobs.read(keyOf(run, clusterId))));
  return stored ? trialSchema.parse(JSON.parse(String(stored))) : null;
}

/** Its figures also go to the remembered cluster, which outlasts the run. */
export async function storeTrial(
  { blobs, catalog }: { blobs: Blobs; catalog: Catalog },
  run: Run,
  trial: Trial,
): Promise<void> {
  const { clusterId, runId, time, verdict, edit, before, after } = trial;
  await blobs.replace(keyOf(run, clusterId), JSON.stringify(trial));
  const [known] = await getKnownClusters(catalog, [clusterId]);
  if (!known) return;
  await catalog.update(
    KNOWN_CLUSTERS,
    known.id,
    (row) => row && { ...row, trial: { runId, time, verdict, edit, before, after } },
  );
}
