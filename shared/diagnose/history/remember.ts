import pLimit from "p-limit";
import { isTriaged, KNOWN_CLUSTERS } from "../../core/catalog/clusters.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { type KnownCluster, MOST_RATED, MOST_WORDINGS, type Sighting } from "../../core/model/known-cluster.js";
import type { Catalog } from "../../core/ports.js";
import { compareText, earlierOf, laterOf } from "../../core/util/collections.js";
import type { Draft } from "../draft.js";
import type { Evidence, Witness } from "./evidence.js";
import { readKnownClusters } from "./known.js";
import { courseOf, lastRunOf, withSighting } from "./sightings.js";

const PARALLEL_WRITES = 16;
const MOST_AGENTS = 50;
const UNTRIAGED = { name: null, status: "open", statusAt: null, ticket: null, mergedInto: null } as const;

/** A cluster as one run found it. */
export interface Seen extends Pick<KnownCluster, "metrics" | "agents" | "firstSeen" | "lastSeen"> {
  draft: Draft;
  caseCount: number;
}

/** What a run can say of some metrics on some agents' cases, found or not. */
export type SightingOf = (metrics: string[], agents: (string | null)[]) => Omit<Sighting, "caseCount"> | undefined;

/** Returns the clusters as they then stand. Doing it again for one run changes nothing. */
export async function rememberSeen(
  catalog: Catalog,
  seen: Seen[],
  sightingOf: SightingOf,
  evidence: Evidence,
): Promise<KnownCluster[]> {
  const rows = await pLimit(PARALLEL_WRITES).map(seen, (each) =>
    catalog.update(KNOWN_CLUSTERS, each.draft.id, (known) =>
      afterSeeing(before(known, each, sightingOf), each, sightingOf, evidence),
    ),
  );
  return rows.filter((row) => row !== undefined);
}

/**
 * Sessions that were picked for their bad ratings say nothing of how common a cause is, so they stay out of its
 * history. They do show that it exists, so it can be triaged, and that a fix did not hold.
 */
export async function rememberRated(
  catalog: Catalog,
  seen: Seen[],
  runId: string,
  witnesses: Witness[],
): Promise<KnownCluster[]> {
  const rows = await pLimit(PARALLEL_WRITES).map(seen, (each) =>
    catalog.update(KNOWN_CLUSTERS, each.draft.id, (stored) => {
      const known = stored ?? firstSight(each);
      const own = witnesses
        .filter(({ clusterIds }) => clusterIds.includes(known.id))
        .map(({ print, time }) => ({ runId, print, time: time ?? each.lastSeen }));
      const others = known.rated?.filter((old) => old.runId !== runId && !own.some(({ print }) => print === old.print));
      const undoesFix = known.status === "fixed" && own.some(({ time }) => time > (known.statusAt ?? ""));
      return {
        ...known,
        ...(known.history.length === 0 && describedBy(known, each)),
        rated: [...(others ?? []), ...own].sort((a, b) => compareText(a.time, b.time)).slice(-MOST_RATED),
        ...(undoesFix && { status: "open" as const, returnedAt: each.lastSeen }),
      };
    }),
  );
  return rows.filter((row) => row !== undefined);
}

/** Notes of each cluster that the run could have found that it did not, until the cluster counts as gone. */
export async function rememberUnseen(
  catalog: Catalog,
  unseen: KnownCluster[],
  sightingOf: SightingOf,
  evidence: Evidence,
): Promise<void> {
  const missOf = (known: KnownCluster): Sighting | undefined => {
    const [sighting, last] = [sightingOf([known.metric], known.agents), known.history.at(-1)];
    // Checks alone cannot find what a judge did, and code does not group as the judge does.
    const couldFind =
      sighting && sighting.of > 0 && sighting.basis === last?.basis && sighting.groupedBy === last.groupedBy;
    // Nor can a run that picked other cases than those in which it is found.
    const looked =
      sighting?.selection === undefined ||
      known.history.some(({ selection, caseCount }) => caseCount > 0 && selection === sighting.selection);
    const isWatched = !known.mergedInto && !known.sameAs && known.status !== "not_a_failure" && !courseOf(known).isGone;
    if (!couldFind || !looked || !isWatched) return undefined;
    const of = evidence.chances(known, [known.metric]);
    return of > 0 ? { ...sighting, caseCount: 0, fresh: { caseCount: 0, of } } : undefined;
  };
  await pLimit(PARALLEL_WRITES).map(unseen.filter(missOf), ({ id }) =>
    catalog.update(KNOWN_CLUSTERS, id, (known) => {
      const miss = known && missOf(known);
      return miss && { ...known, history: withSighting(known.history, miss) };
    }),
  );
}

