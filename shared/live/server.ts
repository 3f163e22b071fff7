import type { Settings } from "../core/deployment.js";
import type { Config } from "../core/model/config.js";
import type { DailyCap } from "../core/model/daily-cap.js";
import type { EmbeddingsSpec } from "../core/model/embeddings.js";
import type { JudgeSpec } from "../core/model/judge.js";
import type { Masking } from "../core/model/masking.js";
import type { Run } from "../core/model/run.js";
import type { Platform } from "../engine/platform.js";

/** What whoever started the server decided. No request can change any of it. */
export interface ServerSettings extends Partial<DailyCap> {
  judge: JudgeSpec | null;
  /** Plays the agent when a fix is tried. By default the judge's model does. */
  model?: JudgeSpec;
  judgeContext: number;
  embeddings?: EmbeddingsSpec;
  /** What every run masks, whatever its request says. */
  masking?: Masking;
  /** Custom metrics and thresholds. */
  config?: Config;
  /** The buckets that a request may name, and into which references are followed. */
  allowedBuckets: string[];
  /** A folder that stands in for Cloud Storage. */
  buckets?: string;
  /** The projects that may be read, each with its source's prefix. */
  traceProjects: string[];
  /** The sample of a run that gives none of its own. */
  maxCases?: number;
  /** Where monitors' alerts go. It is a secret, and never part of an answer. */
  webhookUrl?: string;
  /** Absent on embedded data. */
  deployment?: Settings;
}

/** What routes and background work are given. */
export interface Server {
  platform: Platform;
  settings: ServerSettings;
  /** Whether nothing works on a run that has not ended. Absent in the cloud, where the tick restarts what stalls. */
  isInterrupted?: (run: Run) => Promise<boolean>;
}

/** Background work. It may run in several processes at once, and stops soon after the signal fires. */
export type BackgroundJob = (server: Server, signal: AbortSignal) => Promise<void>;
