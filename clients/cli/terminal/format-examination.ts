import type { CoverageGap, CoverageReport } from "../../../shared/core/model/coverage.js";
import { sumBy } from "../../../shared/core/util/collections.js";
import {
  describeExtent,
  describeFormats,
  describeProducer,
  describeRecognised,
  describeSessionGap,
  describeShare,
  limitingGaps,
} from "../../../shared/core/wording/coverage.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import type { Examination } from "../examine.js";
import { colors } from "./colors.js";
import { plain } from "./plain.js";
import { table } from "./table.js";

export function formatExamination(examination: Examination): string {
  const { coverage } = examination;
  const details = coverage.producers.length > 0 ? [signalTable(coverage), ...coverage.gaps.map(gap)] : [];
  return [recognised(examination), ...details, sessionGaps(coverage), rejected(examination), conclusion(examination)]
    .filter(Boolean)
    .join("\n\n");
}

/** One line for a run's output, or nothing if no gap limits its metrics. */
export function pointToGaps(coverage: CoverageReport | undefined): string {
  const gaps = (coverage ? limitingGaps(coverage) : []).map(
    (found) => `${found.title.toLowerCase()} (${describeExtent(found)})`,
  );
  if (gaps.length === 0) return "";
  return `Gaps in the input limit these metrics: ${gaps.join("; ")}. The report says how to close them.`;
}

function recognised({ coverage, sessions }: Examination): string {
  return [
    colors.bold(`Found ${describeRecognised(coverage)}, from which ${countOf(sessions, "session")} can be evaluated.`),
    coverage.unrelated > 0 && `Passed over ${countOf(coverage.unrelated, "trace")} with no GenAI span.`,
    coverage.formats.length > 0 && `Format: ${describeFormats(coverage)}`,
    ...coverage.producers.map((producer) => `Producer: ${plain(describeProducer(producer))}`),
  ]
    .filter(Boolean)
    .join("\n");
}

function signalTable(coverage: CoverageReport): string {
  const rows = coverage.signals.map((signal) => [
    signal.name,
    (signal.share < 1 ? colors.yellow : String)(describeShare(coverage, signal)),
  ]);
  return table(["Signal", "Share that has it"], rows);
}

function gap(found: CoverageGap): string {
  const { title, effect, metrics, fix } = found;
  return [
    `${(metrics.length > 0 ? colors.yellow : String)(colors.bold(title))} (${describeExtent(found)})`,
    `  ${effect}`,
    `  Metrics affected: ${metrics.join(", ") || "none"}`,
    `  Fix: ${fix}`,
  ].join("\n");
}

function sessionGaps({ sessionGaps: gaps = [] }: CoverageReport): string {
  if (gaps.length === 0) return "";
  const lines = gaps.map((found) => plain(`- ${describeSessionGap(found)}`));
  return [colors.yellow("A run would have these gaps:"), ...lines].join("\n");
}

function rejected({ rejected: total, rejections, coverage }: Examination): string {
  if (total === 0) return "";
  const lines = rejections.map(({ source, line, traceId, count, reason, remedy }) => {
    const place = `${source}${line ? `, line ${line}` : ""}${traceId ? `, trace ${traceId}` : ""}`;
    const more = count > 1 ? ` and ${formatCount(count - 1)} more` : "";
    const isExplained = coverage.gaps.some(({ fix }) => fix === remedy);
    return plain(`- ${place}${more}: ${reason}${isExplained ? "" : ` ${remedy}`}`);
  });
  const rest = total - sumBy(rejections, ({ count }) => count);
  const others = rest > 0 ? [`- ${formatCount(rest)} more, for other reasons.`] : [];
  return [colors.yellow(`A run would reject ${countOf(total, "record")}:`), ...lines, ...others].join("\n");
}

function conclusion({ coverage, sessions, rejected: total }: Examination): string {
  if (sessions > 0)
    return limitingGaps(coverage).length === 0 && !coverage.sessionGaps?.length ? "No gap limits a metric." : "";
  return total > 0 ? "" : "Check that the agent's model calls are traced, and that the time and filters take them in.";
}
