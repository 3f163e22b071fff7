import { z } from "zod";
import type { Cluster } from "../../shared/core/model/cluster.js";
import type { KnownCluster } from "../../shared/core/model/known-cluster.js";
import type { Summary } from "../../shared/core/model/summary.js";
import { readDocument } from "../../shared/core/storage/documents.js";
import { readAhead } from "../../shared/core/util/streams.js";
import { draftSchema } from "../../shared/diagnose/draft.js";
import { FEWEST_CASES } from "../../shared/diagnose/facets/concentration.js";
import { openLanguages } from "../../shared/diagnose/facets/language.js";
import { groundsOfFailure } from "../../shared/diagnose/known-failures.js";
import { IndexWriter } from "../../shared/engine/files/case-index.js";
import { reportedRowSchema } from "../../shared/engine/files/shards.js";
import type { TaskContext } from "../../shared/engine/tasks/handler.js";
import type { ReportedShard, SETTLE_CLUSTERS } from "../../shared/engine/tasks/task-kinds.js";
import { BreakdownTally } from "./breakdowns.js";
import { recordHistory } from "./cluster-history.js";
import { ClusterTally } from "./cluster-tally.js";
import { Selection } from "./selection.js";
import { Tally } from "./tally.js";

const rowsSchema = z.array(reportedRowSchema);

export type Totals = ReturnType<Tally["totals"]> &
  Pick<Summary, "clusters" | "agentCount" | "dismissed" | "unmatched" | "breakdowns">;

/** The one pass over a run's rows, which also indexes them. The clusters come in order of rank. */
export async function countRows(
  context: TaskContext,
  shards: ReportedShard[],
  { drafts: draftsKey, groupingError }: z.infer<typeof SETTLE_CLUSTERS.output>,
): Promise<{ totals: Totals; clusters: Cluster[]; known: KnownCluster[]; selection: Selection }> {
  const { blobs } = context.platform;
  const { options } = context.run;
  const drafts = await readDocument(blobs, draftsKey, z.array(draftSchema));
  const [tally, clusterTally, selection] = [new Tally(options), new ClusterTally(drafts), new Selection(drafts)];
  const breakdowns = options.by?.map((key) => new BreakdownTally(key, options));
  const needsLanguages =
    options.by?.includes("language") || drafts.some(({ examples }) => examples.length >= FEWEST_CASES);
  const addLanguage = needsLanguages ? await openLanguages() : undefined;

  const unmatched = new Set(groundsOfFailure(options));
  const index = new IndexWriter(blobs, context.run);
  let shard = 0;
  for await (const rows of readAhead(shards, (part) => readDocument(blobs, part.rows, rowsSchema))) {
    for (const [line, row] of rows.entries()) {
      if (addLanguage) row.facets = addLanguage(row.facets, row.preview);
      for (const name of row.known ?? []) unmatched.delete(name);
      tally.add(row);
      clusterTally.add(row);
      for (const breakdown of breakdowns ?? []) breakdown.add(row, row.facets);
      selection.add(row, { shard, line });
    }
    await index.add(rows);
    shard++;
  }
  await index.end();

  const totals = tally.totals();
  const counted = clusterTally.clusters(totals.metrics, tally.casesPerSession());
  const dismissed = clusterTally.dismissed();
  return {
    totals: {
      ...totals,
      clusters: counted.length,
      agentCount: clusterTally.agentCount(),
      dismissed: dismissed.length > 0 ? dismissed : undefined,
      unmatched: unmatched.size > 0 ? [...unmatched] : undefined,
      breakdowns: breakdowns?.map((each) => each.breakdown()),
    },
    ...(await recordHistory(
      context,
      clusterTally,
      totals.metrics,
      counted,
      options.judge && !groupingError ? "judge" : "code",
    )),
    selection,
  };
}
