import type { JSX } from "preact";
import type { ClusterPast } from "../../core/model/known-cluster.js";
import { NO_HISTORY } from "../../core/wording/clusters.js";
import { formatCount } from "../../core/wording/figures.js";
import { Bar } from "../components/bars.js";
import { Empty, Panel } from "../components/panel.js";
import { type Column, Table } from "../components/table.js";
import { formatTime } from "../format-time.js";

const SHOWN = 12;

export function ClusterHistory({ past: { firstSeen, lastSeen, history } }: { past: ClusterPast }): JSX.Element {
  const shown = history.slice(-SHOWN).reverse();
  const most = Math.max(...shown.map(({ caseCount, of }) => caseCount / of)) || 1;
  const columns: Column<ClusterPast["history"][number]>[] = [
    { title: "Run", kind: "main", cell: ({ runName }) => <bdi>{runName}</bdi> },
    { title: "Latest case", cell: ({ time }) => formatTime(time) },
    { title: "Version", cell: ({ versions }) => <bdi>{versions.join(", ")}</bdi> },
    {
      title: "Found in",
      cell: ({ caseCount, of }) => (
        <span class="cluster-size">
          <span>
            {formatCount(caseCount)} of {formatCount(of)}
          </span>
          <Bar share={caseCount / of / most} />
        </span>
      ),
    },
  ];
  return (
    <Panel title="History" note={`First seen ${formatTime(firstSeen)}, last seen ${formatTime(lastSeen)}`}>
      {shown.length > 0 ? <Table columns={columns} rows={shown} /> : <Empty>{NO_HISTORY}</Empty>}
    </Panel>
  );
}
