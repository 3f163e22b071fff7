import { groundsOf } from "../../../shared/core/model/grounds.js";
import type { Rejection } from "../../../shared/core/model/rejection.js";
import type { MetricSummary, Summary } from "../../../shared/core/model/summary.js";
import {
  countOf,
  describeUsage,
  failuresFoundIn,
  formatCount,
  HOW_TO_ADD_JUDGE,
  meanWithInterval,
  percentWithInterval,
  UNSCORED,
  unscoredCounts,
} from "../../../shared/core/wording/figures.js";
import { describeWriteBack } from "../../../shared/core/wording/write-back.js";
import { isComplete } from "../../../shared/engine/files/summary.js";
import { notesOnClusters } from "../../../shared/ui/clusters/notes.js";
import { colors } from "./colors.js";
import { formatBreakdown } from "./format-breakdown.js";
import { formatRunClusters, type ListedClusters } from "./format-clusters.js";
import { pointToGaps } from "./format-examination.js";
import { plain } from "./plain.js";
import { table } from "./table.js";

export interface ResultDetails {
  clusters: ListedClusters;
  rejections: Rejection[];
  firstError: string | null;
  /** Where the report is; null if there is none yet. */
  report: string | null;
  /** What to do if the run is not complete. */
  next: string;
}

export function formatResults(
  summary: Summary,
  { clusters, rejections, firstError, report, next }: ResultDetails,
): string {
  const results =
    summary.cases > 0
      ? [
          metricTable(summary),
          ...(summary.breakdowns ?? []).map(formatBreakdown),
          formatRunClusters(summary, clusters),
          notesOnClusters(summary)
            .map((note) => colors.yellow(plain(note)))
            .join("\n"),
          judgeNote(summary),
        ]
      : [];
  const sections = [
    heading(summary),
    ...results,
    rejected(summary, rejections),
    pointToGaps(summary.coverage),
    (summary.writeBack?.error ? colors.yellow : String)(plain(describeWriteBack(summary) ?? "")),
    trouble(summary, firstError, next),
    report && summary.cases > 0 ? `Report: ${colors.underline(plain(report))}` : "",
  ];
  return sections.filter(Boolean).join("\n\n");
}

function heading({ name, runId, cases, scope, excluded }: Summary): string {
  const leftOut = excluded > 0 ? `, ${formatCount(excluded)} more left out by filters or sampling` : "";
  return `${colors.bold(plain(name))} ${colors.dim(`(run ${runId})`)}: ${countOf(cases, scope)}${leftOut}`;
}

function metricTable({ metrics }: Summary): string {
  const entries = Object.entries(metrics);
  const found = (metric: MetricSummary): string =>
    metric.scored === 0 ? "skipped" : (metric.failed > 0 ? colors.red : String)(failuresFoundIn(metric));
  const checked = entries
    .filter(([, metric]) => restsOnChecks(metric))
    .map(([name, metric]) => [name, found(metric), unscored(metric)]);
  const rated = entries
    .filter(([, metric]) => !restsOnChecks(metric))
    .map(([name, metric]) => [
      metric.direction === "lower" ? `${name} ${colors.dim("(lower is better)")}` : name,
      plain(meanWithInterval(metric)),
      metric.passRate === null ? "-" : colors.bold(percentWithInterval(metric.passRate, metric.passRateInterval)),
      formatCount(metric.scored),
      unscored(metric),
    ]);
  return [
    checked.length > 0 && table(["Metric", "Checks only", "Not checked"], checked),
    rated.length > 0 &&
      table(["Metric", "Mean (95% interval)", "Pass rate (95% interval)", "Scored", "Not scored"], rated),
    entries.some(([, metric]) => metric.unscored.no_reference && metric.scored === 0) &&
      UNSCORED.no_reference.explanation,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function restsOnChecks({ basis, computed }: MetricSummary): boolean {
  return groundsOf({ basis, computed }) === "checks";
}

function unscored(metric: MetricSummary): string {
  const counts = unscoredCounts(metric).map(([code, count]) => `${UNSCORED[code].label}: ${formatCount(count)}`);
  if (metric.cut > 0) counts.push(`seen only in part: ${formatCount(metric.cut)}`);
  return (metric.errors > 0 ? colors.yellow : String)(counts.join(", "));
}

function judgeNote({ judge, metrics }: Summary): string {
  if (judge.name !== null) return `Judge ${plain(judge.name)}: ${describeUsage(judge)}.`;
  if (!Object.values(metrics).some(restsOnChecks)) return "";
  return [
    "There was no judge, so a case in which nothing was found may still have failed.",
    "Checks find mechanical mistakes. They cannot tell whether the agent was right, truthful or harmless.",
    HOW_TO_ADD_JUDGE,
  ].join("\n");
}

function rejected({ rejected: total }: Summary, rejections: Rejection[]): string {
  if (total === 0) return "";
  const lines = rejections.map(({ source, line, traceId, reason, remedy }) =>
    plain(`- ${source}${line ? `, line ${line}` : ""}${traceId ? `, trace ${traceId}` : ""}: ${reason} ${remedy}`),
  );
  const rest = total > lines.length ? [`The other ${formatCount(total - lines.length)} are in rejected.jsonl.`] : [];
  return [colors.yellow(`Rejected ${countOf(total, "record")}:`), ...lines, ...rest].join("\n");
}

function trouble(summary: Summary, firstError: string | null, next: string): string {
  if (isComplete(summary)) return "";
  const { state, reason, incompleteCases, failedTasks } = summary;
  const lines = [
    ...(state === "running" ? ["This run has not finished."] : []),
    ...(state === "cancelled" ? ["This run was cancelled."] : []),
    ...(reason ? [`The run ${state === "paused" ? "is paused" : "stopped"}. ${reason}`] : []),
    ...(incompleteCases > 0
      ? [`Scores are missing for ${countOf(incompleteCases, "case")}, which count neither as passed nor as failed.`]
      : []),
    ...(firstError ? [`The first error: ${firstError}`] : []),
    ...failedTasks.slice(0, 3).map(({ task, error }) => `The task ${task} failed, and its part is missing: ${error}`),
  ];
  const hopeless = state === "failed" && summary.cases === 0 && failedTasks.length === 0;
  return [...lines.map((line) => colors.yellow(plain(line))), ...(hopeless ? [] : [next])].join("\n");
}
