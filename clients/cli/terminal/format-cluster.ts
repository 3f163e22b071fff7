import type { Cluster } from "../../../shared/core/model/cluster.js";
import type { KnownCluster } from "../../../shared/core/model/known-cluster.js";
import type { Summary } from "../../../shared/core/model/summary.js";
import type { Trial } from "../../../shared/core/model/trial.js";
import { UNCLASSIFIED } from "../../../shared/core/taxonomy/taxonomy.js";
import { oneLine } from "../../../shared/core/util/text.js";
import { AT_FAULT } from "../../../shared/core/wording/causes.js";
import {
  describeConcentration,
  describeGain,
  describeHarm,
  describeOtherCases,
  headingsOf,
  NO_HISTORY,
  ROOT_CAUSES,
} from "../../../shared/core/wording/clusters.js";
import { countOf, formatCount, formatPercent } from "../../../shared/core/wording/figures.js";
import { describeTrial, standingOfFix } from "../../../shared/core/wording/trial.js";
import { groupByPattern } from "../../../shared/ui/clusters/grouping.js";
import { colors } from "./colors.js";
import { formatStanding } from "./format-clusters.js";
import { formatMinute } from "./format-minute.js";
import { plain, plainLines } from "./plain.js";
import { table } from "./table.js";

const MOST_ROWS = 20;

/** A cluster as a run found it, and as it is remembered. Either may be missing. */
export function formatCluster(
  found: { cluster: Cluster; summary: Summary; trial?: Trial | null } | undefined,
  known: KnownCluster | undefined,
  commandLine: (...words: string[]) => string,
): string {
  const title = found?.cluster.title ?? known?.name ?? known?.title ?? "";
  const inRun = found ? [figures(found), ...evidence(found, commandLine), fix(found.cluster, found.trial)] : [];
  return [colors.bold(plain(title)), ...inRun, known && history(known)].filter(Boolean).join("\n\n");
}

export function figures({ cluster, summary }: { cluster: Cluster; summary: Summary }): string {
  const { caseCount, share, metric, metrics, agent, blame, description, concentrations } = cluster;
  const patterns = groupByPattern([cluster]).map(({ name, mistakes }) => `${name} (${formatCount(mistakes)})`);
  const occurs = `It occurs in ${countOf(caseCount, "case")}, ${formatPercent(share)} of the agent's that were scored.`;
  return [
    description,
    `Found in the run ${summary.name}${agent ? `, in the agent ${agent}` : ""}.`,
    `${describeHarm(cluster, summary)}${blame ? ` At fault: ${AT_FAULT[blame]}.` : ""}`,
    [occurs, describeOtherCases(cluster)].filter(Boolean).join(" "),
    describeGain(cluster, summary.metrics[metric], metric),
    `Metrics: ${metrics.join(", ")}.`,
    patterns.length > 0 && `Mistakes by pattern: ${patterns.join(", ")}.`,
    ...concentrations.map((each) => `Concentrated where ${each.key} is ${each.value}: ${describeConcentration(each)}.`),
  ]
    .flatMap((line) => (line ? plain(line) : []))
    .join("\n");
}

function evidence(
  { cluster: { examples, oneOffs }, summary }: { cluster: Cluster; summary: Summary },
  commandLine: (...words: string[]) => string,
): string[] {
  const rows =
    oneOffs?.slice(0, MOST_ROWS).map(({ caseId, title }) => [caseId, title]) ??
    examples.map(({ caseId, rationale }) => [caseId, oneLine(rationale, 300)]);
  const [caseId] = rows[0] ?? [];
  if (caseId === undefined) return [];
  const shown = table(
    ["Case", oneOffs ? "One-off" : "Example"],
    rows.map((row) => row.map(plain)),
  );
  return [`${shown}\nTo read one: ${plain(commandLine("show", summary.runId, "--case", caseId))}`];
}

function fix({ pattern, rootCause, fix: advice, suggestion }: Cluster, trial?: Trial | null): string {
  if ((pattern === UNCLASSIFIED.id || !advice) && !suggestion)
    return [plain(advice), trial && describeTrial(trial)].filter(Boolean).join("\n");
  const changes = (["current", "proposed"] as const).flatMap((side) =>
    suggestion?.[side]
      ? [`${headingsOf(suggestion)[side]}:\n${plainLines(suggestion[side]).replace(/^/gm, "  | ")}`]
      : [],
  );
  const heading = `${colors.bold("Suggested fix")}, probably to ${ROOT_CAUSES[rootCause].note}:`;
  return [heading, plain(advice), ...changes, (trial ? colors.bold : colors.dim)(standingOfFix(trial))].join("\n");
}

function history(known: KnownCluster): string {
  const rows = known.history
    .slice(-MOST_ROWS)
    .map(({ runName, time, versions, caseCount, of }) =>
      [runName, formatMinute(time), versions.join(", "), `${formatCount(caseCount)} of ${formatCount(of)}`].map(plain),
    );
  const status = `Status: ${formatStanding(known)}.`;
  return [
    `${status} First seen ${formatMinute(known.firstSeen)}, last seen ${formatMinute(known.lastSeen)} UTC.`,
    ...(known.ticket ? [`Ticket: ${plain(known.ticket)}`] : []),
    rows.length > 0 ? table(["Run", "Latest case", "Version", "Found in"], rows) : NO_HISTORY,
  ].join("\n");
}
