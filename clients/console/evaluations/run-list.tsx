import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../../../functions/api/runs/view.js";
import { failedCasesOf, failuresMayBeMore } from "../../../shared/core/wording/causes.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import type { Column } from "../../../shared/ui/components/table.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { LinkButton } from "../components/button.js";
import { PagedTable, RowLink } from "../components/data-table.js";
import { EmptyState } from "../components/empty-state.js";
import { Loaded } from "../components/loaded.js";
import { TimeAgo } from "../components/time.js";
import { useAddress } from "../shell/address.js";
import { ForOperators } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { Page } from "../shell/page.js";
import { RunStateBadge } from "./run-state.js";

const [WHILE_BUSY, WHILE_IDLE] = [3000, 15_000];

const COLUMNS: Column<RunView>[] = [
  {
    title: "Evaluation",
    kind: "main",
    cell: ({ id, name, scope, metrics, judge, importedVerdicts }) => (
      <>
        <RowLink href={links.run(id)}>{name}</RowLink>
        <p class="meta">
          <span>{scope === "session" ? "Sessions" : "Traces"}</span>
          <span>{countOf(metrics.length, "metric")}</span>
          <span>{importedVerdicts ? "Imported verdicts" : (judge ?? "Checks only")}</span>
        </p>
      </>
    ),
  },
  { title: "State", cell: (run) => <RunStateBadge run={run} /> },
  { title: "Cases", kind: "number", cell: ({ summary }) => (summary ? formatCount(summary.cases) : "–") },
  { title: "Failed cases", kind: "number", cell: (run) => <FailedCases run={run} /> },
  { title: "Clusters", kind: "number", cell: ({ summary }) => (summary ? formatCount(summary.clusters) : "–") },
  { title: "Started", cell: ({ createdAt }) => <TimeAgo time={createdAt} /> },
];

export function RunList(): JSX.Element {
  const { cursor } = useAddress().query;
  const [ticked, setTicked] = useState<RunView[]>([]);
  const runs = useGet(
    api.runs,
    { query: { cursor } },
    {
      keep: true,
      refresh: ({ items }) => (items.some(({ progress }) => progress) ? WHILE_BUSY : WHILE_IDLE),
    },
  );
  const [base, next] = ticked.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const tick: Column<RunView> = {
    title: "Compare",
    kind: "control",
    cell: (run) =>
      run.summary && (
        <input
          type="checkbox"
          aria-label={`Compare ${run.name}`}
          checked={ticked.some(({ id }) => id === run.id)}
          onChange={({ currentTarget: { checked } }) =>
            setTicked(checked ? [...ticked.slice(-1), run] : ticked.filter(({ id }) => id !== run.id))
          }
        />
      ),
  };
  const start = (
    <ForOperators>
      <LinkButton kind="primary" icon="plus" href={links.newEvaluation()}>
        New evaluation
      </LinkButton>
    </ForOperators>
  );
  const actions = runs.data?.items[0] && (
    <>
      <LinkButton icon="compare" href={links.compare({ base: base?.id, new: next?.id })}>
        {next ? "Compare these two" : "Compare"}
      </LinkButton>
      {start}
    </>
  );
  return (
    <Page
      title="Evaluations"
      note="Each one scores a choice of sessions or traces, and groups the failures by cause."
      actions={actions}
    >
      <Loaded query={runs}>
        {(page) =>
          page.items.length === 0 && !cursor ? (
            <EmptyState icon="evaluation" title="No evaluations yet">
              <p>An operator starts one here, from stored traces. Those that are made at a terminal are listed too.</p>
              {start}
            </EmptyState>
          ) : (
            <div class="card">
              <PagedTable label="Evaluations" columns={[tick, ...COLUMNS]} page={page} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function FailedCases({ run: { summary } }: { run: RunView }): JSX.Element {
  const failed = summary ? failedCasesOf(summary) : 0;
  if (!summary || (failed === 0 && Object.values(summary.metrics).every(({ scored }) => scored === 0))) return <>–</>;
  if (failed === 0) return <span class="muted">None found</span>;
  return (
    <span class="text-bad">
      {failuresMayBeMore(summary) && "at least "}
      {formatCount(failed)}
    </span>
  );
}
