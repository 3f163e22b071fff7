import Papa from "papaparse";
import { textOf } from "../../core/conversation/text.js";
import type { Case } from "../../core/model/case.js";
import type { Cluster } from "../../core/model/cluster.js";
import { headOf } from "../../core/util/text.js";
import { type Exporter, outcomeOf } from "./exporter.js";
import { type Finding, findingsOf } from "./findings.js";

/** Without it, Excel reads the file in the system's old encoding. */
const BYTE_ORDER_MARK = "\ufeff";
/** Excel holds 32,767 characters in a cell, and spills the rest into the next rows. */
const LONGEST_CELL = 32_000;
/** Spreadsheets skip leading space, and some take the full-width signs too. */
const FORMULA = /^[\t\r\n]|^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]/u;
/** Where the list separator is a semicolon, a spreadsheet starts a cell after one, or after a line break. */
const INNER_FORMULA = /([;\t\r\n]"{0,9} {0,9})(?=[=+\-@＝＋－＠])/g;

const COLUMNS = [
  "case_id",
  "metric",
  "outcome",
  "score",
  "basis",
  "reason",
  "agent",
  "agent_version",
  "start_time",
  "conversation_id",
  "trace_ids",
  "request",
  "failed_rubrics",
  "pattern",
  "turn",
  "tool",
  "quote",
  "rationale",
  "cluster_ids",
  "cluster_title",
  "mistake",
  "diagnosis",
  "blame",
  "diagnosis_step",
  "diagnosis_cluster_id",
  "diagnosis_cluster_title",
  "cluster_status",
  "cluster_ticket",
] as const;

type Cell = string | number | null | undefined;

function linesOf(rows: Cell[][]): string {
  const safe = (cell: Cell): Cell => {
    if (typeof cell !== "string") return cell;
    const text = cell.replaceAll("\0", "").replace(INNER_FORMULA, "$1'");
    return text.length > LONGEST_CELL ? `${headOf(text, LONGEST_CELL)}…` : text;
  };
  return `${Papa.unparse(
    rows.map((row) => row.map(safe)),
    { escapeFormulae: FORMULA, newline: "\r\n" },
  )}\r\n`;
}

/** Each with its first loss. */
function rowsOf(subject: Case, findings: Finding[], clusters: Map<string, Cluster>): Cell[][] {
  const request = subject.messages.find(({ role, context }) => role === "user" && !context);
  return findings.map(({ metric, score, losses, diagnosis, clusterId }) => {
    const [first] = losses;
    const cluster = clusters.get(clusterId ?? first?.clusterId ?? "");
    const failed = score.verdicts.filter(
      ({ id, passed }) => !passed && (!clusterId || losses.some(({ verdictId }) => verdictId === id)),
    );
    const row: Record<(typeof COLUMNS)[number], Cell> = {
      case_id: subject.id,
      metric,
      outcome: outcomeOf(score),
      score: score.score,
      basis: score.basis,
      reason: score.reason,
      agent: subject.agent,
      agent_version: subject.agentVersion,
      start_time: subject.startTime,
      conversation_id: subject.conversationId,
      trace_ids: subject.traceIds.join(" "),
      request: request && textOf(request),
      failed_rubrics: failed.map(({ rubric }) => rubric).join("\n"),
      pattern: first?.pattern,
      turn: first?.step?.turn,
      tool: first?.tool,
      quote: first?.quote,
      rationale: first?.rationale,
      cluster_ids: clusterId ?? [...new Set(losses.map((loss) => loss.clusterId))].join(" "),
      cluster_title: cluster?.title,
      mistake: first?.mistake,
      diagnosis: diagnosis?.summary,
      blame: diagnosis?.blame,
      diagnosis_step: diagnosis?.step?.message,
      diagnosis_cluster_id: diagnosis?.clusterId,
      diagnosis_cluster_title: clusters.get(diagnosis?.clusterId ?? "")?.title,
      cluster_status: cluster?.status,
      cluster_ticket: cluster?.ticket,
    };
    return COLUMNS.map((column) => row[column]);
  });
}

export const csv: Exporter = {
  suffix: ".csv",
  mediaType: "text/csv; charset=utf-8",
  async *write({ clusters, isWhole, cases }): AsyncGenerator<string> {
    const byId = new Map(clusters.map((cluster) => [cluster.id, cluster]));
    yield BYTE_ORDER_MARK + linesOf([[...COLUMNS]]);
    for await (const { case: subject, result } of cases()) {
      const rows = rowsOf(subject, findingsOf(result, isWhole ? undefined : clusters), byId);
      if (rows.length > 0) yield linesOf(rows);
    }
  },
};
