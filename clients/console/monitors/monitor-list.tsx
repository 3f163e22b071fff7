import type { ComponentChildren, JSX } from "preact";
import type { Scope } from "../../../shared/core/model/case.js";
import type { CycleCounts, Monitor } from "../../../shared/core/model/monitor.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import type { Column } from "../../../shared/ui/components/table.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { useRefresh } from "../api/refresh.js";
import { LinkButton } from "../components/button.js";
import { PagedTable, RowLink } from "../components/data-table.js";
import { EmptyState } from "../components/empty-state.js";
import { Loaded } from "../components/loaded.js";
import { TimeAgo } from "../components/time.js";
import { useAddress } from "../shell/address.js";
import { ForOperators } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { Page } from "../shell/page.js";
import { Errored } from "./cycle-table.js";
import { MonitorStatus } from "./status.js";
import { describeSample, describeSource, totalsOf } from "./wording.js";

function totalsCell(figure: (totals: CycleCounts, scope: Scope) => ComponentChildren): Column<Monitor>["cell"] {
  return (monitor) => totalsOf(monitor).map(([scope, totals]) => <p key={scope}>{figure(totals, scope)}</p>);
}

const COLUMNS: Column<Monitor>[] = [
  {
    title: "Monitor",
    kind: "main",
    cell: (monitor) => (
      <>
        <RowLink href={links.monitor(monitor.id)}>{monitor.name}</RowLink>
        <p class="meta">
          <bdi>{monitor.agent}</bdi>
          <span>{describeSample(monitor)}</span>
          <span>{describeSource(monitor)}</span>
        </p>
      </>
    ),
  },
  { title: "State", cell: (monitor) => <MonitorStatus monitor={monitor} /> },
  { title: "Seen", kind: "number", cell: totalsCell(({ seen }, scope) => countOf(seen, scope)) },
  { title: "Judged", kind: "number", cell: totalsCell(({ judged }) => formatCount(judged)) },
  { title: "Errored", kind: "number", cell: totalsCell(({ errored }) => <Errored count={errored} />) },
  {
    title: "Last cycle",
    cell: ({ lastCycle }) => (lastCycle ? <TimeAgo time={lastCycle.startedAt} /> : <span class="muted">None yet</span>),
  },
];

export function MonitorList(): JSX.Element {
  const { cursor } = useAddress().query;
  const monitors = useGet(api.monitors, { query: { cursor } }, { keep: true, refresh: useRefresh() });
  const start = (
    <ForOperators>
      <LinkButton kind="primary" icon="plus" href={links.newMonitor()}>
        New monitor
      </LinkButton>
    </ForOperators>
  );
  return (
    <Page
      title="Monitors"
      note="Each one scores an agent's sessions as they finish, and raises an alert when a score falls."
      actions={monitors.data?.items[0] && start}
    >
      <Loaded query={monitors}>
        {(page) =>
          page.items.length === 0 && !cursor ? (
            <EmptyState icon="monitor" title="No monitors yet">
              <p>Without one, new sessions get no score until someone evaluates them. An operator starts one here.</p>
              {start}
            </EmptyState>
          ) : (
            <div class="card">
              <PagedTable label="Monitors" columns={COLUMNS} page={page} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
