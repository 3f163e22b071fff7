/** An agent's causes as they stand today: the rollups' counts, with what people have done to each cluster. */
import { type Rollup, UNDATED } from "../../core/catalog/rollups.js";
import { UNNAMED_AGENT } from "../../core/model/case.js";
import type { AgentCause, CaseKind, CauseTotals, CauseView } from "../../core/model/causes.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { groundsOf } from "../../core/model/grounds.js";
import type { KnownCluster } from "../../core/model/known-cluster.js";
import type { Catalog } from "../../core/ports.js";
import { compareText, groupBy, sumBy } from "../../core/util/collections.js";
import { splitIdOf } from "../../diagnose/history/format-1.js";
import {
  getKnownClusters,
  readKnownClusters,
  readRatedClusters,
  readTriagedClusters,
} from "../../diagnose/history/known.js";
import { lastRunOf, standingOf } from "../../diagnose/history/sightings.js";
import {
  bySize,
  type Course,
  casesOf,
  cohortsIn,
  courseIn,
  type DayCohort,
  evaluatedIn,
  type Hits,
  hitsIn,
  isCounted,
  sizeOf,
  undiagnosedIn,
} from "./cause-counts.js";
import type { DayRange } from "./read.js";

/** Beside all that a person has touched. */
const MOST_LISTED = 500;

export type RankedCause = Omit<AgentCause, keyof Course>;

interface Causes {
  totals: CauseTotals;
  causes: RankedCause[];
  /** It takes time, so it is for those that are shown. */
  withCourse(cause: RankedCause): AgentCause;
}

export const VIEWS: Record<CauseView, (cause: RankedCause) => boolean> = {
  counted: ({ mergedInto, dismissed, rated }) => !mergedInto && !dismissed && rated === 0,
  to_do: ({ standing }) => ["open", "investigating", "returned"].includes(standing),
  rated: ({ mergedInto, dismissed, rated }) => !mergedInto && !dismissed && rated > 0,
  not_a_failure: ({ standing }) => standing === "not_a_failure",
  merged: ({ standing }) => standing === "merged",
  all: () => true,
};

/** By the failures that they explain, and then by their cases. Last come those of badly rated sessions in `ratedIn`. */
export async function readCauses(
  catalog: Catalog,
  agent: string,
  rollups: Rollup[],
  { kind: wanted, ratedIn }: { kind?: CaseKind; ratedIn?: DayRange } = {},
): Promise<Causes> {
  const all = cohortsIn(rollups);
  const kind = wanted ?? evaluatedIn(all)[0]?.kind ?? "session";
  const ofKind = all.filter((cohort) => cohort.kind === kind && cohort.series.length > 0);
  const cohorts = ofKind.filter(isCounted);
  const asFound = hitsIn(ofKind);
  const found = [...asFound]
    .map(([id, hits]) => ({ id, ...sizeOf(hits) }))
    .filter(({ cases }) => cases > 0)
    .sort(bySize);
  const known = await readRows(
    catalog,
    agent,
    found.slice(0, MOST_LISTED).map(({ id }) => id),
  );

  const onlyRated = await readOnlyRated(
    catalog,
    agent,
    all.filter(isCounted),
    known,
    kind.startsWith("simulated") ? undefined : ratedIn,
  );
  const rows = [...new Map([...known.values()].map((row) => [row.id, row])).values()];
  const parts = groupBy(rows, ({ mergedInto }) => mergedInto);
  const alone = known.size === rows.length ? asFound : hitsIn(ofKind, (id) => known.get(id)?.id ?? id);
  const joined = rows.some(({ mergedInto }) => mergedInto)
    ? hitsIn(ofKind, (id) => known.get(id)?.mergedInto ?? known.get(id)?.id ?? id)
    : alone;
  const hitsOf = ({ id, mergedInto }: { id: string; mergedInto: unknown }): Hits =>
    (mergedInto ? alone : joined).get(id) ?? new Map();
  const series = [...new Map(rollups.flatMap((rollup) => rollup.series.map((each) => [each.id, each]))).values()];
  const undiagnosed = cohorts.filter((cohort) => undiagnosedIn(cohort) > 0);
  const causes = rows
    .map((row): RankedCause => {
      const own = parts.get(row.id) ?? [];
      const hits = hitsOf(row);
      const rated = onlyRated([row, ...own]);
      return {
        ...triageOf(row, agent, known),
        runId: rated.at(-1)?.runId ?? lastRunOf(row) ?? null,
        rated: new Set(rated.map(({ print }) => print)).size,
        mayExplainMore: undiagnosed.some((cohort) => hits.has(cohort)),
        ...sizeOf(hits),
        parts: own.length,
      };
    })
    .sort((a, b) => bySize(a, b) || b.rated - a.rated || compareText(a.id, b.id));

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
    undiagnosed: sumBy(undiagnosed, undiagnosedIn),
    unlisted: found.filter(({ id }) => !known.has(id)).length,
  };

  function withCourse(cause: RankedCause): AgentCause {
    const row = known.get(cause.id);
    const whole = [row ?? [], parts.get(cause.id) ?? []].flat();
    const metrics = new Set(whole.flatMap(({ metric, metrics }) => [metric, ...metrics]));
    const ownSeries = [...metrics].flatMap((name) => series.filter(({ metric }) => metric === name));
    return {
      ...cause,
      ...courseIn(ofKind, hitsOf(cause), ownSeries, row?.mixedUntil?.slice(0, 10)),
      // Later runs count its mistakes as the other's, which would look like a fall.
      ...(cause.mergedInto && { days: [], trend: "unclear" }),
    };
  }
  return { totals, causes, withCourse };
}

