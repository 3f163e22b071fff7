import type { z } from "zod";
import type { StoredAnswer } from "./model/judge.js";
import type { Input, Run } from "./model/run.js";
import type { Summary } from "./model/summary.js";
import type { Task, TaskRef } from "./model/task.js";

/** Delivers each message at least once, in any order. */
export interface Queue {
  publish(refs: TaskRef[]): Promise<void>;
}

export type Generation = Pick<TaskRef, "runId" | "generation">;

/** Runs and their tasks. An `update` is atomic: `change` may be called again, and undefined leaves things as they are. */
export interface State {
  /** False if a run with that id exists. */
  createRun(run: Run): Promise<boolean>;
  getRun(id: string): Promise<Run | undefined>;
  /** Newest first, and by falling id in a tie. Without `name` or `settled`, the runs of monitors are left out. */
  listRuns(query: {
    name?: string;
    settled?: boolean;
    /** The last run of the page before. */
    after?: Pick<Run, "createdAt" | "id">;
    limit: number;
  }): Promise<Run[]>;
  /** Returns the run as it then stands. */
  updateRun(id: string, change: (run: Run) => Run | undefined): Promise<Run | undefined>;
  /** Deletes its record and its tasks. */
  deleteRun(id: string): Promise<void>;

  /** Small values that outlast a run, such as the last output path. */
  getSetting(name: string): Promise<string | undefined>;
  setSetting(name: string, value: string): Promise<void>;

  /** Leaves alone the tasks that exist, and returns how many were new. */
  addTasks(tasks: Task[]): Promise<number>;
  getTask(ref: TaskRef): Promise<Task | undefined>;
  /** Returns the task as it then stands. */
  updateTask(ref: TaskRef, change: (task: Task) => Task | undefined): Promise<Task | undefined>;
  /** In order of id. With a limit, it may be any of those that match. */
  listTasks(of: Generation, query: TaskQuery, limit?: number): Promise<Task[]>;
  /** Counts by index, without reading the tasks. */
  countTasks(of: Generation, query: TaskQuery): Promise<number>;
}

/** Takes a status and at most one of the other fields, since each combination needs an index. */
export interface TaskQuery {
  group?: string;
  stage?: Task["stage"];
  /** The group that the tasks wait for. */
  after?: string;
  /** Whether a lease is on record, live or run out. */
  leased?: boolean;
  status?: Task["status"][];
}

export type Indexed = string | number | boolean | null;

/** Serves the queries that fix exactly the fields of `equal`, and go by `order`, whose values are never null. */
export interface TableIndex {
  equal: string[];
  order: string;
  descending?: boolean;
}

/** A kind of row in the catalog. A row is small: content goes into blobs. */
export interface Table<Row> {
  name: string;
  schema: z.ZodType<Row>;
  keyOf(row: Row): string;
  /** The values that the indexes name. */
  fieldsOf(row: Row): Record<string, Indexed>;
  indexes: TableIndex[];
  /** In the cloud a row is deleted when the retention time has passed since it was last written. */
  expires?: boolean;
  /** The time from which that is counted instead. */
  expiresFrom?(row: Row): number;
  /** For `search`. A term has lower-case ASCII letters and digits, and spaces part them. An index must go by `order` alone. */
  searched?: { termsOf(row: Row): string; order: string };
}

/** It must match one of the table's indexes, which also gives the direction. */
export interface RowQuery {
  /** A field that is undefined is not fixed. */
  where?: Record<string, Indexed | undefined>;
  order: string;
  /** Bounds on the value of `order`. */
  from?: string | number;
  below?: string | number;
}

export interface RowPage<Row> {
  rows: Row[];
  /** The `after` of the next page; null if this is the last. */
  next: string | null;
}

export interface TermQuery extends Pick<RowQuery, "from" | "below"> {
  /** A row must have a term of every list. There is at least one list, and the one that the fewest rows meet comes first. */
  terms: string[][];
}

export interface TermPage<Row> extends RowPage<Row> {
  /** How many match on all pages; null if only reading them all would tell. */
  total: number | null;
  /** Null unless the search stopped at its bound before the page was full: then the value of the order that it reached. */
  searchedTo: string | number | null;
}

/** Indexed rows that outlast runs. */
export interface Catalog {
  /** How many terms a row can have. */
  readonly mostTerms: number;
  /** In the order of the keys. */
  get<Row>(table: Table<Row>, keys: string[]): Promise<(Row | undefined)[]>;
  /** Adds or replaces each row. The rows are not written as one. */
  put<Row>(table: Table<Row>, rows: Row[]): Promise<void>;
  /** Atomic, as `State`'s updates are, and it may create the row. Returns the row as it then stands. */
  update<Row>(table: Table<Row>, key: string, change: (row?: Row) => Row | undefined): Promise<Row | undefined>;
  delete<Row>(table: Table<Row>, keys: string[]): Promise<void>;
  /** Rows that tie come in an order that stays the same. */
  list<Row>(table: Table<Row>, query: RowQuery, page: { limit: number; after?: string }): Promise<RowPage<Row>>;
  count<Row>(table: Table<Row>, query: RowQuery): Promise<number>;
  /** A page may be short or empty although it has a `next`. */
  search<Row>(table: Table<Row>, query: TermQuery, page: { limit: number; after?: string }): Promise<TermPage<Row>>;
  /**
   * Clears what was deleted or replaced from the database's own files, where it can linger. `rebuild` is slow and sure.
   * `deletedOnly` is quick in a large store: of the terms, it clears only all that the rows just deleted ever had.
   */
  purge(options?: { rebuild?: boolean; deletedOnly?: boolean }): Promise<void>;
}

