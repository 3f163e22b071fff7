import { z } from "zod";
import type { Catalog, Indexed, RowPage, RowQuery, Table, TableIndex, TermQuery } from "../ports.js";
import { FieldError } from "../util/errors.js";
import { tryParseJson } from "../util/json.js";

/** What the catalog's adapters and its users share. */

const PAGE_ROWS = 500;

/** A row's value of the order, and its id in the store. */
const positionSchema = z.tuple([z.union([z.string(), z.number()]), z.string().regex(/^\w{1,64}$/)]);
export type Position = z.infer<typeof positionSchema>;

/** SQLite would serve a query with no index by a scan, and Firestore's emulator too. Only the real one refuses it. */
export function planOf<Row>(table: Table<Row>, query: RowQuery): { index: TableIndex; fixed: [string, Indexed][] } {
  const fixed = Object.entries(query.where ?? {}).filter((entry): entry is [string, Indexed] => entry[1] !== undefined);
  const fields = fixed.map(([field]) => field);
  const index = table.indexes.find(
    ({ equal, order }) =>
      order === query.order && equal.length === fields.length && equal.every((field) => fields.includes(field)),
  );
  if (!index) throw new Error(`No index of ${table.name} serves a query by ${[...fields, query.order].join(", ")}.`);
  return { index, fixed };
}

/** The query by which a search reads a table in order. */
export function searchedRange<Row>({ name, searched }: Table<Row>, { from, below }: TermQuery): RowQuery {
  if (!searched) throw new Error(`The table ${name} has no terms.`);
  return { order: searched.order, from, below };
}

/** `found` holds one row more than the page if there is a next. */
export function pageOf<Row>(found: { row: Row; position: unknown[] }[], limit: number): RowPage<Row> {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    rows: found.slice(0, limit).map(({ row }) => row),
    next: last ? cursorOf(last.position) : null,
  };
}

export function cursorOf(position: unknown[]): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

export function positionOf(after: string): Position {
  const position = positionSchema.safeParse(tryParseJson(String(Buffer.from(after, "base64url")))).data;
  if (!position) throw new FieldError("cursor", "It is not one that a page gave. Start again from the first page.");
  return position;
}

/** Every row that matches, read a page at a time. */
export async function* eachRow<Row>(catalog: Catalog, table: Table<Row>, query: RowQuery): AsyncGenerator<Row> {
  for (let after: string | undefined; ; ) {
    const { rows, next } = await catalog.list(table, query, { limit: PAGE_ROWS, after });
    yield* rows;
    if (next === null) return;
    after = next;
  }
}

/** For a query that matches few enough to hold at once. */
export async function allRows<Row>(catalog: Catalog, table: Table<Row>, query: RowQuery): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of eachRow(catalog, table, query)) rows.push(row);
  return rows;
}
