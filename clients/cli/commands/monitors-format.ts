import type { Alert, Cycle, CycleCounts, Monitor } from "../../../shared/core/model/monitor.js";
import { projectOf } from "../../../shared/core/model/sources.js";
import { formatCount } from "../../../shared/core/wording/figures.js";
import {
  describeBadRatings,
  describeFilters,
  describeScore,
  formatSeconds,
} from "../../../shared/live/monitors/wording.js";
import { colors } from "../terminal/colors.js";
import { formatMinute } from "../terminal/format-minute.js";
import { plain } from "../terminal/plain.js";
import { table } from "../terminal/table.js";

const COUNTS: Partial<Record<keyof CycleCounts, string>> = {
  seen: "Seen",
  filtered: "Filtered",
  notSampled: "Not sampled",
  overCap: "Over cap",
  sampled: "Sampled",
  judged: "Judged",
  skipped: "Skipped",
  errored: "Errored",
  continued: "Continued",
  judgedAgain: "Judged again",
};

function shortTime(time: string | null): string {
  return time === null ? "never" : formatMinute(time);
}

function sourceOf(monitor: Monitor): string {
  const project = projectOf(monitor);
  return project ? `${project.title} ${project.id}` : "OTLP";
}

function countCells(counts: CycleCounts): string[] {
  return Object.keys(COUNTS).map((name) => formatCount(counts[name as keyof CycleCounts]));
}

function facts(rows: string[][]): string {
  return table(
    [],
    rows.map(([name = "", value = ""]) => [colors.dim(name), plain(value)]),
  );
}

export function formatSettings(monitor: Monitor): string {
  const { name, id, agent, state, scope, metrics, filters, samplingRate, cap } = monitor;
  const [every, idle] = [formatSeconds(monitor.everySeconds), formatSeconds(monitor.idleSeconds)];
  return facts([
    ["Monitor", `${name} (${id}), ${state}`],
    [
      "Watches",
      `${scope}s of ${agent}, from ${sourceOf(monitor)}${monitor.writeBack ? ", to which it writes their scores" : ""}`,
    ],
    ["Metrics", metrics?.join(", ") ?? "the server's defaults"],
    ["Filters", describeFilters(filters)],
    ["Sample", `${Number((samplingRate * 100).toPrecision(6))}%, and at most ${formatCount(cap)} in a cycle`],
    ...(monitor.badRatings
      ? [["Diagnoses", `also each session whose rating ${describeBadRatings(monitor.badRatings)}`]]
      : []),
    [
      "Spends",
      `at most $${monitor.dailyBudget} a day, or ${formatCount(monitor.dailyCalls)} calls with no listed price`,
    ],
    ["Looks", `every ${every}, for sessions that have been idle for ${idle}`],
    [
      "Alerts",
      `when a score falls, a daily cap is reached, or nothing is judged for ${formatSeconds(monitor.alertAfterSeconds)}`,
    ],
  ]);
}

export function formatList(monitors: Monitor[]): string {
  const rows = monitors.map((monitor) => [
    ...[monitor.name, monitor.agent, sourceOf(monitor), monitor.state].map(plain),
    shortTime(monitor.checkedAt),
    ...[monitor.totals.seen, monitor.totals.judged, monitor.totals.errored].map(formatCount),
  ]);
  const troubles = monitors.flatMap(({ name, problem, alerts }) => [
    ...(problem ? [`${colors.yellow("Problem")} ${plain(`${name}: ${problem}`)}`] : []),
    ...alerts.map(({ message }) => `${colors.red("Alert")} ${plain(`${name}: ${message}`)}`),
  ]);
  const listed = table(["Name", "Agent", "Source", "State", "Looked (UTC)", "Seen", "Judged", "Errored"], rows);
  return [listed, troubles.join("\n")].filter(Boolean).join("\n\n");
}

export function formatCycles(cycles: Cycle[]): string {
  const rows = cycles.map(({ number, startedAt, counts, runId, endedAt }) => [
    String(number),
    shortTime(startedAt),
    ...countCells(counts),
    `${runId ?? ""}${runId && !endedAt ? " (running)" : ""}`,
  ]);
  const troubled = cycles.find(({ reason }) => reason);
  const why = troubled ? `\n\nIn cycle ${troubled.number}: ${plain(troubled.reason ?? "")}` : "";
  return `${table(["Cycle", "Started (UTC)", ...Object.values(COUNTS), "Run"], rows)}${why}`;
}

/** `scored` is its newest cycle that has scores. */
export function formatMonitor(monitor: Monitor, scored: Cycle | undefined, alerts: Alert[]): string {
  const { problem, checkedAt, judgedAt, totals } = monitor;
  const scores = Object.entries(scored?.metrics ?? {}).map(([name, score]) => [name, describeScore(score)]);
  const alertRows = alerts.map(({ raisedAt, cleared, message }) => [
    shortTime(raisedAt),
    cleared ? `${cleared.cause} ${shortTime(cleared.at)}` : colors.red("open"),
    plain(message),
  ]);
  return [
    formatSettings(monitor),
    problem && `${colors.yellow("Problem")} ${plain(problem)}`,
    `Last looked: ${shortTime(checkedAt)}. Last judged: ${shortTime(judgedAt)}. Times are in UTC.`,
    table(["", ...Object.values(COUNTS)], [["All cycles", ...countCells(totals)]]),
    scored && `Cycle ${scored.number}, the run ${scored.runId}:\n${facts(scores)}`,
    alerts.length > 0 && table(["Alert raised", "State", ""], alertRows),
  ]
    .filter(Boolean)
    .join("\n\n");
}
