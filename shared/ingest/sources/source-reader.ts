/** What a source must do to be read by a run, a monitor and an import alike. */
import type { Problem } from "../../core/model/rejection.js";
import type { Basis } from "../../core/model/result.js";
import type { RunOptions } from "../../core/model/run.js";
import type { Blobs, Clock } from "../../core/ports.js";
import type { Signal } from "../telemetry/signal.js";

/** A session's earlier traces are looked for this long before the window, and its later ones this long after. */
export const LOOK_BACK_MILLISECONDS = 24 * 3_600_000;
/** Of one reading. A turn holds a sighting of each in memory. */
export const MAX_TRACES = 500_000;

export interface SourceReader<Ports> {
  projectId: { pattern: RegExp; example: string };
  /** Why a project to which an agent sends spans may seem to have none. */
  whyEmpty: string;
  /** How long after its start a trace is sure to be readable. */
  settleMilliseconds: number;
  /** Reads, within the source's quota, until all is read or the turn is over. */
  readOn(ports: Ports, turn: Turn): Promise<TurnOutcome>;
  /** For a source that takes scores. */
  scores?(ports: Ports, project: string, timing: Timing): ProjectScores;
}

export interface ProjectScores {
  /** What these traces bear, whoever wrote it. */
  list(traceIds: string[]): Promise<StoredAnnotation[]>;
  /** Returns the ids of the traces that the project does not have. */
  write(annotations: Annotation[]): Promise<string[]>;
}

/** Milliseconds since 1970. */
export interface TimeRange {
  from: number;
  to: number;
}

export type Timing = Pick<Turn, "clock" | "signal" | "deadline">;

/** A score or a diagnosis, as it is written to a trace. */
export interface Annotation {
  /** It takes the place of an earlier one with this id. */
  id: string;
  traceId: string;
  /** When its case began. */
  time: string | null;
  /** The time of the one that it replaces, where the source keeps one. */
  storedAt?: string;
  name: string;
  /** It has one of these two, or both. */
  score: number | null;
  label: string | null;
  explanation: string;
  basis: Basis;
  metadata: Record<string, string>;
}

export interface StoredAnnotation extends Pick<Annotation, "id" | "traceId" | "name" | "storedAt"> {
  label: unknown;
  metadata: Record<string, unknown>;
}

export interface ReadOptions extends Pick<RunOptions, "filters" | "scope" | "sample"> {
  /** How long before the time filter a session's earlier traces are looked for, if not the source's own default. */
  lookBackMilliseconds?: number;
}

/** A reading takes many turns, each perhaps in another process. */
export interface Turn {
  /** Its id in the source. */
  project: string;
  options: ReadOptions;
  /** When the reading was asked for. */
  createdAt: string;
  /** The blob that holds the last turn's cursor. */
  cursor: string | null;
  intake: Intake;
  /** Its `sleep` may end the turn with `OutOfTime`. */
  clock: Clock;
  signal: AbortSignal;
  /** No request begins after it. It can move forward during the turn. */
  deadline(): number;
  blobs: Blobs;
  /** The start of the keys that this turn may write. */
  folder: string;
}

export interface TurnOutcome {
  finished: boolean;
  /** Where the next turn goes on. It is stored as JSON. */
  cursor: object;
  /** Cases that the filters or the sample left out before they were read. */
  unread: number;
}

/** Where what is read goes. */
export interface Intake {
  add(signals: Signal[]): Promise<void>;
  reject(problem: Problem, traceId?: string): Promise<void>;
  /** The ids of the cases that whole sessions' signals give, and that pass the run's filters. */
  matchingCases(signals: Signal[]): Promise<string[]>;
  /** Says how many traces are left to read, and how long the quotas make that take. */
  announce(traces: number, seconds: number): void;
}

/** The turn's time is up. It is thrown only before a request or a wait, where the cursor is sound. */
export class OutOfTime extends Error {}

/** The source refuses, and asking again will not help. It fails a reading, and its message says what to do. */
export class FetchRefused extends Error {
  override readonly name = "FetchRefused";
}
