import type { JSX } from "preact";
import type { CaseRow } from "../../core/model/report.js";
import { AT_FAULT } from "../../core/wording/causes.js";
import type { ClusterInfo } from "../clusters/grouping.js";
import { Badge, OutcomeBadge } from "../components/badge.js";
import { Link } from "../components/link.js";
import { Sentence } from "../components/sentence.js";
import { type Column, Table } from "../components/table.js";
import type { Metric } from "../metric.js";
import { caseOutcome } from "../outcome.js";
import { chosenMetrics } from "./filter.js";
import { ScoreLabel } from "./score-label.js";

interface Props {
  rows: CaseRow[];
  metrics: Metric[];
  /** The only metric to have a column. A case's outcome still counts them all. */
  shownMetric?: string;
  clusters: ReadonlyMap<string, ClusterInfo>;
  /** The cluster at whose loss a case opens. */
  cluster?: string;
}

export function CaseTable({ rows, metrics, shownMetric, clusters, cluster }: Props): JSX.Element {
  const columns: Column<CaseRow>[] = [
    {
      title: "Case",
      kind: "main",
      cell: ({ id, agent, agentVersion, preview, diagnosis, clusterIds, deleted }) => (
        <>
          <Link to={{ view: "case", id, cluster }} class="case-link">
            <bdi class="mono">{id}</bdi>
          </Link>
          <span class="muted small">
            {" "}
            <bdi>{agent}</bdi> <bdi>{agentVersion}</bdi>
          </span>
          <p class="one-line" dir="auto">
            {deleted ? <span class="muted">This conversation was deleted.</span> : preview}
          </p>
          {diagnosis?.summary ? (
            <Why diagnosis={diagnosis} cluster={cluster} />
          ) : (
            <Mistakes ids={clusterIds} clusters={clusters} />
          )}
        </>
      ),
    },
    {
      title: "Outcome",
      kind: "text",
      cell: (row) => (row.deleted ? <Badge>Deleted</Badge> : <OutcomeBadge outcome={caseOutcome(row, metrics)} />),
    },
    ...chosenMetrics(metrics, shownMetric).map((metric) => ({
      title: metric.title,
      cell: ({ scores }: CaseRow) => <ScoreLabel score={scores[metric.name]} metric={metric} />,
    })),
  ];
  return <Table class="case-table" columns={columns} rows={rows} keyOf={({ id }) => id} />;
}

function Why({ diagnosis, cluster }: { diagnosis: NonNullable<CaseRow["diagnosis"]>; cluster?: string }): JSX.Element {
  const { summary, blame, clusterId } = diagnosis;
  return (
    <p class="why small">
      <span class="text-bad">
        {cluster && cluster !== clusterId ? "Failed for another reason" : "Why it failed"}
        {blame !== "unknown" && ` (${AT_FAULT[blame]})`}:
      </span>{" "}
      <bdi>
        <Sentence text={summary} />
      </bdi>
    </p>
  );
}

function Mistakes({ ids, clusters }: { ids: string[]; clusters: Props["clusters"] }): JSX.Element | null {
  const first = clusters.get(ids[0] ?? "");
  if (!first) return null;
  return (
    <p class="one-line muted small">
      ↳{" "}
      <bdi>
        <Sentence text={first.title} />
      </bdi>
      {ids.length > 1 && ` +${ids.length - 1}`}
    </p>
  );
}
