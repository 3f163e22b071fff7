import type { JSX } from "preact";
import { sumBy } from "../../core/util/collections.js";
import { OTHER_MISTAKES, splitByHarm } from "../../core/wording/causes.js";
import { countOf, formatCount } from "../../core/wording/figures.js";
import { BreakdownPanel } from "../breakdowns/breakdown-panel.js";
import { ClusterList } from "../clusters/cluster-list.js";
import { notesOnClusters } from "../clusters/notes.js";
import { Facts } from "../components/facts.js";
import { Link } from "../components/link.js";
import { Panel } from "../components/panel.js";
import { Sentence } from "../components/sentence.js";
import { formatTime } from "../format-time.js";
import { CauseChart } from "../summary/cause-chart.js";
import { CoveragePanel } from "../summary/coverage-panel.js";
import { JudgeUsage } from "../summary/judge-usage.js";
import { LossMap } from "../summary/loss-map.js";
import { MetricCard } from "../summary/metric-card.js";
import { Rejections } from "../summary/rejections.js";
import { BlockedNotice, ChecksOnlyNotice, IncompleteNotice, WriteBackNotice } from "../summary/run-notices.js";
import { SimulationPanel } from "../summary/simulation-panel.js";
import { Totals } from "../summary/totals.js";
import { includedNote } from "./included.js";
import type { Report } from "./report.js";

const SHOWN_OTHERS = 8;
const INPUTS_NAMED = 3;

export function SummaryPage({ report }: { report: Report }): JSX.Element {
  const { summary, metrics, rejected } = report;
  const moreInputs = summary.inputs.length - INPUTS_NAMED;
  const inputs = summary.inputs.slice(0, INPUTS_NAMED).join(", ");
  return (
    <>
      <header class="page-title">
        <h1>
          <bdi>{summary.name}</bdi>
        </h1>
        <Facts
          facts={[
            ["Started", formatTime(summary.createdAt)],
            ["Input", moreInputs > 0 ? `${inputs} and ${formatCount(moreInputs)} more` : inputs],
            ["Judge", summary.judge.name ?? "none"],
            ["Run", summary.runId],
          ]}
        />
      </header>
      <IncompleteNotice summary={summary} />
      <WriteBackNotice summary={summary} />
      <BlockedNotice summary={summary} />
      <ChecksOnlyNotice summary={summary} />
      <CauseChart report={report} />
      {notesOnClusters(summary).map((note) => (
        <p key={note} class="muted small footnote" dir="auto">
          <Sentence text={note} />
        </p>
      ))}
      <Totals summary={summary} />
      <SimulationPanel summary={summary} />
      <h2 class="visually-hidden">Metrics</h2>
      <div class="metrics">
        {metrics.map((metric) => (
          <MetricCard key={metric.name} metric={metric} />
        ))}
      </div>
      {metrics.some(({ basis, scored }) => basis === "judge" && scored > 0) && (
        <p class="muted small footnote">
          Where there are rubrics, a score is the share of them passed. A case passes unless a critical rubric fails or
          its score is under the threshold. The strict pass rate is Google's: only a score of 1 passes. Rates count
          scored cases only.
        </p>
      )}
      {summary.breakdowns?.map((breakdown) => (
        <BreakdownPanel key={breakdown.key} breakdown={breakdown} metrics={metrics} />
      ))}
      <Mistakes report={report} />
      {summary.judge.name !== null && (
        <Panel title="Judge usage" note={summary.judge.name}>
          <JudgeUsage usage={summary.judge} />
        </Panel>
      )}
      <CoveragePanel coverage={summary.coverage} metrics={metrics} />
      {summary.rejected > 0 && (
        <Panel
          title="Rejected records"
          note={includedNote(rejected.length, summary.rejected, "rejected records", "rejected.jsonl")}
        >
          <Rejections rejections={rejected} />
        </Panel>
      )}
    </>
  );
}

function Mistakes({ report: { summary, ...report } }: { report: Report }): JSX.Element | null {
  const clusters = [...report.clusters.values()];
  if (clusters.length === 0) return null;
  const { others } = splitByHarm(clusters);
  const cut = clusters.length < summary.clusters ? `, in the ${formatCount(clusters.length)} top clusters` : "";
  const mistakes = sumBy(clusters, ({ mistakeCount }) => mistakeCount);
  return (
    <div class={others.length > 0 ? "columns" : undefined}>
      {others.length > 0 && (
        <Panel
          title={OTHER_MISTAKES}
          note="Their cases did not fail, or failed for another reason"
          action={<Link to={{ view: "clusters" }}>All clusters</Link>}
        >
          <ClusterList clusters={others.slice(0, SHOWN_OTHERS)} summary={summary} />
        </Panel>
      )}
      <Panel
        title="Loss map"
        note={`${countOf(mistakes, "mistake")} by category and pattern${cut}. A case can have several.`}
      >
        <LossMap clusters={clusters} />
      </Panel>
    </div>
  );
}