/** `end` is exclusive. */
export interface ByteRange {
  start: number;
  end: number;
}

/** Immutable content under keys such as `runs/ID/summary.json`. */
export interface Blobs {
  /** Writes it whole or not at all. If the key exists the first content stays, and the result is false. */
  create(key: string, content: string | Uint8Array | AsyncIterable<string | Uint8Array>): Promise<boolean>;
  /** As `create`, but it takes the place of what is there. Only for content that a person deletes or sends again. */
  replace(key: string, content: string | Uint8Array | AsyncIterable<string | Uint8Array>): Promise<void>;
  exists(key: string): Promise<boolean>;
  /** Rejects if there is no such blob. */
  read(key: string, range?: ByteRange): Promise<Buffer>;
  stream(key: string): AsyncIterable<Buffer>;
  /** The keys below a prefix that ends in a slash, in any order. */
  list(prefix: string): Promise<string[]>;
  /** Creates `key` from the parts, in order. */
  concatenate(key: string, parts: string[]): Promise<void>;
  /** Those that do not exist are passed over. */
  delete(keys: string[]): Promise<void>;
  /** Deletes everything below a prefix that ends in a slash. It may stop short once the signal has fired. */
  deleteFolder(prefix: string, signal?: AbortSignal): Promise<void>;
}

/** The judge's valid answers, by a hash of what was asked. */
export interface Answers {
  get(key: string): Promise<StoredAnswer | undefined>;
  /** Returns the answer that is stored, which is another's if that came first. */
  add(key: string, answer: StoredAnswer): Promise<StoredAnswer>;
  /** The keys of those that these runs paid for. It reads every answer. */
  paidBy(runIds: string[]): Promise<string[]>;
  delete(keys: string[]): Promise<void>;
}

/** The user's files. */
export interface Source {
  /** The files that a name stands for: itself, or those below a folder, in order of name. It may stop at `enough`. */
  list(name: string, enough?: number): Promise<Input[]>;
  /** Its bytes from `start` on. */
  open(location: string, start?: number): AsyncIterable<Buffer>;
  /** Opens a record of an input's masked copy. It gives undefined for one that was sealed elsewhere. */
  unseal?(sealed: unknown): Promise<unknown>;
}

/** Tells the world outside that a run has ended. It may be called more than once for one ending. */
export interface Outlet {
  announce(run: Run, summary: Summary): Promise<void>;
}

export interface GaugePoint {
  name: string;
  labels: Record<string, string>;
  value: number;
}

/** Takes the latest values of series that dashboards and alerts outside lossmap watch. */
export interface Gauges {
  write(points: GaugePoint[]): Promise<void>;
}

export interface Clock {
  now(): number;
  /** Resolves early, without an error, when the signal fires. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
}

/** Takes what happens, for a progress bar or a structured log. Never message content, never a secret. */
export type Log = (entry: LogEntry) => void;

export type LogEntry =
  | { event: "judge_answered"; cached: boolean }
  | { event: "judge_waiting"; milliseconds: number; cause: string; isOpenEnded?: true }
  | { event: "judge_halted"; reason: string }
  | { event: "task_finished"; task: TaskRef; milliseconds: number }
  | { event: "task_failed"; task: TaskRef; error: string; final: boolean }
  | { event: "task_handed_back"; task: TaskRef }
  | { event: "fetch_planned"; source: string; traces: number; seconds: number }
  | { event: "run_ended"; runId: string; state: Run["state"] }
  | { event: "daily_cap_reached"; runId: string }
  | { event: "run_woken"; runId: string; tasks: number }
  | { event: "run_unattended"; runId: string; error: string }
  | { event: "regression_found"; runId: string; metrics: string[] }
  | { event: "comparison_failed"; runId: string; error: string }
  | { event: "webhook_failed"; error: string }
  | { event: "monitor_cycle"; monitorId: string; counts: Record<string, number> }
  | { event: "monitor_alert"; monitorId: string; kind: string; metric: string | null; raised: boolean }
  | { event: "gauges_failed"; error: string }
  | { event: "operator_act"; who: string; act: string; subject: string }
  | { event: "message_refused"; reason: string }
  | { event: "delivery_failed"; error: string }
  | { event: "tracing_failed"; error: string };

/** The process that holds leases. */
export interface Worker {
  id: string;
  /** True only if that worker is known to be dead, so that its leases need not run out first. */
  isGone(id: string): boolean;
}

/** How large the units of work are. Results do not depend on any of these. */
export interface Sizes {
  /** Input bytes that one fetch task reads. */
  pieceBytes: number;
  /** Bytes of records that a task holds in memory, on their way in or out. */
  partitionBytes: number;
  shardCases: number;
  /** Where it differs. With no judge to wait for, a small shard's time goes to its tasks' upkeep. */
  unjudgedShardCases?: number;
}
