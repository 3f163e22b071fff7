/** An agent's causes as they stand today: the rollups' counts, with what people have done to each cluster. */
import { type Rollup, UNDATED } from "../../core/catalog/rollups.js";
import { UNNAMED_AGENT } from "../../core/model/case.js";
import type { AgentCause, CaseKind, CauseTotals, CauseView } from "../../core/model/causes.js";
import { groundsOf } from "../../core/model/grounds.js";
import type { KnownCluster } from "../../core/model/known-cluster.js";
import type { Catalog } from "../../core/ports.js";
import { compareText, groupBy, sumBy } from "../../core/util/collections.js";
import { getKnownClusters, readTriagedClusters } from "../../diagnose/history/known.js";
import { standingOf } from "../../diagnose/history/sightings.js";
import { bySize, casesOf, cohortsIn, courseIn, evaluatedIn, hitsIn, sizeOf } from "./cause-counts.js";

/** Beside all that a person has touched. */
const MOST_LISTED = 500;

export const VIEWS: Record<CauseView, (cause: AgentCause) => boolean> = {
  counted: ({ mergedInto, dismissed }) => !mergedInto && !dismissed,
  to_do: ({ standing }) => ["open", "investigating", "returned"].includes(standing),
  not_a_failure: ({ standing }) => standing === "not_a_failure",
  merged: ({ standing }) => standing === "merged",
  all: () => true,
};

/** By the failures that they explain, and then by their cases. */
export async function readCauses(
  catalog: Catalog,
  agent: string,
  rollups: Rollup[],
  wanted?: CaseKind,
): Promise<{ totals: CauseTotals; causes: AgentCause[] }> {
  const all = cohortsIn(rollups);
  const kind = wanted ?? evaluatedIn(all)[0]?.kind ?? "session";
  const cohorts = all.filter((cohort) => cohort.kind === kind && cohort.series.length > 0);
  const found = [...hitsIn(cohorts)].map(([id, hits]) => ({ id, ...sizeOf(hits) })).sort(bySize);
  const known = await readRows(
    catalog,
    agent,
    found.slice(0, MOST_LISTED).map(({ id }) => id),
  );

  const rows = [...new Map([...known.values()].map((row) => [row.id, row])).values()];
  const parts = groupBy(rows, ({ mergedInto }) => mergedInto);
  const alone = hitsIn(cohorts, (id) => known.get(id)?.id ?? id);
  const joined = hitsIn(cohorts, (id) => known.get(id)?.mergedInto ?? known.get(id)?.id ?? id);
  const series = [...new Map(rollups.flatMap((rollup) => rollup.series.map((each) => [each.id, each]))).values()];
  const causes = rows
    .map((row): AgentCause => {
      const own = parts.get(row.id) ?? [];
      const hits = (row.mergedInto ? alone : joined).get(row.id) ?? new Map();
      const metrics = new Set([row, ...own].flatMap(({ metric, metrics }) => [metric, ...metrics]));
      const ownSeries = [...metrics].flatMap((name) => series.filter(({ metric }) => metric === name));
      const course = courseIn(cohorts, hits, ownSeries, row.mixedUntil?.slice(0, 10));
      return {
        ...triageOf(row, agent, known),
        ...sizeOf(hits),
        ...course,
        parts: own.length,
        // Later runs count its mistakes as the other's, which would look like a fall.
        ...(row.mergedInto && { days: [], trend: "unclear" }),
      };
    })
    .sort((a, b) => bySize(a, b) || compareText(a.id, b.id));

  const days = cohorts.map(({ day }) => day).filter((day) => day !== UNDATED);
  const explainedIn = (view: CauseView): number => sumBy(causes.filter(VIEWS[view]), ({ explains }) => explains);
  const byChecks = new Set(series.filter((each) => groundsOf(each) === "checks").map(({ id }) => id));
  const totals = {
    kind,
    firstDay: days[0] ?? null,
    lastDay: days.at(-1) ?? null,
    scored: casesOf(cohorts),
    undated: casesOf(cohorts.filter(({ day }) => day === UNDATED)),
    failed: sumBy(cohorts, ({ failed }) => failed),
    mayBeMore: cohorts.some((cohort) => cohort.series.some((id) => byChecks.has(id))),
    explained: explainedIn("counted"),
    dismissed: explainedIn("not_a_failure"),
    unlisted: found.slice(MOST_LISTED).filter(({ id }) => !known.has(id)).length,
  };
  return { totals, causes };
}

/** By id: these clusters, those of the agent that a person has touched, and those that any of them was merged into. */
async function readRows(catalog: Catalog, agent: string, ids: string[]): Promise<Map<string, KnownCluster>> {
  const triaged = (await readTriagedClusters(catalog)).filter(({ agents }) => isAmong(agent, agents));
  const known = new Map(triaged.map((row) => [row.id, row]));
  const fetch = async (wanted: string[]): Promise<void> => {
    const missing = [...new Set(wanted)].filter((id) => !known.has(id));
    const rows = await getKnownClusters(catalog, missing);
    for (const [index, row] of rows.entries()) if (row) known.set(missing[index] ?? row.id, row).set(row.id, row);
  };
  await fetch(ids);
  await fetch([...known.values()].flatMap(({ mergedInto }) => mergedInto ?? []));
  return known;
}

function isAmong(agent: string, agents: (string | null)[]): boolean {
  return agents.some((each) => (each ?? UNNAMED_AGENT) === agent);
}

function triageOf(
  row: KnownCluster,
  agent: string,
  known: Map<string, KnownCluster>,
): Omit<AgentCause, "explains" | "cases" | "of" | "series" | "days" | "trend" | "parts"> {
  const { id, metric, ticket, history, mergedInto, trial = null } = row;
  const dismissed = isAmong(agent, row.dismissedFor);
  // It may have been marked so for another agent only.
  const status = row.status === "not_a_failure" && !dismissed ? "open" : row.status;
  const target = known.get(mergedInto ?? "");
  return {
    ...{ id, metric, status, ticket, dismissed, trial },
    title: row.name ?? row.title,
    standing: standingOf({ ...row, status }),
    runId: history.findLast(({ caseCount }) => caseCount > 0)?.runId ?? null,
    mergedInto:
      mergedInto === null
        ? null
        : {
            id: mergedInto,
            title: target?.name ?? target?.title ?? "a cluster that is no longer kept",
            dismissed: isAmong(agent, target?.dismissedFor ?? []),
          },
  };
}
