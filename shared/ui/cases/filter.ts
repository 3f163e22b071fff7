import type { CaseRow } from "../../core/model/report.js";
import { OUTCOMES } from "../../core/model/search.js";
import { NO_CAUSE } from "../../core/wording/causes.js";
import { UNSCORED } from "../../core/wording/figures.js";
import type { ClusterInfo } from "../clusters/grouping.js";
import type { Metric } from "../metric.js";
import { caseOutcome, OUTCOME_LABELS, scoreOutcome } from "../outcome.js";
import type { CaseFilter } from "../routes.js";

type Metrics = Pick<Metric, "name" | "basis">[];

/** Every value of the `show` filter, with its name. */
export const SHOW_OPTIONS = [
  ...OUTCOMES.map((value) => ({ value, label: OUTCOME_LABELS[value] })),
  { value: "no_cause", label: NO_CAUSE },
  ...Object.entries(UNSCORED).map(([value, { label }]) => ({ value, label: `Unscored: ${label}` })),
];

/** The values of `show` that list a row. A failed case can be incomplete as well. With `only`, that score alone counts. */
export function tagsOf({ scores, diagnosis }: CaseRow, metrics: Metrics, only: string | undefined): string[] {
  const chosen = chosenMetrics(metrics, only);
  const outcome = caseOutcome(only ? { scores } : { scores, diagnosis }, chosen);
  const tags: string[] = outcome === "known_failure" ? [outcome, "failed"] : [outcome];
  if (tags.includes("failed") && diagnosis?.clusterId === null) tags.push("no_cause");
  for (const { name, basis } of chosen) {
    const score = scores[name];
    if (scoreOutcome(score, basis) === "incomplete") tags.push("incomplete");
    if (score?.code) tags.push(score.code);
  }
  return tags;
}

export function chosenMetrics<Chosen extends Metrics[number]>(metrics: Chosen[], name: string | undefined): Chosen[] {
  return name ? metrics.filter((metric) => metric.name === name) : metrics;
}

export function filterRows(
  rows: CaseRow[],
  { search = "", metric, show }: CaseFilter,
  metrics: Metrics,
  clusters: ReadonlyMap<string, Pick<ClusterInfo, "title">>,
): CaseRow[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  function hasWords({ id, preview, agent, agentVersion, diagnosis, clusterIds }: CaseRow): boolean {
    const titles = clusterIds.map((clusterId) => clusters.get(clusterId)?.title);
    const text = [id, preview, agent, agentVersion, diagnosis?.summary, ...titles].join("\n").toLowerCase();
    return words.every((word) => text.includes(word));
  }
  return rows.filter(
    (row) => (!show || tagsOf(row, metrics, metric).includes(show)) && (words.length === 0 || hasWords(row)),
  );
}

/** Those that it explains come first. */
export function rowsOfCluster(rows: CaseRow[], id: string): CaseRow[] {
  const isExplained = ({ diagnosis }: CaseRow): number => Number(diagnosis?.clusterId === id);
  return rows.filter(({ clusterIds }) => clusterIds.includes(id)).sort((a, b) => isExplained(b) - isExplained(a));
}

/** Gravest first, and otherwise in the order given. */
export function sortRows(rows: CaseRow[], metrics: Metrics): CaseRow[] {
  return rows
    .map((row) => ({ row, rank: OUTCOMES.indexOf(caseOutcome(row, metrics)) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ row }) => row);
}
