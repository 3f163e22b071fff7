import { type ResultFile, resultKey } from "../../../shared/core/storage/layout.js";
import { withTriage } from "../../../shared/diagnose/history/known.js";
import { linesOf, type ReportedRun, readClusters } from "../../../shared/engine/files/result-files.js";
import { readSummary, summaryJson } from "../../../shared/engine/files/summary.js";
import type { Platform } from "../../../shared/engine/platform.js";
import { dataElement, indexIn } from "../../../shared/ui/render-report.js";
import { INDEX_ELEMENT } from "../../../shared/ui/report/embedded.js";
import { clustersFile } from "../../report/clusters-file.js";

/** A result file, with the names, statuses and tickets that its clusters have today. What is stored stays as it is. */
export async function* contentOf(
  { blobs, catalog }: Platform,
  run: ReportedRun,
  file: ResultFile,
): AsyncGenerator<string | Buffer> {
  if (file === "summary.json") yield summaryJson(await readSummary(blobs, run));
  else if (file === "clusters.json") yield* clustersFile(await withTriage(catalog, await readClusters(blobs, run)));
  else if (file !== "report.html") yield* blobs.stream(resultKey(run.id, run.reported, file));
  else {
    for await (const line of linesOf(blobs, run, file)) {
      const index = indexIn(line);
      yield `${index ? dataElement(INDEX_ELEMENT, { ...index, clusters: await withTriage(catalog, index.clusters) }) : line}\n`;
    }
  }
}
