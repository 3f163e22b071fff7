import { KNOWN_CLUSTERS } from "../../core/catalog/clusters.js";
import { allRows, eachRow } from "../../core/catalog/queries.js";
import type { Cluster } from "../../core/model/cluster.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { KnownCluster } from "../../core/model/known-cluster.js";
import type { Catalog, RowPage } from "../../core/ports.js";
import { migrateClusters } from "./format-1.js";

const MOST_UNTRIAGED = 2000;

/** The clusters that a run's losses are matched against: all that a person has touched, and the latest of the rest. */
export async function readKnownClusters(catalog: Catalog): Promise<KnownCluster[]> {
  const rows = await readRows(catalog);
  if (rows.every(({ formatVersion }) => formatVersion === FORMAT_VERSION)) return rows;
  await migrateClusters(catalog, rows);
  return readRows(catalog);
}

async function readRows(catalog: Catalog): Promise<KnownCluster[]> {
  const order = "lastSeen";
  const { rows } = await catalog.list(KNOWN_CLUSTERS, { where: { triaged: false }, order }, { limit: MOST_UNTRIAGED });
  for await (const row of eachRow(catalog, KNOWN_CLUSTERS, { where: { triaged: true }, order })) rows.push(row);
  return rows;
}

/** All that a person has touched, the last seen first. */
export async function readTriagedClusters(catalog: Catalog): Promise<KnownCluster[]> {
  const rows = await allRows(catalog, KNOWN_CLUSTERS, { where: { triaged: true }, order: "lastSeen" });
  return rows.filter(({ sameAs }) => !sameAs);
}

/** Those that badly rated sessions have shown from this day on, the latest first. */
export async function readRatedClusters(catalog: Catalog, from = "0"): Promise<KnownCluster[]> {
  return (await catalog.list(KNOWN_CLUSTERS, { order: "ratedAt", from }, { limit: MOST_UNTRIAGED })).rows;
}

/** The last seen first, each cluster once. */
export async function listKnownClusters(
  catalog: Catalog,
  page: { limit: number; after?: string },
): Promise<RowPage<KnownCluster>> {
  const { rows, next } = await catalog.list(KNOWN_CLUSTERS, { order: "lastSeen" }, page);
  return { rows: rows.filter(({ sameAs }) => !sameAs), next };
}

/** For an id that is only another one of a cluster, that cluster. */
export async function getKnownClusters(catalog: Catalog, ids: string[]): Promise<(KnownCluster | undefined)[]> {
  const rows = await catalog.get(KNOWN_CLUSTERS, ids);
  if (!rows.some((row) => row?.sameAs)) return rows;
  return catalog.get(
    KNOWN_CLUSTERS,
    ids.map((id, index) => rows[index]?.sameAs ?? id),
  );
}

type Triaged = Pick<Cluster, "id" | "title"> & Partial<Pick<Cluster, "status" | "ticket">>;

export function asTriaged<Item extends Triaged>(cluster: Item, known: KnownCluster | undefined): Item {
  if (!known) return cluster;
  return { ...cluster, title: known.name ?? cluster.title, status: known.status, ticket: known.ticket };
}

/** A run's clusters with the names, statuses and tickets that people have given them since. */
export async function withTriage<Item extends Triaged>(catalog: Catalog, clusters: Item[]): Promise<Item[]> {
  const ids = clusters.map(({ id }) => id);
  const known = await getKnownClusters(catalog, ids);
  return clusters.map((cluster, index) => asTriaged(cluster, known[index]));
}

/** For each of these clusters that was merged, the one that it now is a part of. */
export async function mergedIds(catalog: Catalog, ids: string[]): Promise<Map<string, string>> {
  const known = await getKnownClusters(catalog, ids);
  const present = ids.map((id, index): [string, string] => [id, known[index]?.mergedInto ?? known[index]?.id ?? id]);
  return new Map(present.filter(([id, into]) => id !== into));
}
