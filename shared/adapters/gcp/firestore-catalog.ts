import type { DocumentReference, DocumentSnapshot, Firestore, Query } from "@google-cloud/firestore";
import { addDays } from "date-fns/addDays";
import { cursorOf, pageOf, planOf, positionOf, searchedRange } from "../../core/catalog/queries.js";
import type { Catalog, Clock, RowPage, RowQuery, Table, TermPage, TermQuery } from "../../core/ports.js";
import { decode, documentId, encode } from "./firestore-documents.js";
import { TERMS_FIELD } from "./indexes.js";
import { GRPC, succeeds } from "./status.js";

/** How many values `array-contains-any` takes. */
const MOST_CHOICES = 30;
/** How many rows one request of a search reads. */
const MOST_SEARCHED = 500;

export class FirestoreCatalog implements Catalog {
  /** A document has at most 1 MiB and 40,000 index entries, and holds each term twice. */
  readonly mostTerms = 30_000;

  constructor(
    private readonly firestore: Firestore,
    private readonly clock: Clock,
    private readonly retentionDays: number,
  ) {}

  async get<Row>(table: Table<Row>, keys: string[]): Promise<(Row | undefined)[]> {
    if (keys.length === 0) return [];
    const found = await this.firestore.getAll(...keys.map((key) => this.at(table, key)));
    return found.map((snapshot) => rowOf(table, snapshot));
  }

  async put<Row>(table: Table<Row>, rows: Row[]): Promise<void> {
    // The writer keeps no order, so of two rows with one key only the last is sent.
    const documents = new Map(rows.map((row) => [table.keyOf(row), this.documentOf(table, row)]));
    const writer = this.firestore.bulkWriter();
    await Promise.all([...[...documents].map(([key, data]) => writer.set(this.at(table, key), data)), writer.close()]);
  }

  /** A compare-and-set, as for runs and tasks. */
  async update<Row>(table: Table<Row>, key: string, change: (row?: Row) => Row | undefined): Promise<Row | undefined> {
    for (;;) {
      const snapshot = await this.at(table, key).get();
      const current = rowOf(table, snapshot);
      const changed = change(current);
      if (!changed) return current;
      const { ref, exists, updateTime: lastUpdateTime } = snapshot;
      const data = this.documentOf(table, changed);
      const write = exists ? ref.update(data, { lastUpdateTime }) : ref.create(data);
      if (await succeeds(write, GRPC.failedPrecondition, GRPC.notFound, GRPC.alreadyExists)) return changed;
    }
  }

  async delete<Row>(table: Table<Row>, keys: string[]): Promise<void> {
    const writer = this.firestore.bulkWriter();
    await Promise.all([...keys.map((key) => writer.delete(this.at(table, key))), writer.close()]);
  }

  async list<Row>(table: Table<Row>, query: RowQuery, page: { limit: number; after?: string }): Promise<RowPage<Row>> {
    const all = this.matching(table, query);
    const { docs } = await (page.after === undefined ? all : all.startAfter(...positionOf(page.after)))
      .limit(page.limit + 1)
      .get();
    const found = docs.map((doc) => ({ row: decode(table.schema, doc), position: [doc.get(query.order), doc.id] }));
    return pageOf(found, page.limit);
  }

  /** An index serves one list of terms. The others are tested on a bounded number of the rows that it gives. */
  async search<Row>(
    table: Table<Row>,
    query: TermQuery,
    page: { limit: number; after?: string },
  ): Promise<TermPage<Row>> {
    const range = searchedRange(table, query);
    if (query.terms.some((choices) => choices.length === 0))
      return { rows: [], next: null, total: 0, searchedTo: null };
    const served = query.terms.find((choices) => choices.length <= MOST_CHOICES);
    const others = query.terms.filter((choices) => choices !== served);
    const inRange = this.matching(table, range);
    const all = served ? inRange.where(TERMS_FIELD, "array-contains-any", served) : inRange;
    const most = others.length > 0 ? Math.max(MOST_SEARCHED, page.limit) : page.limit;
    const rest = page.after === undefined ? all : all.startAfter(...positionOf(page.after));
    const { docs } = await rest.limit(most + 1).get();
    const positionAt = (doc: DocumentSnapshot): [string | number, string] => [doc.get(range.order), doc.id];
    const matches = docs.filter((doc) => {
      const own = new Set<string>(doc.get(TERMS_FIELD));
      return others.every((choices) => choices.some((term) => own.has(term)));
    });
    const rows = matches
      .slice(0, page.limit + 1)
      .map((doc) => ({ row: decode(table.schema, doc), position: positionAt(doc) }));
    const found = pageOf(rows, page.limit);
    if (others.length === 0) return { ...found, total: (await all.count().get()).data().count, searchedTo: null };
    const last = docs[most];
    const total = last || page.after !== undefined ? null : matches.length;
    if (found.next !== null || !last) return { ...found, total, searchedTo: null };
    return { rows: found.rows, next: cursorOf(positionAt(last)), total, searchedTo: positionAt(last)[0] };
  }

  /** Firestore has no files of lossmap's to clear. */
  async purge(): Promise<void> {}

  async count<Row>(table: Table<Row>, query: RowQuery): Promise<number> {
    return (await this.matching(table, query).count().get()).data().count;
  }

  private matching<Row>(table: Table<Row>, query: RowQuery): Query {
    const { index, fixed } = planOf(table, query);
    const direction = index.descending ? "desc" : "asc";
    let found: Query = this.firestore.collection(table.name);
    for (const [field, value] of fixed) found = found.where(field, "==", value);
    if (query.from !== undefined) found = found.where(query.order, ">=", query.from);
    if (query.below !== undefined) found = found.where(query.order, "<", query.below);
    return found.orderBy(query.order, direction).orderBy("__name__", direction);
  }

  private at<Row>(table: Table<Row>, key: string): DocumentReference {
    return this.firestore.collection(table.name).doc(documentId([key]));
  }

  private documentOf<Row>(table: Table<Row>, row: Row): ReturnType<typeof encode> {
    const written = table.expiresFrom?.(row) ?? this.clock.now();
    const expiry = table.expires && { expireAt: addDays(written, this.retentionDays) };
    const terms = table.searched && { [TERMS_FIELD]: table.searched.termsOf(row).split(" ").filter(Boolean) };
    return encode(table.name, row, { ...table.fieldsOf(row), ...expiry, ...terms });
  }
}

function rowOf<Row>(table: Table<Row>, snapshot: DocumentSnapshot): Row | undefined {
  return snapshot.exists ? decode(table.schema, snapshot) : undefined;
}
