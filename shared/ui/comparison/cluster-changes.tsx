import type { JSX } from "preact";
import type { ClusterChange, Comparison } from "../../core/model/comparison.js";
import { clusterSize, leadingClusters, titlesOf } from "../../core/wording/comparison.js";
import { Empty, Panel } from "../components/panel.js";
import { Sentence } from "../components/sentence.js";
import { type Column, Table } from "../components/table.js";
import { ChangeBadge } from "./change-badge.js";

interface Props {
  comparison: Comparison;
  hrefOf?(runId: string, clusterId: string): string;
}

export function ClusterChanges({ comparison, hrefOf }: Props): JSX.Element {
  const { shown, rest } = leadingClusters(comparison.clusters, 30, 500);
  const titleOf = (cluster: ClusterChange): JSX.Element => {
    const [runId, ...others] = comparison[cluster.new > 0 ? "new" : "base"].runIds;
    const title = <Sentence text={cluster.title} />;
    return hrefOf && runId && others.length === 0 ? <a href={hrefOf(runId, cluster.id)}>{title}</a> : title;
  };
  const columns: Column<ClusterChange>[] = [
    {
      title: "Cluster",
      kind: "main",
      cell: (cluster) => (
        <>
          {titleOf(cluster)}
          <p class="muted small">{titlesOf(comparison, [cluster.metric])}</p>
        </>
      ),
    },
    { title: "Base", kind: "figure", cell: (cluster) => clusterSize(cluster, "base") },
    { title: "New", kind: "figure", cell: (cluster) => clusterSize(cluster, "new") },
    { title: "Change", kind: "text", cell: ({ change }) => <ChangeBadge change={change} /> },
  ];
  return (
    <Panel
      title="Clusters"
      note="Cases in each, and their share of those scored. Changes allow for the number of clusters."
    >
      {shown.length === 0 ? <Empty>No cluster to compare.</Empty> : <Table columns={columns} rows={shown} />}
      {rest && <p class="comparison-rest muted small">{rest}</p>}
    </Panel>
  );
}
