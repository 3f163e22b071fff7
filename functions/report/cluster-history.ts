import { z } from "zod";
import type { Cluster } from "../../shared/core/model/cluster.js";
import type { KnownCluster, Sighting } from "../../shared/core/model/known-cluster.js";
import type { Summary } from "../../shared/core/model/summary.js";
import { readDocument, writeDocument } from "../../shared/core/storage/documents.js";
import { printsKey, simulationKey } from "../../shared/core/storage/layout.js";
import { Evidence, type ReadPrints, spanOf, type Witness } from "../../shared/diagnose/history/evidence.js";
import { asTriaged } from "../../shared/diagnose/history/known.js";
import {
  rememberRated,
  rememberSeen,
  rememberUnseen,
  type SightingOf,
} from "../../shared/diagnose/history/remember.js";
import { selectionOf } from "../../shared/diagnose/history/selection.js";
import { readHistory } from "../../shared/engine/files/cluster-history.js";
import type { TaskContext } from "../../shared/engine/tasks/handler.js";
import type { ClusterTally } from "./cluster-tally.js";

/** Of a run's first clusters. */
const MOST_REMEMBERED = 500;

/** Adds the run to its clusters' histories, and returns the clusters with what is known of them. */
export async function recordHistory(
  { platform: { catalog, blobs }, run }: TaskContext,
  tally: ClusterTally,
  metrics: Summary["metrics"],
  clusters: Cluster[],
  groupedBy: Sighting["groupedBy"],
): Promise<{ clusters: Cluster[]; known: KnownCluster[] }> {
  const time = tally.time ?? run.createdAt;
  const selection = selectionOf(run.options);
  const { witnesses } = tally;
  const prints = witnesses.map(({ print }) => print);
  const { scope } = run.options;
  const cases = {
    scope,
    key: await writeDocument(blobs, printsKey(run.id, run.generation), prints),
    span: spanOf(witnesses),
  };
  const sightingOf: SightingOf = (own, agents) => {
    const basis = metrics[own[0] ?? ""]?.basis;
    const [versions, of] = [tally.versionsOf(agents), tally.scoredOf(own, agents)];
    return (
      basis && {
        runId: run.id,
        runName: run.name,
        byMonitor: run.monitor && true,
        selection,
        time,
        basis,
        groupedBy,
        versions,
        of,
        cases,
      }
    );
  };
  const before = await readHistory(blobs, run);
  const seen = tally.seen(run.createdAt).filter(({ draft }, index) => index < MOST_REMEMBERED || before.has(draft.id));
  const readPrints: ReadPrints = async ({ key, ...other }) =>
    other.scope === scope && (await blobs.exists(key)) ? readDocument(blobs, key, z.array(z.string())) : undefined;
  const evidence = (await blobs.exists(simulationKey(run.id)))
    ? Evidence.ofSimulation(witnesses)
    : await Evidence.of(witnesses, earlierRuns(before, witnesses, run.id), readPrints);
  const isFair = !run.monitor?.rated;
  const known = isFair
    ? await rememberSeen(catalog, seen, sightingOf, evidence)
    : await rememberRated(catalog, seen, run.id, witnesses);

  const found = tally.met();
  await rememberUnseen(
    catalog,
    [...before.values()].filter(({ id }) => isFair && !found.has(id)),
    sightingOf,
    evidence,
  );

  const byId = new Map(known.map((row) => [row.id, row]));
  const lastSeen = new Map(seen.map((each) => [each.draft.id, each.lastSeen]));
  const marked = clusters.map((cluster): Cluster => {
    const row = byId.get(cluster.id);
    const triaged = {
      ...asTriaged(cluster, row),
      returned: Boolean(row?.returnedAt && row.returnedAt <= (lastSeen.get(cluster.id) ?? "")),
    };
    // It was counted, so it is not a failure only for some other agent.
    return triaged.status === "not_a_failure" ? { ...triaged, status: "open" } : triaged;
  });
  return { clusters: marked, known };
}

/** One sighting of each other run that the clusters of these cases' agents remember. */
function earlierRuns(known: Map<string, KnownCluster>, witnesses: Witness[], ownId: string): Sighting[] {
  const present = new Set(witnesses.map(({ agent }) => agent));
  const sightings = [...known.values()].flatMap(({ agents, history }) =>
    agents.some((agent) => present.has(agent)) ? history.filter(({ runId }) => runId !== ownId) : [],
  );
  return [...new Map(sightings.map((each) => [each.runId, each])).values()];
}
