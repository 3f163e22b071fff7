import pLimit from "p-limit";
import { isTriaged, KNOWN_CLUSTERS } from "../../core/catalog/clusters.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { type KnownCluster, MOST_WORDINGS, type Sighting } from "../../core/model/known-cluster.js";
import type { Catalog } from "../../core/ports.js";
import { earlierOf, laterOf } from "../../core/util/collections.js";
import type { Draft } from "../draft.js";
import type { Evidence } from "./evidence.js";
import { readKnownClusters } from "./known.js";
import { courseOf, withSighting } from "./sightings.js";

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
  const runId = sightingOf(seen.metrics, seen.agents)?.runId;
  const isProvisional = known.history.length > 0 && known.history.every((each) => each.runId === runId);
  return isProvisional && !isTriaged(known) ? firstSight(seen) : known;
}

function firstSight({ draft, firstSeen, lastSeen }: Seen): KnownCluster {
  const { id, metric, taxonomy, pattern, structure, title } = draft;
  return {
    ...{ formatVersion: FORMAT_VERSION, id, metric, taxonomy, pattern, structure, title, firstSeen, lastSeen },
    ...{ metrics: [], wordings: [], agents: [], history: [], returnedAt: null, dismissedFor: [], ...UNTRIAGED },
  };
}

function afterSeeing(known: KnownCluster, seen: Seen, sightingOf: SightingOf, evidence: Evidence): KnownCluster {
  const { draft, caseCount, firstSeen, lastSeen } = seen;
  const agents = [...new Set([...known.agents, ...seen.agents])].slice(0, MOST_AGENTS);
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
    agents,
    history,
    title: draft.title,
    metrics: [...new Set([known.metric, ...known.metrics, ...seen.metrics])],
    structure: draft.structure || known.structure,
    wordings: [
      ...new Set([...draft.wordings.filter((text) => text === ""), ...known.wordings, ...draft.wordings]),
    ].slice(0, MOST_WORDINGS),
    firstSeen: earlierOf(firstSeen, known.firstSeen),
    lastSeen: laterOf(lastSeen, known.lastSeen),
    status: undoesFix ? "open" : known.status,
    returnedAt: undoesFix || isComeback ? lastSeen : known.returnedAt,
  };
}

/** Takes a deleted run out of its clusters' histories. One that no other run saw and no triage needs goes with it. */
export async function forgetRunInHistory(catalog: Catalog, runId: string): Promise<void> {
  const isOther = (sighting: Sighting): boolean => sighting.runId !== runId;
  const all = await readKnownClusters(catalog);
  const targets = new Set(all.map(({ mergedInto }) => mergedInto));
  const touched = all.filter(({ history }) => !history.every(isOther));
  await pLimit(PARALLEL_WRITES).map(touched, async ({ id }) => {
    const left = await catalog.update(
      KNOWN_CLUSTERS,
      id,
      (known) => known && { ...known, history: known.history.filter(isOther) },
    );
    if (left && !isTriaged(left) && !targets.has(id) && left.history.every(({ caseCount }) => caseCount === 0)) {
      await catalog.delete(KNOWN_CLUSTERS, [id]);
    }
  });
}