/** By id: these clusters, those of the agent that a person has touched, and those that any of them was merged into. */
async function readRows(
  catalog: Catalog,
  agent: string,
  ids: string[],
  mayMigrate = true,
): Promise<Map<string, KnownCluster>> {
  const triaged = (await readTriagedClusters(catalog)).filter(({ agents }) => isAmong(agent, agents));
  const known = new Map(triaged.map((row) => [row.id, row]));
  const fetch = async (wanted: string[]): Promise<void> => {
    const missing = [...new Set(wanted)].filter((id) => !known.has(id));
    const rows = await getKnownClusters(catalog, missing);
    for (const [index, row] of rows.entries()) if (row) known.set(missing[index] ?? row.id, row).set(row.id, row);
  };
  await fetch(ids);
  // Format 1 had one cluster for all agents, and twins of it. Reading them all migrates them.
  if (mayMigrate && [...known.values()].some(({ formatVersion }) => formatVersion !== FORMAT_VERSION)) {
    await readKnownClusters(catalog);
    return readRows(catalog, agent, ids, false);
  }
  const foreign = [...known].flatMap(([id, { agents }]) => (isAmong(agent, agents) ? [] : id));
  const parts = await getKnownClusters(
    catalog,
    foreign.map((id) => splitIdOf(id, agent === UNNAMED_AGENT ? null : agent)),
  );
  for (const id of foreign) known.delete(id);
  for (const [index, row] of parts.entries()) if (row) known.set(foreign[index] ?? row.id, row).set(row.id, row);
  await fetch([...known.values()].flatMap(({ mergedInto }) => mergedInto ?? []));
  return known;
}

/**
 * Adds to `known` the clusters that only badly rated sessions show in the period. Gives those sessions of a cluster
 * and its parts, and none if a counted case has one of them.
 */
async function readOnlyRated(
  catalog: Catalog,
  agent: string,
  cohorts: DayCohort[],
  known: Map<string, KnownCluster>,
  range: DayRange | undefined,
): Promise<(rows: KnownCluster[]) => NonNullable<KnownCluster["rated"]>> {
  const candidates = range ? await readRatedClusters(catalog, range.from) : [];
  if (!range || candidates.length === 0) return () => [];
  const { from = "", below } = range;
  const real = cohorts.filter(({ kind }) => !kind.startsWith("simulated"));
  const counted = hitsIn(real, (id) => known.get(id)?.id ?? id);
  const sessionsOf = (rows: KnownCluster[]): NonNullable<KnownCluster["rated"]> =>
    rows.some(({ id }) => counted.has(id))
      ? []
      : rows.flatMap(({ rated = [] }) => rated).filter(({ time }) => time >= from && !(below && time >= below));
  for (const row of candidates) if (isAmong(agent, row.agents) && sessionsOf([row]).length > 0) known.set(row.id, row);
  return sessionsOf;
}

function isAmong(agent: string, agents: (string | null)[]): boolean {
  return agents.some((each) => (each ?? UNNAMED_AGENT) === agent);
}

function triageOf(
  row: KnownCluster,
  agent: string,
  known: Map<string, KnownCluster>,
): Omit<RankedCause, "explains" | "mayExplainMore" | "rated" | "runId" | "cases" | "parts"> {
  const { id, metric, ticket, mergedInto, trial = null } = row;
  const dismissed = isAmong(agent, row.dismissedFor);
  // It may have been marked so for another agent only.
  const status = row.status === "not_a_failure" && !dismissed ? "open" : row.status;
  const target = known.get(mergedInto ?? "");
  return {
    ...{ id, metric, status, ticket, dismissed, trial },
    title: row.name ?? row.title,
    standing: standingOf({ ...row, status }),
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
