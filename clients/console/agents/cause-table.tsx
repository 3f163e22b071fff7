import type { ComponentChildren, JSX } from "preact";
import type { AgentCause, CauseTotals } from "../../../shared/core/model/causes.js";
import type { Standing } from "../../../shared/core/model/known-cluster.js";
import { STANDINGS } from "../../../shared/core/wording/clusters.js";
import { countOf, formatCount, formatPercent } from "../../../shared/core/wording/figures.js";
import { changeOf, describeTrial, EDITS } from "../../../shared/core/wording/trial.js";
import { Badge, type Tone } from "../../../shared/ui/components/badge.js";
import { Sentence } from "../../../shared/ui/components/sentence.js";
import type { Column } from "../../../shared/ui/components/table.js";
import { Sparkline } from "../charts/sparkline.js";
import { DataTable } from "../components/data-table.js";
import { VERDICTS } from "../evaluations/trial.js";
import { links } from "../shell/links.js";
import { describeRated, NOUNS } from "./counts.js";

const TRENDS: Record<AgentCause["trend"], { label: string; tone: string }> = {
  rising: { label: "↗ Rising", tone: "score tone-bad" },
  falling: { label: "↘ Falling", tone: "score tone-good" },
  unclear: { label: "No clear trend", tone: "muted" },
};

const TONES: Partial<Record<Standing, Tone>> = { investigating: "info", fixed: "good", gone: "good", returned: "warn" };

interface Props {
  label: string;
  agent: string;
  causes: AgentCause[];
  totals: CauseTotals;
  /** What can be done with a row. */
  actions?(cause: AgentCause): ComponentChildren;
}

export function CauseTable({ label, agent, causes, totals, actions }: Props): JSX.Element {
  const { firstDay, lastDay, kind } = totals;
  const columns: (Column<AgentCause> | false | undefined)[] = [
    { title: "Cause", kind: "main", cell: (cause) => <CauseTitle agent={agent} cause={cause} /> },
    { title: "Failures explained", kind: "number", cell: (cause) => <Explained cause={cause} /> },
    {
      title: "Occurs in",
      kind: "number",
      cell: ({ cases, of, rated }) =>
        cases === 0 ? (
          <span class="muted">{rated > 0 ? describeRated(rated) : "none in this period"}</span>
        ) : (
          <span>
            {formatCount(cases)}{" "}
            <span class="muted">
              of {formatCount(of)}, {formatPercent(cases / of)}
            </span>
          </span>
        ),
    },
    firstDay !== null &&
      lastDay !== null &&
      firstDay !== lastDay && {
        title: "Trend",
        cell: ({ days, trend }) =>
          days.length < 2 ? (
            <span class="muted small">Cannot be told</span>
          ) : (
            <span class="trend">
              <Sparkline
                span={[firstDay, lastDay]}
                points={days.map(({ day, cases, of }) => ({
                  day,
                  value: cases / of,
                  text: `${formatCount(cases)} of ${countOf(of, NOUNS[kind])}`,
                }))}
              />
              <span class={`small ${TRENDS[trend].tone}`}>{TRENDS[trend].label}</span>
            </span>
          ),
      },
    { title: "Status", cell: (cause) => <Status cause={cause} /> },
    { title: "Tested fix", cell: (cause) => <TestedFix cause={cause} /> },
    actions && { title: "Triage", kind: "control", cell: actions },
  ];
  return (
    <div class="causes">
      <DataTable label={label} columns={columns.flatMap((each) => each || [])} rows={causes} keyOf={({ id }) => id} />
    </div>
  );
}

function CauseTitle({ agent, cause }: { agent: string; cause: AgentCause }): JSX.Element {
  const { id, title, runId, parts, mergedInto, rated } = cause;
  const name = (
    <bdi>
      <Sentence text={title} />
    </bdi>
  );
  return (
    <>
      {runId ? <a href={links.run(runId, { view: "cluster", id })}>{name}</a> : name}
      <p class="meta">
        {rated > 0 && <Badge tone="warn">Only in badly rated sessions</Badge>}
        {mergedInto && (
          <span>
            Merged into{" "}
            <bdi>
              <Sentence text={mergedInto.title} />
            </bdi>
            {mergedInto.dismissed && ", which is not a failure"}
          </span>
        )}
        {parts > 0 && <span>With {countOf(parts, "cluster")} merged into it</span>}
        {runId ? (
          <a class="muted" href={links.traces({ agent, cluster: id })}>
            Find its sessions
          </a>
        ) : (
          <span>No evaluation that found it is still kept</span>
        )}
      </p>
    </>
  );
}

function Explained({ cause: { explains, mayExplainMore, rated } }: { cause: AgentCause }): JSX.Element {
  if (rated > 0) return <span class="muted">not counted</span>;
  if (mayExplainMore && explains === 0) return <span class="muted">not recorded</span>;
  return (
    <span>
      {mayExplainMore && <span class="muted">at least </span>}
      <strong>{formatCount(explains)}</strong>
    </span>
  );
}

function Status({ cause: { standing, ticket } }: { cause: AgentCause }): JSX.Element {
  return (
    <span class="stacked">
      <Badge tone={TONES[standing]}>{STANDINGS[standing]}</Badge>
      {ticket && (
        <a class="small" href={ticket} title={ticket} rel="noreferrer">
          Ticket
        </a>
      )}
    </span>
  );
}

function TestedFix({ cause: { id, trial } }: { cause: AgentCause }): JSX.Element {
  if (!trial) return <span class="muted small">None</span>;
  const { tone, label } = VERDICTS[trial.verdict];
  return (
    <span class="stacked" title={describeTrial(trial)}>
      <Badge tone={tone}>{label}</Badge>
      <span class="muted small">{changeOf(trial)} failed</span>
      {trial.runId ? (
        <a class="small" href={links.run(trial.runId, { view: "cluster", id })}>
          {EDITS[trial.edit]}
        </a>
      ) : (
        <span class="muted small">{EDITS[trial.edit]}</span>
      )}
    </span>
  );
}
