import {
  COMPOSITE_INDEXES,
  INDEX_EXEMPTIONS,
  type IndexField,
  TERMS_FIELD,
  TTL_FIELDS,
} from "../../shared/adapters/gcp/indexes.js";
import { planOf } from "../../shared/core/catalog/queries.js";
import { TABLES } from "../../shared/core/catalog/tables.js";
import type { Table, TableIndex } from "../../shared/core/ports.js";

type Field = { collection: string; field: string };

export interface FirestorePlan {
  indexes: { collection: string; fields: IndexField[] }[];
  ttl: Field[];
  exemptions: Field[];
}

/** What infra/contract/firestore.json must hold, for the runs' state and for the catalog. */
export function planFirestore(tables: Table<unknown>[] = TABLES): FirestorePlan {
  // Every field has an index of its own, in both directions, and Firestore refuses a composite one of a single field.
  const indexes = tables.flatMap(({ name, indexes }) =>
    indexes.filter(({ equal }) => equal.length > 0).map((index) => ({ collection: name, fields: fieldsOf(index) })),
  );
  const searched = tables.flatMap((table) => (table.searched ? termIndexOf(table, table.searched.order) : []));
  const terms = searched.map(({ collection }) => ({ collection, field: TERMS_FIELD }));
  const ttl = tables.filter(({ expires }) => expires).map(({ name }) => ({ collection: name, field: "expireAt" }));
  const rows = tables.map(({ name }) => ({ collection: name, field: "json" }));
  return {
    indexes: [...COMPOSITE_INDEXES, ...indexes, ...searched],
    ttl: [...TTL_FIELDS, ...ttl],
    exemptions: [...INDEX_EXEMPTIONS, ...ttl, ...rows, ...terms],
  };
}

function termIndexOf(table: Table<unknown>, order: string): FirestorePlan["indexes"][number] {
  const { index } = planOf(table, { order });
  return { collection: table.name, fields: [{ path: TERMS_FIELD, order: "CONTAINS" }, ...fieldsOf(index)] };
}

function fieldsOf({ equal, order, descending }: TableIndex): IndexField[] {
  return [
    ...equal.map((path): IndexField => ({ path, order: "ASCENDING" })),
    { path: order, order: descending ? "DESCENDING" : "ASCENDING" },
  ];
}
