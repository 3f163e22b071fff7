import Database from "libsql";
import { z } from "zod";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { UsageError } from "../../core/util/errors.js";

const TABLES = `
  CREATE TABLE runs (id TEXT PRIMARY KEY, name TEXT NOT NULL, settled INTEGER NOT NULL, created_at TEXT NOT NULL, json TEXT NOT NULL);
  CREATE INDEX runs_by_name ON runs (name, created_at);
  -- Monitors make many runs, and no list of runs may read them all.
  CREATE INDEX runs_by_settled ON runs (settled, created_at, id);
  CREATE INDEX runs_of_people ON runs (created_at, id) WHERE json ->> 'monitor' IS NULL;
  CREATE TABLE tasks (
    run_id TEXT NOT NULL, generation INTEGER NOT NULL, task_id TEXT NOT NULL,
    stage TEXT NOT NULL, task_group TEXT NOT NULL, after_group TEXT, status TEXT NOT NULL, json TEXT NOT NULL,
    PRIMARY KEY (run_id, generation, task_id)
  );
  CREATE INDEX tasks_by_group ON tasks (run_id, generation, task_group, status);
  CREATE INDEX tasks_by_after ON tasks (run_id, generation, after_group, status);
  CREATE INDEX tasks_by_stage ON tasks (run_id, generation, stage, status);
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, run_id TEXT NOT NULL, rank INTEGER NOT NULL, due INTEGER NOT NULL, json TEXT NOT NULL
  );
  CREATE INDEX messages_in_order ON messages (run_id, rank, id);
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE answers (key TEXT PRIMARY KEY, json TEXT NOT NULL);
`;

const BUSY_MILLISECONDS = 30_000;

type Value = string | number | null;

/** The home's SQLite file. Several processes may have it open at once. */
export class Db {
  private readonly connection: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  constructor(path: string) {
    this.connection = new Database(path);
    // A stored answer holds its prompt, and takes fewer writes on large pages. Only a new file heeds the size.
    this.connection.exec("PRAGMA page_size = 16384");
    this.connection.exec(`PRAGMA busy_timeout = ${BUSY_MILLISECONDS}; PRAGMA synchronous = NORMAL;`);
    this.useLog();
    // What is deleted is overwritten, since rows and answers quote conversations.
    this.connection.exec("PRAGMA secure_delete = ON");
    this.transaction(() => {
      const [version] = this.column("PRAGMA user_version", [], z.int());
      if (version === 0) this.connection.exec(TABLES);
      if (version !== undefined && version > FORMAT_VERSION) {
        throw new UsageError(
          `${path} has format ${version}, and this lossmap reads format ${FORMAT_VERSION}. Update lossmap, or give another --home.`,
        );
      }
      // The tables are the same in every format so far. The mark keeps an older lossmap from the rows that this one writes.
      if (version !== FORMAT_VERSION) this.connection.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
    });
  }

  /** Returns how many rows changed. */
  run(sql: string, values: Value[]): number {
    return this.prepared(sql).run(values).changes;
  }

  rows<T>(sql: string, values: Value[], schema: z.ZodType<T>): T[] {
    return this.prepared(sql)
      .all(values)
      .map((row) => schema.parse(row));
  }

  /** The first column of each row. */
  column<T>(sql: string, values: Value[], schema: z.ZodType<T>): T[] {
    return this.rows(sql, values, rowSchema).map((row) => schema.parse(Object.values(row)[0]));
  }

  /** The first column of each row, as JSON. */
  documents<T>(sql: string, values: Value[], schema: z.ZodType<T>): T[] {
    return this.column(sql, values, textSchema).map((json) => schema.parse(JSON.parse(json)));
  }

  /** The column `id` of each row. It comes as one text, which for many rows is far quicker. */
  integers(sql: string, values: Value[]): number[] {
    const [json = "[]"] = this.column(`SELECT json_group_array(id) FROM (${sql})`, values, textSchema);
    return JSON.parse(json);
  }

  /** Takes the write lock first, so that nothing changes between its reads and its writes. */
  transaction<T>(work: () => T): T {
    this.connection.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.connection.exec("COMMIT");
      return result;
    } catch (error) {
      // On a full disk SQLite has rolled back already. libsql's own wrapper tries again, and throws that error instead.
      if (this.connection.inTransaction) this.connection.exec("ROLLBACK");
      throw error;
    }
  }

  /** The log holds the earlier contents of pages. */
  emptyLog(): void {
    this.connection.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  /** Rows that moved between pages can leave copies, which deleting does not overwrite. The file also shrinks. */
  rebuild(): void {
    this.connection.exec("VACUUM");
    const [isBusy] = this.column("PRAGMA wal_checkpoint(TRUNCATE)", [], z.int());
    if (isBusy)
      throw new Error("Another program is reading lossmap.db, so its log is not cleared. Close it and ask again.");
  }

  close(): void {
    this.connection.close();
  }

  /** SQLite does not wait for its turn here, which matters when two commands create one home at the same moment. */
  private useLog(): void {
    for (const deadline = Date.now() + BUSY_MILLISECONDS; ; ) {
      try {
        this.connection.exec("PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if (Object(error).code !== "SQLITE_BUSY" || Date.now() > deadline) throw error;
      }
    }
  }

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

const rowSchema = z.record(z.string(), z.unknown());
const textSchema = z.string();
