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
/** Each write to a full-text index costs as much as many rows do, so rows queue up until this many, or a search. */
const ROWS_AT_ONCE = 200;
const QUEUE = "queued_terms";

/** The terms of the catalog's searched tables. `table` is a name in the database, and `id` a row's there. */
export class SqliteTerms {
  private readonly withDeletions = new Set<string>();
  private queued = 0;

  constructor(private readonly db: Db) {}

  /** Call it, as `delete`, in the transaction that changes the row. */
  set(table: string, id: number, terms: string): void {
    const part = partOf(table, id);
    this.makeQueue();
    this.db.run(`CREATE VIRTUAL TABLE IF NOT EXISTS ${part} USING fts5 (terms, ${OPTIONS})`, []);
    this.db.run(`DELETE FROM ${part} WHERE rowid = CAST(? AS INTEGER)`, [id]);
    this.db.run(`DELETE FROM ${QUEUE} WHERE part = ? AND id = ?`, [part, id]);
    if (!terms) return;
    this.db.run(`INSERT INTO ${QUEUE} (part, id, terms) VALUES (?, ?, ?)`, [part, id, terms]);
    if (++this.queued >= ROWS_AT_ONCE) this.writeQueued();
  }

  delete(table: string, id: number): void {
    this.set(table, id, "");
    this.withDeletions.add(partOf(table, id));
  }

  /** The ids of the rows that have a term of every list. */
  matching(table: string, terms: string[][]): Set<number> {
    this.makeQueue();
    if (this.queuedParts().length > 0) this.db.transaction(() => this.writeQueued());
    const parts = terms.every((choices) => choices.length > 0) ? this.partsOf(table) : [];
    const match = terms.map((choices) => `("${choices.join('" OR "')}")`).join(" AND ");
    return new Set(parts.flatMap((part) => this.db.integers(`SELECT rowid AS id FROM ${part}(?)`, [match])));
  }

  async purge(deletedOnly: boolean): Promise<void> {
    for (const part of deletedOnly ? [...this.withDeletions] : this.partsOf("catalog_*")) {
      this.db.run(`INSERT INTO ${part} (${part}) VALUES ('optimize')`, []);
      this.withDeletions.delete(part);
      await setImmediate();
    }
  }

  private makeQueue(): void {
    this.db.run(`CREATE TABLE IF NOT EXISTS ${QUEUE} (part TEXT, id INTEGER, terms TEXT, PRIMARY KEY (part, id))`, []);
  }

  private queuedParts(): string[] {
    return this.db.column(`SELECT DISTINCT part FROM ${QUEUE}`, [], z.string());
  }

  private writeQueued(): void {
    for (const part of this.queuedParts()) {
      this.db.run(`INSERT INTO ${part} (rowid, terms) SELECT id, terms FROM ${QUEUE} WHERE part = ? ORDER BY id`, [
        part,
      ]);
    }
    this.db.run(`DELETE FROM ${QUEUE}`, []);
    this.queued = 0;
  }

  private partsOf(table: string): string[] {
    return this.db.column("SELECT name FROM sqlite_schema WHERE name GLOB ?", [`${table}_fts*[0-9]`], z.string());
  }
}

function partOf(table: string, id: number): string {
  return `${table}_fts${Math.floor(id / ROWS_IN_A_STRETCH) % PARTS}`;
}
