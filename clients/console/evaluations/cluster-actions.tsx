import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ClusterInfo } from "../../../shared/ui/clusters/grouping.js";
import { Badge } from "../../../shared/ui/components/badge.js";
import { Link } from "../../../shared/ui/components/link.js";
import type { Report } from "../../../shared/ui/run/report.js";
import { Button } from "../components/button.js";
import { ForOperators } from "../shell/caller.js";
import { UNNAMED } from "../traces/agent-versions.js";
import type { Known } from "./cluster-edit.js";
import { type Triage, TriageButtons, TriageDialog } from "./cluster-triage.js";
import { ExportDialog } from "./export-dialog.js";
import { TrialDialog } from "./trial.js";

interface Props {
  report: Report;
  cluster: ClusterInfo;
  /** Undefined for gathered one-offs, which are not remembered from run to run. */
  known: Known | undefined;
}

export function ClusterActions({ report, cluster, known }: Props): JSX.Element {
  const [dialog, setDialog] = useState<Triage["act"] | "export" | "try">();
  const close = (): void => setDialog(undefined);
  const { scope, simulation } = report.summary;
  const among = { agent: cluster.agent ?? UNNAMED, kind: simulation ? (`simulated_${scope}` as const) : scope };
  const others = [...report.clusters.values()]
    .filter(({ agent, oneOffs }) => agent === cluster.agent && !oneOffs)
    .map(({ id, title, caseCount, status }) => ({
      id,
      title,
      cases: caseCount,
      dismissed: status === "not_a_failure",
    }));
  const into = known?.mergedInto;
  const merged = <Badge tone="info">Merged into another from the next run on</Badge>;
  return (
    <div class="actions">
      {into && (report.clusters.has(into) ? <Link to={{ view: "cluster", id: into }}>{merged}</Link> : merged)}
      <ForOperators>
        {cluster.suggestion?.proposed && <Button onClick={() => setDialog("try")}>Try the fix…</Button>}
        {known && <TriageButtons id={known.id} isMerged={Boolean(into)} onTriage={({ act }) => setDialog(act)} />}
      </ForOperators>
      <Button icon="download" onClick={() => setDialog("export")}>
        Export…
      </Button>
      {known && dialog && dialog !== "export" && dialog !== "try" && (
        <TriageDialog act={dialog} id={known.id} among={among} others={others} onClose={close} />
      )}
      {dialog === "try" && <TrialDialog run={report.summary.runId} cluster={cluster.id} onClose={close} />}
      {dialog === "export" && <ExportDialog runId={report.summary.runId} cluster={cluster.id} onClose={close} />}
    </div>
  );
}