/** What a run saw before it was resumed was provisional. It stays only if people have acted on it. */
function before(known: KnownCluster | undefined, seen: Seen, sightingOf: SightingOf): KnownCluster {
  if (!known) return firstSight(seen);
  if (known.rated && known.history.length === 0)
    return { ...known, firstSeen: seen.firstSeen, lastSeen: seen.lastSeen };
  const runId = sightingOf(seen.metrics, seen.agents)?.runId;
  const isProvisional = known.history.length > 0 && known.history.every((each) => each.runId === runId);
  return isProvisional && !isTriaged(known) ? { ...firstSight(seen), rated: known.rated } : known;
}

function firstSight({ draft, firstSeen, lastSeen }: Seen): KnownCluster {
  const { id, metric, taxonomy, pattern, structure, title } = draft;
  return {
    ...{ formatVersion: FORMAT_VERSION, id, metric, taxonomy, pattern, structure, title, firstSeen, lastSeen },
    ...{ metrics: [], wordings: [], agents: [], history: [], returnedAt: null, dismissedFor: [], ...UNTRIAGED },
  };
}

function afterSeeing(known: KnownCluster, seen: Seen, sightingOf: SightingOf, evidence: Evidence): KnownCluster {
  const { draft, caseCount, lastSeen } = seen;
  const described = describedBy(known, seen);
  const { agents } = described;
  const sighting = sightingOf(seen.metrics, agents);
  const conditions = evidence.conditionsOf(draft, known);
  const hits = evidence.freshHits(draft.id, known);
  const of = Math.max(hits.length, evidence.chances({ ...known, ...conditions, agents }, seen.metrics));
  const own = sighting && { ...sighting, caseCount, time: lastSeen, fresh: { caseCount: hits.length, of } };
  const history = own ? withSighting(known.history, own) : known.history;
  // Old traces that are evaluated again say nothing about a fix.
  const undoesFix = known.status === "fixed" && hits.some((time) => (time ?? lastSeen) > (known.statusAt ?? ""));
  const comeback = courseOf({ history }).returnedAt;
  const isComeback = comeback === lastSeen && known.status !== "fixed";
  return {
    ...known,
    ...conditions,
    ...described,
    history,
    status: undoesFix ? "open" : known.status,
    returnedAt: undoesFix || isComeback ? lastSeen : known.returnedAt,
  };
}

function describedBy(
  known: KnownCluster,
  seen: Seen,
): Pick<KnownCluster, "agents" | "title" | "metrics" | "structure" | "wordings" | "firstSeen" | "lastSeen"> {
  const { draft, firstSeen, lastSeen } = seen;
  return {
    agents: [...new Set([...known.agents, ...seen.agents])].slice(0, MOST_AGENTS),
    title: draft.title,
    metrics: [...new Set([known.metric, ...known.metrics, ...seen.metrics])],
    structure: draft.structure || known.structure,
    wordings: [
      ...new Set([...draft.wordings.filter((text) => text === ""), ...known.wordings, ...draft.wordings]),
    ].slice(0, MOST_WORDINGS),
    firstSeen: earlierOf(firstSeen, known.firstSeen),
    lastSeen: laterOf(lastSeen, known.lastSeen),
  };
}

/** Takes a deleted run out of its clusters' histories. One that no other run saw and no triage needs goes with it. */
export async function forgetRunInHistory(catalog: Catalog, runId: string): Promise<void> {
  const isOther = (sighting: { runId: string }): boolean => sighting.runId !== runId;
  const all = await readKnownClusters(catalog);
  const targets = new Set(all.map(({ mergedInto }) => mergedInto));
  const touched = all.filter(({ history, rated = [] }) => ![...history, ...rated].every(isOther));
  await pLimit(PARALLEL_WRITES).map(touched, async ({ id }) => {
    const left = await catalog.update(
      KNOWN_CLUSTERS,
      id,
      (known) => known && { ...known, history: known.history.filter(isOther), rated: known.rated?.filter(isOther) },
    );
    if (left && !isTriaged(left) && !targets.has(id) && lastRunOf(left) === undefined) {
      await catalog.delete(KNOWN_CLUSTERS, [id]);
    }
  });
}
