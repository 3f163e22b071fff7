import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CausesPage as Causes } from "../../../functions/api/agents/causes.js";
import type { CaseKind, CauseView } from "../../../shared/core/model/causes.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import { Empty } from "../../../shared/ui/components/panel.js";
import { Options, optionsOf } from "../../../shared/ui/components/select.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { LinkButton } from "../components/button.js";
import { CursorPager } from "../components/cursor-pager.js";
import { EmptyState } from "../components/empty-state.js";
import { Loaded } from "../components/loaded.js";
import { PeriodPicker } from "../components/period-picker.js";
import { Segmented, Tabs } from "../components/tabs.js";
import { type Triage, TriageButtons, TriageDialog } from "../evaluations/cluster-triage.js";
import { narrow, useAddress } from "../shell/address.js";
import { useIsOperator } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { Page, Pending } from "../shell/page.js";
import { CauseTable } from "./cause-table.js";
import { describeFailed, NOUNS } from "./counts.js";
import { whilePending } from "./reading.js";

const MOST_AGENTS = 200;

const VIEWS: { value: CauseView | undefined; label: string; empty: string }[] = [
  { value: undefined, label: "Counted", empty: "No cause was found in this period." },
  { value: "to_do", label: "To do", empty: "No cause is open, being investigated or back." },
  { value: "rated", label: "Badly rated only", empty: "No cause shows only in badly rated sessions." },
  { value: "not_a_failure", label: "Not a failure", empty: "Nothing is marked as not a failure." },
  { value: "merged", label: "Merged", empty: "No cluster is merged into another." },
];

/** With no agent in the address, it is the one last seen. */
export function CausesSection(): JSX.Element {
  const [, named] = useAddress().path;
  const agents = useGet(api.agents, { query: { limit: MOST_AGENTS } });
  const names = agents.data?.items.toSorted((a, b) => b.lastTime.localeCompare(a.lastTime)).map(({ name }) => name);
  const [first, setFirst] = useState<string>();
  // It stays when another agent is seen later.
  if (first === undefined && names?.[0] !== undefined) setFirst(names[0]);
  const agent = named ?? first;
  if (agent !== undefined) return <CausesPage agent={agent} agents={names ?? []} />;
  return (
    <Pending title="Causes" query={agents}>
      {() => (
        <Page title="Causes">
          <EmptyState icon="search" title="No agent yet">
            <p>An agent's causes of failure appear here once its sessions have been evaluated.</p>
            <LinkButton href={links.agents()}>Get the first traces in</LinkButton>
          </EmptyState>
        </Page>
      )}
    </Pending>
  );
}

function CausesPage({ agent, agents }: { agent: string; agents: string[] }): JSX.Element {
  const { since, cursor, ...given } = useAddress().query;
  const view = VIEWS.find(({ value }) => value === given.view)?.value;
  const kind = (Object.keys(NOUNS) as CaseKind[]).find((each) => each === given.kind);
  const causes = useGet(
    api.causes,
    { query: { agent, since, kind, view, cursor } },
    { keep: true, refresh: whilePending },
  );
  // Not a row's own, since someone else's change can take the row off the list while it is open.
  const [triage, setTriage] = useState<Triage>();
  const actions = (
    <>
      {agents.length > 1 && (
        <select
          aria-label="Agent"
          value={agent}
          onChange={(event) => location.assign(links.causes(event.currentTarget.value, { since }))}
        >
          <Options options={optionsOf([agent, ...agents].sort())} />
        </select>
      )}
      <LinkButton icon="agent" href={links.agent(agent, { since })}>
        Dashboard
      </LinkButton>
    </>
  );
  return (
    <Page
      title={`Causes of ${agent}`}
      note="Whatever evaluation found them, ranked by the failures that they explain."
      actions={actions}
    >
      <div class="filters">
        <PeriodPicker />
        {causes.data && <KindPicker causes={causes.data} />}
      </div>
      <Loaded query={causes}>
        {(data) => <CauseList agent={agent} causes={data} view={view} onTriage={setTriage} />}
      </Loaded>
      {triage && (
        <TriageDialog
          {...triage}
          among={{ agent, since, kind: causes.data?.totals.kind }}
          onClose={() => setTriage(undefined)}
        />
      )}
    </Page>
  );
}

function KindPicker({ causes: { evaluated, totals } }: { causes: Causes }): JSX.Element | null {
  const kinds = [...new Set([...evaluated.map(({ kind }) => kind), totals.kind])];
  if (kinds.length < 2) return null;
  return (
    <Segmented
      label="Count in"
      options={kinds.map((value) => ({
        value,
        label: `${NOUNS[value].replace(/./, (first) => first.toUpperCase())}s`,
      }))}
      value={totals.kind}
      onChange={(kind) => narrow({ kind })}
    />
  );
}

interface ListProps {
  agent: string;
  causes: Causes;
  view: CauseView | undefined;
  onTriage(triage: Triage): void;
}

function CauseList({ agent, causes, view, onTriage }: ListProps): JSX.Element {
  const { items, totals, views, pendingRuns } = causes;
  const isOperator = useIsOperator();
  const noun = NOUNS[totals.kind];
  return (
    <>
      <p role="status">
        {describeFailed(totals)}
        {pendingRuns > 0 && " Newer scores are being added."}
      </p>
      <Tabs
        label="Show"
        options={VIEWS.filter(({ value }) => value !== "rated" || value === view || views.rated > 0).map(
          ({ value, label }) => ({
            value,
            label: `${label} (${formatCount(views[value ?? "counted"])})`,
          }),
        )}
        value={view}
        onChange={(view) => narrow({ view })}
      />
      <div class="card panel">
        <CursorPager page={causes}>
          {items.length === 0 ? (
            <Empty>{VIEWS.find(({ value }) => value === view)?.empty}</Empty>
          ) : (
            <CauseTable
              label="Causes"
              agent={agent}
              causes={items}
              totals={totals}
              actions={
                isOperator
                  ? ({ id, mergedInto }) => (
                      <div class="actions">
                        <TriageButtons id={id} isMerged={mergedInto !== null} kind="quiet" onTriage={onTriage} />
                      </div>
                    )
                  : undefined
              }
            />
          )}
        </CursorPager>
      </div>
      <p class="muted small">
        A {noun} counts once and has one diagnosis: a judge's if there is one, and of those the newest. A trend holds
        the later half of the days against the earlier, among {noun}s that were picked and scored alike, and is named
        only if chance would hardly explain it.
        {totals.unlisted > 0 &&
          ` The evaluations' reports have ${countOf(totals.unlisted, "more cluster")}, of one-offs or too small for this list.`}
        {views.rated > 0 &&
          " Badly rated sessions are no fair sample, so a cause that only they show has no rank, share or trend."}
      </p>
    </>
  );
}
