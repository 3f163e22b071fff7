import type { JSX } from "preact";
import type { Comparison, MetricComparison } from "../../core/model/comparison.js";
import {
  checksNote,
  explainVerdict,
  formatDifference,
  measureOf,
  shownDifference,
  sideValue,
  titlesOf,
} from "../../core/wording/comparison.js";
import { Empty, Panel } from "../components/panel.js";
import { type Column, Table } from "../components/table.js";
import { ChangeBadge } from "./change-badge.js";
import { toneOf } from "./tone.js";

export function MetricDifferences({ comparison }: { comparison: Comparison }): JSX.Element {
  const metrics = Object.entries(comparison.metrics);
  const rateReach = Math.max(...metrics.map(([, metric]) => (metric.measure === "passRate" ? reachOf(metric) : 0)));
  const columns: Column<[string, MetricComparison]>[] = [
    {
      title: "Metric",
      kind: "main",
      cell: ([name, metric]) => (
        <>
          <strong>
            {titlesOf(comparison, [name])
              .split(/(?<=_)/)
              .map((word) => [word, <wbr key={word} />])}
          </strong>
          <p class="muted small">{measureOf(metric)}</p>
        </>
      ),
    },
    { title: "Base", kind: "figure", cell: ([, metric]) => sideValue(metric, "base") },
    { title: "New", kind: "figure", cell: ([, metric]) => sideValue(metric, "new") },
    {
      title: "Difference",
      header: "Difference (95% interval)",
      kind: "figure",
      cell: ([, metric]) => (
        <>
          {formatDifference(metric)}
          <IntervalPlot metric={metric} reach={metric.measure === "passRate" ? rateReach : reachOf(metric)} />
        </>
      ),
    },
    {
      title: "Verdict",
      kind: "text",
      cell: ([, metric]) => (
        <>
          <ChangeBadge change={metric.verdict} />
          <p class="muted small">{explainVerdict(metric)}</p>
        </>
      ),
    },
  ];
  return (
    <Panel title="Metrics" note={`Verdicts allow for the number of metrics. ${checksNote(comparison)}`}>
      {metrics.length === 0 ? (
        <Empty>The two sides have no metric in common.</Empty>
      ) : (
        <Table columns={columns} rows={metrics} />
      )}
    </Panel>
  );
}

function reachOf({ interval }: MetricComparison): number {
  return Math.max(0, ...(interval ?? []).map(Math.abs));
}

/** It repeats the figures above it, so screen readers skip it. */
function IntervalPlot({ metric, reach }: { metric: MetricComparison; reach: number }): JSX.Element | null {
  const shown = shownDifference(metric);
  if (!shown) return null;
  const x = (value: number): number => 100 + (94 * value) / reach;
  return (
    <svg class={`interval-plot tone-${toneOf(metric.verdict)}`} viewBox="0 0 200 16" aria-hidden="true">
      <path class="interval-axis" d="M0 8H200M100 0V16" />
      <path class="interval-span" d={`M${x(shown.low)} 8H${x(shown.high)}`} />
      <circle cx={x(shown.value)} cy="8" r="4" />
    </svg>
  );
}
