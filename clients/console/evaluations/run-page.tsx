import type { JSX } from "preact";
import type { RunView } from "../../../functions/api/runs/view.js";
import { Facts } from "../../../shared/ui/components/facts.js";
import { formatTime } from "../../../shared/ui/format-time.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { useMetricTitle } from "../monitors/titles.js";
import { links } from "../shell/links.js";
import { Page, Pending } from "../shell/page.js";
import { RunActions } from "./run-actions.js";
import { RunReport } from "./run-report.js";
import { NoResults, RunProgress, RunStateBadge, useRun } from "./run-state.js";

const CRUMBS: [string, string][] = [["Evaluations", links.evaluations()]];

export function RunPage({ id }: { id: string }): JSX.Element {
  return (
    <Pending title="Evaluation" crumbs={CRUMBS} query={useRun(id)}>
      {(run) => (run.summary && run.state !== "running" ? <Reported run={run} /> : <Unreported run={run} />)}
    </Pending>
  );
}

function Reported({ run }: { run: RunView }): JSX.Element {
  return (
    <Pending title={run.name} crumbs={CRUMBS} query={useGet(api.runs[":run"].report, { param: { run: run.id } })}>
      {(data) => <RunReport run={run} data={data} />}
    </Pending>
  );
}

/** A run that is under way, or that ended before it had results. */
function Unreported({ run }: { run: RunView }): JSX.Element {
  const { id, name, createdAt, judge, metrics, output, progress } = run;
  const titleOf = useMetricTitle();
  const facts = (
    <Facts
      facts={[
        ["Started", formatTime(createdAt)],
        ["Judge", judge ?? "none"],
        ["Metrics", metrics.map(titleOf).join(", ")],
        ["Output", output],
        ["Run", id],
      ]}
    />
  );
  return (
    <Page
      title={name}
      crumbs={CRUMBS}
      badges={<RunStateBadge run={run} />}
      note={facts}
      actions={<RunActions run={run} />}
    >
      {progress ? (
        <div class="card padded stack">
          <RunProgress progress={progress} />
          <p class="muted small">The report opens here when it is ready. The run goes on if you leave this page.</p>
        </div>
      ) : (
        <NoResults run={run} />
      )}
    </Page>
  );
}
