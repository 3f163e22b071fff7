/** What Firestore must be told before it serves lossmap's queries. The emulator asks for none of it. */

export type Collection = "runs" | "tasks" | "settings";

export interface IndexField {
  path: string;
  /** CONTAINS is for a list, which has an entry for each of its items. */
  order: "ASCENDING" | "DESCENDING" | "CONTAINS";
}

/** The field that lists the terms of a searched table's row. */
export const TERMS_FIELD = "terms";

export interface CompositeIndex {
  collection: Collection;
  fields: IndexField[];
}

function ascending(...paths: string[]): IndexField[] {
  return paths.map((path) => ({ path, order: "ASCENDING" }));
}

export const NEWEST_FIRST: IndexField[] = ["createdAt", "id"].map((path) => ({ path, order: "DESCENDING" }));

export const COMPOSITE_INDEXES: CompositeIndex[] = [
  { collection: "runs", fields: [...ascending("listed"), ...NEWEST_FIRST] },
  { collection: "runs", fields: [...ascending("name"), ...NEWEST_FIRST] },
  { collection: "runs", fields: [...ascending("settled"), ...NEWEST_FIRST] },
  { collection: "runs", fields: [...ascending("name", "settled"), ...NEWEST_FIRST] },
  { collection: "tasks", fields: ascending("runId", "generation", "status") },
  { collection: "tasks", fields: ascending("runId", "generation", "group", "status") },
  { collection: "tasks", fields: ascending("runId", "generation", "after", "status") },
  { collection: "tasks", fields: ascending("runId", "generation", "stage", "status") },
  { collection: "tasks", fields: ascending("runId", "generation", "leased", "status") },
];

export const TTL_FIELDS: { collection: Collection; field: string }[] = [
  { collection: "runs", field: "expireAt" },
  { collection: "tasks", field: "expireAt" },
];

/** Fields with no index of their own. An indexed time that only rises would cap its collection at 500 writes a second. */
export const INDEX_EXEMPTIONS: { collection: Collection; field: string }[] = [
  ...TTL_FIELDS,
  { collection: "runs", field: "json" },
  { collection: "tasks", field: "json" },
  { collection: "settings", field: "json" },
];

/** Every query passes here, so one that lacks its index fails on the emulator too. */
export function assertIndexed(collection: Collection, equal: string[], order: IndexField[]): void {
  const needed = [...ascending(...equal), ...order];
  const served =
    needed.length > 1
      ? COMPOSITE_INDEXES.some((index) => index.collection === collection && spell(index.fields) === spell(needed))
      : !INDEX_EXEMPTIONS.some((exempt) => exempt.collection === collection && exempt.field === needed[0]?.path);
  if (!served) throw new Error(`No index of ${collection} serves a query by ${spell(needed)}.`);
}

function spell(fields: IndexField[]): string {
  return fields.map(({ path, order }) => `${path} ${order.toLowerCase()}`).join(", ");
}
