import type { JSX } from "preact";
import { countOf, formatPercent, formatPercentInterval } from "../../../shared/core/wording/figures.js";
import type { Calibration } from "../../../shared/results/calibration/calibrate.js";
import type { Dispute } from "../../../shared/results/calibration/stored-labels.js";
import { type CalibrationFigure, calibrationFigures } from "../../../shared/results/calibration/wording.js";
import { Panel } from "../../../shared/ui/components/panel.js";
import { Sentence } from "../../../shared/ui/components/sentence.js";
import { Stat } from "../../../shared/ui/components/stat.js";
import type { Column } from "../../../shared/ui/components/table.js";
import { type Metric, metricTitle } from "../../../shared/ui/metric.js";
import type { Report } from "../../../shared/ui/run/report.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { LinkButton } from "../components/button.js";
import { DataTable, RowLink } from "../components/data-table.js";
import { EmptyState } from "../components/empty-state.js";
import { Loaded } from "../components/loaded.js";
import { links } from "../shell/links.js";
import { Opinion } from "./opinions.js";

export function CalibrationPage({ report: { summary, metrics } }: { report: Report }): JSX.Element {
  const { runId } = summary;
  const calibration = useGet(api.runs[":run"].calibration, { param: { run: runId } });
  return (
    <>
      <header class="page-title">
        <h1>Calibration</h1>
        <p class="muted">
          The verdicts against your labels, with 95% intervals. The figures hold for the run only if you label a fair
          sample, not just the verdicts that look wrong.
        </p>
      </header>
      <Loaded query={calibration}>
        {({ metrics: labelled, disputes }) =>
          Object.keys(labelled).length + disputes.length === 0 ? (
            <EmptyState icon="check" title="No verdict has a label yet">
              <p>On each case, an operator can agree or disagree with a metric's verdict.</p>
              <LinkButton href={links.run(runId, { view: "cases" })}>Open the cases</LinkButton>
            </EmptyState>
          ) : (
            <>
              {metrics.map((metric) => {
                const own = labelled[metric.name];
                return own && <MetricCalibration key={metric.name} runId={runId} metric={metric} calibration={own} />;
              })}
              {disputes.length > 0 && <Disputes runId={runId} metrics={metrics} disputes={disputes} />}
            </>
          )
        }
      </Loaded>
    </>
  );
}

interface Props {
  runId: string;
  metric: Metric;
  calibration: Calibration;
}

function MetricCalibration({ runId, metric, calibration }: Props): JSX.Element {
  const { agreement, disagreements } = calibration;
  const columns: Column<Calibration["disagreements"][number]>[] = [
    {
      title: "Disagreement",
      kind: "main",
      cell: ({ caseId, rationale }) => (
        <>
          <RowLink href={links.run(runId, { view: "case", id: caseId })}>{caseId}</RowLink>
          <p class="muted small" dir="auto">
            <Sentence text={rationale} />
          </p>
        </>
      ),
    },
    { title: "Kind", cell: ({ kind }) => (kind === "miss" ? "Missed failure" : "False alarm") },
  ];
  return (
    <Panel class="calibration" title={metric.title} note={`${countOf(agreement?.of ?? 0, "label")} compared`}>
      <dl class="stats stats-small">
        {calibrationFigures(calibration, metric.basis !== "checks").map(({ name, value, note }) => (
          <Stat key={name} label={name} value={<Figure value={value} />} note={note} />
        ))}
      </dl>
      {disagreements.length > 0 && (
        <DataTable
          label={`Disagreements on ${metric.title}`}
          columns={columns}
          rows={disagreements}
          keyOf={({ caseId }) => caseId}
        />
      )}
    </Panel>
  );
}

function Disputes({
  runId,
  metrics,
  disputes,
}: {
  runId: string;
  metrics: Metric[];
  disputes: Dispute[];
}): JSX.Element {
  const columns: Column<Dispute>[] = [
    {
      title: "Case",
      kind: "main",
      cell: ({ caseId, labels }) => (
        <>
          <RowLink href={links.run(runId, { view: "case", id: caseId })}>{caseId}</RowLink>
          {labels.map((label) => (
            <Opinion key={label.who} {...label} />
          ))}
        </>
      ),
    },
    { title: "Metric", cell: ({ metric }) => metricTitle(metrics, metric) },
    { title: "Counted as", cell: ({ tied }) => (tied ? "No label: evenly split" : "The majority's label") },
  ];
  return (
    <Panel
      title="People differ"
      note="An even split counts in no figure until someone else gives an opinion, or one is changed."
    >
      <DataTable
        label="Verdicts on which people differ"
        columns={columns}
        rows={disputes}
        keyOf={({ metric, caseId }) => `${metric} ${caseId}`}
      />
    </Panel>
  );
}

function Figure({ value }: Pick<CalibrationFigure, "value">): JSX.Element {
  if (value === null) return <>–</>;
  if (typeof value === "number") return <>{value.toFixed(2)}</>;
  return (
    <>
      {formatPercent(value.value)} <span class="muted small interval">{formatPercentInterval(value.interval)}</span>
    </>
  );
}
