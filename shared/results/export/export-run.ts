import type { Cluster } from "../../core/model/cluster.js";
import type { Run } from "../../core/model/run.js";
import { UsageError } from "../../core/util/errors.js";
import { withTriage } from "../../diagnose/history/known.js";
import { eachEvaluated } from "../../engine/files/each-evaluated.js";
import { hasResults, readClusters } from "../../engine/files/result-files.js";
import { csv } from "./csv.js";
import { events } from "./events.js";
import type { Exporter, Ports } from "./exporter.js";
import type { ExportFormat } from "./formats.js";
import { googleClusters } from "./google/clusters.js";
import { googleResult } from "./google/result.js";
import { adkEvalSet } from "./sets/adk.js";
import { chatFile } from "./sets/chat.js";
import { googleDataset } from "./sets/google.js";
import { scenarioFile } from "./sets/scenarios.js";

const EXPORTERS: Record<ExportFormat, Exporter> = {
  scenarios: scenarioFile,
  adk: adkEvalSet,
  "google-dataset": googleDataset,
  chat: chatFile,
  csv,
  "google-result": googleResult,
  "google-clusters": googleClusters,
  otlp: events,
};

export interface Export {
  /** In ASCII, and safe in a header. */
  fileName: string;
  mediaType: string;
  content: AsyncIterable<string>;
}

/** The cases of the given clusters, or else all. Whatever is wrong with the request is thrown before any content. */
export async function exportRun(
  ports: Ports,
  run: Run,
  { format, clusterIds = [] }: { format: ExportFormat; clusterIds?: string[] },
): Promise<Export> {
  if (!hasResults(run))
    throw new UsageError(`The run ${run.name} has no results to export. Its state is ${run.state}.`);
  const all = await withTriage(ports.catalog, await readClusters(ports.blobs, run));
  const chosen = [...new Set(clusterIds.map((id) => findCluster(run, all, id)))];
  const caseIds = new Set(chosen.flatMap((cluster) => cluster.caseIds));
  const isWhole = chosen.length === 0;
  const name = [run.name.slice(0, 60), ...chosen.slice(0, 3).map(({ id }) => id)].join("_").replace(/\W+/g, "_");
  const { suffix, mediaType, write } = EXPORTERS[format];
  const content = write({
    ports,
    run,
    name,
    isWhole,
    clusters: isWhole ? all : chosen,
    cases: () => eachEvaluated(ports.blobs, run, { ids: isWhole ? undefined : caseIds }),
  });
  return { fileName: `${name}${suffix}`, mediaType, content };
}

function findCluster(run: Run, clusters: Cluster[], given: string): Cluster {
  const found = clusters.find(({ id }) => id === given.trim().toLowerCase());
  if (found) return found;
  throw new UsageError(`The run ${run.name} has no cluster "${given}".`);
}
