/** A `GenerateLossClustersResponse` of Google's SDK. */
import { textOf } from "../../../core/conversation/text.js";
import type { Cluster } from "../../../core/model/cluster.js";
import { findPattern } from "../../../core/taxonomy/taxonomy.js";
import { groupBy } from "../../../core/util/collections.js";
import { oneLine } from "../../../core/util/text.js";
import { STANDINGS } from "../../../core/wording/clusters.js";
import type { EvaluatedCase } from "../../../engine/files/result-files.js";
import { type Exporter, JSON_TYPE } from "../exporter.js";
import { jsonList, openObject } from "../json-list.js";
import { googleName } from "./names.js";

const MOST_EXAMPLES = 5;

/** Where Google's name for a pattern is not ours. */
const PATTERN_NAMES = new Map([["futile_action", "Futile Action (Under-Punting)"]]);

function exampleOf(cluster: Cluster, { case: subject, result }: EvaluatedCase): object {
  const request = subject.messages.find(({ role, context }) => role === "user" && !context);
  const rubrics = result.losses
    .filter(({ clusterId }) => clusterId === cluster.id)
    .map(({ metric, verdictId, rationale }) => ({
      // The cluster is listed under its main metric, and the others' rubrics can have the same ids.
      id: metric === cluster.metric ? verdictId : `${googleName(metric)}/${verdictId}`,
      text: result.scores[metric]?.verdicts.find(({ id }) => id === verdictId)?.rubric,
      rationale,
    }));
  return {
    evaluation_result: {
      eval_case_id: subject.id,
      scenario_preview: request && oneLine(textOf(request), 150),
      rubric_descriptions: Object.fromEntries(rubrics.map(({ id, text }) => [id, text])),
    },
    failed_rubrics: rubrics.map(({ id, rationale }) => ({
      rubric_id: id,
      classification_rationale: rationale,
    })),
  };
}

export const googleClusters: Exporter = {
  suffix: ".loss-clusters.json",
  mediaType: JSON_TYPE,
  async *write({ run, clusters, cases }): AsyncGenerator<string> {
    const shown = clusters.flatMap((cluster) => {
      const caseIds = new Set([
        ...cluster.examples.map(({ caseId }) => caseId),
        ...cluster.caseIds.slice(0, MOST_EXAMPLES),
      ]);
      return [...caseIds].slice(0, MOST_EXAMPLES).map((caseId) => ({ caseId, cluster }));
    });
    const byCase = groupBy(shown, ({ caseId }) => caseId);
    const examples = new Map(clusters.map((cluster): [Cluster, object[]] => [cluster, []]));
    for await (const each of cases()) {
      for (const { cluster } of byCase.get(each.case.id) ?? []) examples.get(cluster)?.push(exampleOf(cluster, each));
    }
    yield openObject({ analysis_time: run.createdAt }, "results");
    yield* jsonList(
      groupBy(clusters, ({ metric }) => metric),
      ([metric, own]) => ({
        config: { metric: googleName(metric), candidate: run.name },
        analysis_time: run.createdAt,
        clusters: own.map((cluster) => ({
          cluster_id: cluster.id,
          item_count: cluster.caseCount,
          taxonomy_entry: {
            l1_category: cluster.category,
            l2_category:
              PATTERN_NAMES.get(cluster.pattern) ??
              findPattern(cluster.taxonomy, cluster.pattern)?.name ??
              cluster.pattern,
            // The format has no field for a status.
            description: cluster.status === "open" ? cluster.title : `${cluster.title} (${STANDINGS[cluster.status]})`,
          },
          examples: examples.get(cluster),
        })),
      }),
    );
    yield "}\n";
  },
};
