import type { Cluster } from "../../core/model/cluster.js";
import type { CaseResult, Diagnosis, Loss, Score } from "../../core/model/result.js";

/** What one row or event says of a case. */
export interface Finding {
  metric: string;
  score: Score;
  losses: Loss[];
  diagnosis: Diagnosis | null;
  /** The chosen cluster that it is about. */
  clusterId?: string;
}

/** One for each metric. Of chosen clusters, one for each metric in which each has a loss, with nothing of any other. */
export function findingsOf(result: CaseResult, chosen: Cluster[] | undefined): Finding[] {
  const home = metricOfDiagnosis(result);
  const all = Object.entries(result.scores).map(([metric, score]) => ({
    metric,
    score,
    losses: result.losses.filter((loss) => loss.metric === metric),
    diagnosis: metric === home ? result.diagnosis : null,
  }));
  if (!chosen) return all;
  return chosen.flatMap(({ id: clusterId }) =>
    all
      .map(({ losses, diagnosis, ...finding }) => ({
        ...finding,
        clusterId,
        losses: losses.filter((loss) => loss.clusterId === clusterId),
        diagnosis: diagnosis?.clusterId === clusterId ? diagnosis : null,
      }))
      .filter(({ losses, diagnosis }) => losses.length > 0 || diagnosis),
  );
}

/** A diagnosis stands with one metric, that of its root cause, so that it is counted once. */
function metricOfDiagnosis({ diagnosis, losses, scores }: CaseResult): string | undefined {
  const entries = Object.entries(scores);
  const root = losses.find(({ clusterId }) => clusterId === diagnosis?.clusterId);
  const [fallback] =
    entries.find(([, { passed }]) => passed === false) ??
    entries.find(([, { status }]) => status !== "skipped") ??
    entries[0] ??
    [];
  return root?.metric ?? fallback;
}
