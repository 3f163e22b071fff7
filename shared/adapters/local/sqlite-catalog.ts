import { z } from "zod";
import { pageOf, planOf, positionOf, searchedRange } from "../../core/catalog/queries.js";
import type { Catalog, RowPage, RowQuery, Table, TermPage, TermQuery } from "../../core/ports.js";
import type { Db } from "./database.js";
import { SqliteTerms } from "./sqlite-terms.js";

const listedSchema = z.object({ json: z.string(), value: z.unknown(), id: z.int() });
const keyedSchema = z.object({ key: z.string(), json: z.string() });
const OF_KEYS = "key IN (SELECT value FROM json_each(?))";

type Page = { limit: number; after?: string };

interface Conditions {
  where: string[];
  values: (string | number)[];
  order: string;
  descending?: boolean;
}

/** Names come from the tables' definitions, never from a request. */
function field(name: string): string {
  return `(fields ->> '${name}')`;
}

export class SqliteCatalog implements Catalog {
  /** More would make a row slow to read. */
  readonly mostTerms = 500_000;
  private readonly created = new Set<string>();
  private readonly terms: SqliteTerms;

  constructor(private readonly db: Db) {
    this.terms = new SqliteTerms(db);
  }

  async get<Row>(table: Table<Row>, keys: string[]): Promise<(Row | undefined)[]> {
    return this.read(table, keys);
  }

  async put<Row>(table: Table<Row>, rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    const name = this.nameOf(table);
    this.db.transaction(() => {
      for (const row of rows) this.write(name, table, row);
    });
  }

  async update<Row>(table: Table<Row>, key: string, change: (row?: Row) => Row | undefined): Promise<Row | undefined> {
    const name = this.nameOf(table);
    return this.db.transaction(() => {
      const [current] = this.read(table, [key]);
      const changed = change(current);
      if (changed) this.write(name, table, changed);
      return changed ?? current;
    });
  }

  async delete<Row>(table: Table<Row>, keys: string[]): Promise<void> {
    const name = this.nameOf(table);
    this.db.transaction(() => {
      if (table.searched) for (const id of this.idsOf(name, keys)) this.terms.delete(name, id);
      this.db.run(`DELETE FROM ${name} WHERE ${OF_KEYS}`, [JSON.stringify(keys)]);
    });
  }

  async list<Row>(table: Table<Row>, query: RowQuery, page: Page): Promise<RowPage<Row>> {
    return this.pageWhere(table, conditions(table, query), page);
  }

  async count<Row>(table: Table<Row>, query: RowQuery): Promise<number> {
    const { where, values } = conditions(table, query);
    const sql = `SELECT count(*) FROM ${this.nameOf(table)} WHERE ${where.join(" AND ")}`;
    return this.db.column(sql, values, z.int())[0] ?? 0;
  }

  async search<Row>(table: Table<Row>, query: TermQuery, page: Page): Promise<TermPage<Row>> {
    const [name, range] = [this.nameOf(table), conditions(table, searchedRange(table, query))];
    const matches = this.terms.matching(name, query.terms);
    // This walks the order's index. To sort the matches instead, SQLite would read each of their large rows.
    const idsAfter = (after?: string): number[] => {
      const { sql, values } = inOrder(range, after);
      return this.db.integers(`SELECT id FROM ${name} ${sql}`, values).filter((id) => matches.has(id));
    };
    const all = idsAfter();
    const ids = (page.after === undefined ? all : idsAfter(page.after)).slice(0, page.limit + 1);
    const shown = { ...range, where: ["id IN (SELECT value FROM json_each(?))"], values: [JSON.stringify(ids)] };
    return { ...this.pageWhere(table, shown, { limit: page.limit }), total: all.length, searchedTo: null };
  }

  async purge({ rebuild = false, deletedOnly = false } = {}): Promise<void> {
    await this.terms.purge(deletedOnly);
    if (rebuild) this.db.rebuild();
    else this.db.emptyLog();
  }

