import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Db } from "./database.js";

/**
 * A full-text index only marks a row as deleted, and keeps its terms until it is written anew. So a table's index
 * comes in parts, each for rows that came at about one time, and a purge writes only those that have changed.
 */
const [ROWS_IN_A_STRETCH, PARTS] = [4096, 128];
/** It keeps only which rows have a term. */
const OPTIONS = "content = '', contentless_delete = 1, detail = none, tokenize = ascii";

/** The terms of the catalog's searched tables. `table` is a name in the database, and `id` a row's there. */
export class SqliteTerms {
  constructor(private readonly db: Db) {}

  /** Call it in the transaction that writes or deletes the row. */
  set(table: string, id: number, terms: string): void {
    const part = `${table}_fts${Math.floor(id / ROWS_IN_A_STRETCH) % PARTS}`;
    this.db.run(`CREATE VIRTUAL TABLE IF NOT EXISTS ${part} USING fts5 (terms, ${OPTIONS})`, []);
    this.db.run(`DELETE FROM ${part} WHERE rowid = CAST(? AS INTEGER)`, [id]);
    if (terms) this.db.run(`INSERT INTO ${part} (rowid, terms) VALUES (CAST(? AS INTEGER), ?)`, [id, terms]);
  }

  /** A query for the ids of the rows that have a term of every list. */
  matching(table: string, terms: string[][]): { sql: string; values: string[] } {
    const parts = terms.every((choices) => choices.length > 0) ? this.partsOf(table) : [];
    const match = terms.map((choices) => `("${choices.join('" OR "')}")`).join(" AND ");
    return {
      sql: parts.map((part) => `SELECT rowid FROM ${part}(?)`).join(" UNION ALL "),
      values: parts.map(() => match),
    };
  }

  async purge(): Promise<void> {
    for (const part of this.partsOf("catalog_*")) {
      this.db.run(`INSERT INTO ${part} (${part}) VALUES ('optimize')`, []);
      await setImmediate();
    }
  }

  private partsOf(table: string): string[] {
    return this.db.column("SELECT name FROM sqlite_schema WHERE name GLOB ?", [`${table}_fts*[0-9]`], z.string());
  }
}
