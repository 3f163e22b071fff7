import type { JSX } from "preact";
import type { Dashboard } from "../../../shared/core/model/dashboard.js";
import { Empty, Panel } from "../../../shared/ui/components/panel.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { MeasurePicker } from "../charts/measure-picker.js";
import { LinkButton } from "../components/button.js";
import { EmptyState } from "../components/empty-state.js";
import { PeriodPicker } from "../components/period-picker.js";
import { useAddress } from "../shell/address.js";
import { ForOperators } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { Page, Pending } from "../shell/page.js";
import { CauseTable } from "./cause-table.js";
import { describeCases, describeDays, describeFailed } from "./counts.js";
import { MonitorBadge, Uncovered } from "./coverage.js";
import { Legend } from "./legend.js";
import { measureOf, whilePending } from "./reading.js";
import { SeriesPanel } from "./series-panel.js";

const CRUMBS: [string, string][] = [["Agents", links.agents()]];

export function DashboardPage({ name }: { name: string }): JSX.Element {
  const { since } = useAddress().query;
  const dashboard = useGet(
    api.dashboard,
    { query: { agent: name, since } },
    {
      keep: true,
      refresh: whilePending,
    },
  );
  return (
    <Pending title={name} crumbs={CRUMBS} query={dashboard}>
      {(data) => <DashboardView dashboard={data} />}
    </Pending>
  );
}

function DashboardView({ dashboard }: { dashboard: Dashboard }): JSX.Element {
  const { since, measure } = useAddress().query;
  const { agent, cases, evaluated, pendingRuns, series, versions, monitors } = dashboard;
  const days = describeDays(dashboard);
  const undated = describeCases(evaluated.map(({ kind, undated }) => ({ kind, cases: undated })));
  const [base, next] = versions.flatMap(({ version }) => version ?? []).slice(-2);
  const actions = (
    <>
      <LinkButton icon="warning" href={links.causes(agent, { since })}>
        Causes
      </LinkButton>
      <LinkButton icon="trace" href={links.traces({ agent })}>
        Traces
      </LinkButton>
      {next && (
        <LinkButton icon="compare" href={links.compare({ agent, baseVersion: base, newVersion: next, since })}>
          Compare versions
        </LinkButton>
      )}
      <ForOperators>
        <LinkButton kind="primary" icon="plus" href={links.newEvaluation({ agent })}>
          New evaluation
        </LinkButton>
      </ForOperators>
    </>
  );
  const watchers = monitors.length > 0 && (
    <p class="meta">
      {monitors.map(({ id, name }) => (
        <a key={id} href={links.monitor(id)}>
          Monitor: <bdi>{name}</bdi>
        </a>
      ))}
    </p>
  );
  return (
    <Page title={agent} crumbs={CRUMBS} badges={<MonitorBadge monitors={monitors} />} note={watchers} actions={actions}>
      <Uncovered dashboard={dashboard} />
      <div class="filters">
        <PeriodPicker />
        {series.some((each) => measureOf(each) === "passRate") && <MeasurePicker />}
        <p class="muted small" role="status">
          {describeCases(evaluated) || "Nothing"} evaluated{days && `, ${days}`}.
          {undated && ` With no time recorded, and so on no day: ${undated}.`}
          {pendingRuns > 0 && " Newer scores are being added."}
        </p>
      </div>
      {cases === 0 ? (
        <EmptyState icon="evaluation" title={since ? "No scores in this period" : "No scores yet"}>
          <p>Scores appear here once an evaluation or a monitor has looked at this agent's sessions.</p>
        </EmptyState>
      ) : (
        <>
          <div class="series-grid">
            {series.map((each) => (
              <SeriesPanel
                key={each.id}
                dashboard={dashboard}
                series={each}
                measure={measureOf(each, measure === "mean")}
              />
            ))}
          </div>
          <Legend measures={series.map((each) => measureOf(each))} />
          <Panel
            title="Top causes"
            note={describeFailed(dashboard.causeTotals)}
            action={<a href={links.causes(agent, { since })}>All causes</a>}
          >
            {dashboard.clusters.length === 0 ? (
              <Empty>No cause was found.</Empty>
            ) : (
              <CauseTable agent={agent} label="Top causes" causes={dashboard.clusters} totals={dashboard.causeTotals} />
            )}
          </Panel>
        </>
      )}
    </Page>
  );
}