  private pageWhere<Row>(table: Table<Row>, given: Conditions, page: Page): RowPage<Row> {
    const rest = inOrder(given, page.after);
    const sql = `SELECT json, ${given.order} AS value, id FROM ${this.nameOf(table)} ${rest.sql} LIMIT ?`;
    const found = this.db.rows(sql, [...rest.values, page.limit + 1], listedSchema).map(({ json, value, id }) => ({
      row: table.schema.parse(JSON.parse(json)),
      position: [value, String(id)],
    }));
    return pageOf(found, page.limit);
  }

  private read<Row>(table: Table<Row>, keys: string[]): (Row | undefined)[] {
    const sql = `SELECT key, json FROM ${this.nameOf(table)} WHERE ${OF_KEYS}`;
    const found = new Map(this.db.rows(sql, [JSON.stringify(keys)], keyedSchema).map(({ key, json }) => [key, json]));
    return keys.map((key) => found.get(key)).map((json) => (json ? table.schema.parse(JSON.parse(json)) : undefined));
  }

  private write<Row>(name: string, table: Table<Row>, row: Row): void {
    const sql = `INSERT INTO ${name} (key, fields, json) VALUES (? ->> '$', ?, ?)
      ON CONFLICT (key) DO UPDATE SET fields = excluded.fields, json = excluded.json`;
    this.db.run(
      sql,
      [table.keyOf(row), table.fieldsOf(row), row].map((value) => JSON.stringify(value)),
    );
    if (!table.searched) return;
    for (const id of this.idsOf(name, [table.keyOf(row)])) this.terms.set(name, id, table.searched.termsOf(row));
  }

  private idsOf(name: string, keys: string[]): number[] {
    return this.db.column(`SELECT id FROM ${name} WHERE ${OF_KEYS}`, [JSON.stringify(keys)], z.int());
  }

  /** A table and its indexes are made at first use, so a new one needs no migration. */
  private nameOf<Row>(table: Table<Row>): string {
    const name = `catalog_${table.name.replace(/\W/g, "_")}`;
    if (this.created.has(name)) return name;
    const columns = "id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, fields TEXT NOT NULL, json TEXT NOT NULL";
    this.db.run(`CREATE TABLE IF NOT EXISTS ${name} (${columns})`, []);
    for (const fields of table.indexes.map(({ equal, order }) => [...equal, order])) {
      this.db.run(`CREATE INDEX IF NOT EXISTS ${name}_by_${fields.join("_")} ON ${name} (${fields.map(field)})`, []);
    }
    this.created.add(name);
    return name;
  }
}

function inOrder(given: Conditions, after: string | undefined): { sql: string; values: Conditions["values"] } {
  const [where, values] = [[...given.where], [...given.values]];
  const [order, beyond, direction] = given.descending ? [given.order, "<", "DESC"] : [given.order, ">", "ASC"];
  if (after !== undefined) {
    const [value, id] = positionOf(after);
    where.push(`${order} ${beyond}= ? AND (${order} ${beyond} ? OR id ${beyond} ?)`);
    values.push(value, value, Number(id));
  }
  return { sql: `WHERE ${where.join(" AND ")} ORDER BY ${order} ${direction}, id ${direction}`, values };
}

function conditions<Row>(table: Table<Row>, query: RowQuery): Conditions {
  const { index, fixed } = planOf(table, query);
  const given = [
    ...fixed.map(([name, value]) => ({ test: `${field(name)} IS`, value })),
    { test: `${field(query.order)} >=`, value: query.from },
    { test: `${field(query.order)} <`, value: query.below },
  ].filter(({ value }) => value !== undefined);
  return {
    // As JSON, so that a value is read just as its stored twin is.
    where: ["true", ...given.map(({ test }) => `${test} (? ->> '$')`)],
    values: given.map(({ value }) => JSON.stringify(value)),
    order: field(query.order),
    descending: index.descending,
  };
}
