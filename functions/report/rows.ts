import { clusterIdsOf } from "../../shared/core/model/report.js";
import type { Loss } from "../../shared/core/model/result.js";
import { groupBy } from "../../shared/core/util/collections.js";
import { oneLine } from "../../shared/core/util/text.js";
import { scoreWithout } from "../../shared/diagnose/dismiss.js";
import type { ClassifiedCase, ReportedRow } from "../../shared/engine/files/shards.js";
import type { AnyMetric } from "../../shared/evaluate/metrics/registry.js";

/** `mainMetricOf` gives a cluster's. */
export function rowOf(
  { headline, result }: ClassifiedCase,
  metrics: AnyMetric[],
  mainMetricOf: (clusterId: string) => string | undefined,
): Omit<ReportedRow, "dismissed" | "lineBytes"> {
  const scores = Object.entries(result.scores).map(([name, { status, score, passed, code, cut }]) => [
    name,
    { status, score, passed, code, cut },
  ]);
  const { diagnosis, losses } = result;
  const clusterIds = clusterIdsOf(result);
  const lossesOf = groupBy(losses, ({ clusterId }) => clusterId);
  const hits = clusterIds.map((id, index): ReportedRow["hits"][number] => {
    const own: Loss[] = lossesOf.get(id) ?? [];
    const name = mainMetricOf(id) ?? own[0]?.metric ?? "";
    const [score, metric] = [result.scores[name], metrics.find((each) => each.name === name)];
    const inMetric = own.filter((loss) => loss.metric === name);
    return {
      id,
      losses: own.length,
      metrics: [...new Set(own.map((loss) => loss.metric))],
      patterns: [...groupBy(own, ({ mistake }) => mistake).values()].map(([{ taxonomy, pattern }]) => [
        taxonomy,
        pattern,
      ]),
      critical: own.some(({ critical }) => critical),
      root: diagnosis ? diagnosis.clusterId === id : index === 0,
      wouldPass: Boolean(
        score?.passed === false && metric && inMetric.length > 0 && scoreWithout(score, metric, inMetric).passed,
      ),
    };
  });
  return {
    ...headline,
    scores: Object.fromEntries(scores),
    diagnosis: diagnosis && {
      summary: oneLine(diagnosis.summary, 300),
      blame: diagnosis.blame,
      clusterId: diagnosis.clusterId,
    },
    clusterIds,
    metricsWithLosses: [...new Set(losses.map(({ metric }) => metric))],
    hits,
  };
}
