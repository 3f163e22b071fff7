import { type KnownCluster, knownClusterSchema } from "../model/known-cluster.js";
import type { Table } from "../ports.js";

export function isTriaged({ name, status, ticket, mergedInto }: KnownCluster): boolean {
  return status !== "open" || (name ?? ticket ?? mergedInto) !== null;
}

export const KNOWN_CLUSTERS: Table<KnownCluster> = {
  name: "clusters",
  schema: knownClusterSchema,
  keyOf: ({ id }) => id,
  fieldsOf: (row) => ({ lastSeen: row.lastSeen, triaged: isTriaged(row), ratedAt: row.rated?.at(-1)?.time ?? "" }),
  indexes: [
    ...[[], ["triaged"]].map((equal) => ({ equal, order: "lastSeen", descending: true })),
    { equal: [], order: "ratedAt", descending: true },
  ],
};

export const CLUSTER_TABLES: Table<unknown>[] = [KNOWN_CLUSTERS];
