import type { Conversation } from "./conversations.cjs";
import type { Metric } from "./metrics.cjs";

/** Where runs live. By default: LOSSMAP_CLOUD, else LOSSMAP_HOME, else `.lossmap` in the working folder. */
export interface PlaceOptions {
  /** The folder for embedded runs and stored judge answers. */
  home?: string | undefined;
  /** A deployment on Google Cloud, as PROJECT or PROJECT/PREFIX. */
  cloud?: string | undefined;
}

export interface JudgeRequest {
  system: string;
  user: string;
  /** The JSON Schema that the answer must fit, and a name for it. */
  schema: Record<string, unknown>;
  schemaName: string;
  /** Fires after five minutes, or when the run is aborted. */
  signal: AbortSignal;
}

export interface JudgeFunction {
  /** Answers are stored under it, so change it when the model or its settings change. */
  name: string;
  /** Makes one call, with no retry. Returns the answer as JSON text or as a parsed value, or a promise of it. */
  ask(request: JudgeRequest): unknown;
}

export interface Progress {
  runId: string;
  /** For people, such as "Scoring". */
  activity: string;
  /** From 0 to 1. It never falls. */
  share: number;
  /** So far, stored ones included. Always 0 against a deployment. */
  judgeAnswers: number;
}

export interface FollowOptions extends PlaceOptions {
  /** A folder that also receives the result files. */
  out?: string | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Cancels the run, which `resume` can finish later. */
  signal?: AbortSignal | undefined;
}

/** All that are given must hold. A list matches any of its values. */
export interface Filters {
  agents?: readonly string[] | undefined;
  agentVersions?: readonly string[] | undefined;
  /** Case, conversation or trace ids. */
  ids?: readonly string[] | undefined;
  /** A date, or text such as "2w" or "2026-05-04". */
  since?: Date | string | undefined;
  until?: Date | string | undefined;
  /** Attributes and their values. */
  where?: Readonly<Record<string, string | number | boolean>> | undefined;
}

/** Give one of `files`, `conversations`, `cloudTrace`, `langfuse` and `phoenix`. The rest mean what the flags of `lossmap run` mean. */
export interface EvaluateOptions extends FollowOptions {
  /** Files, folders or gs:// paths, in any supported format. */
  files?: string | readonly string[] | undefined;
  conversations?: readonly Conversation[] | undefined;
  /** A project's id. It needs `filters.since` or `filters.ids`. */
  cloudTrace?: string | undefined;
  /** A project's name or id, as `cloudTrace`. The address and the keys come from Langfuse's own variables. */
  langfuse?: string | undefined;
  /** The same for Phoenix. */
  phoenix?: string | undefined;
  /** Writes each score and diagnosis to its trace in Langfuse or Phoenix. */
  writeBack?: boolean | undefined;
  filters?: Filters | undefined;
  sample?: number | undefined;
  name?: string | undefined;

  scope?: "session" | "trace" | undefined;
  /** Names, and metrics of your own. */
  metrics?: readonly (string | Metric)[] | undefined;
  /** The path of an eval set with the expected responses and calls. */
  references?: string | undefined;
  /** The id or name of the run whose rubrics the cases face again. */
  rubricsFrom?: string | undefined;
  /** A case with any of these attributes is known to have failed, and is diagnosed whatever it scores. */
  failedWhen?: Readonly<Record<string, string | number | boolean | readonly (string | number | boolean)[]>> | undefined;
  /** The path of a file of labels. The cases that it fails are diagnosed too. */
  failedLabels?: string | undefined;
  /** Definitions for the tools whose schemas the input lacks. */
  tools?: readonly object[] | undefined;
  by?: readonly string[] | undefined;
  config?: string | undefined;
  /** Masks all personal data, and not only secrets, before it is stored or judged. */
  mask?: boolean | undefined;
  /** Fields whose values are masked too. It turns `mask` on. */
  maskFields?: readonly string[] | undefined;
  /** Does not mask credentials, nor card, bank and social security numbers. */
  keepSecrets?: boolean | undefined;

  /**
   * "none", a function, or "PROVIDER:MODEL" with gemini, openai, anthropic, vertex, bedrock or azure.
   * By default LOSSMAP_JUDGE, else none.
   */
  judge?: string | JudgeFunction | undefined;
  judgeUrl?: string | undefined;
  judgeContext?: number | undefined;
  /** US dollars for a million tokens, in place of the list price. */
  judgePrice?: { input: number; output: number } | undefined;
  judgeTier?: "standard" | "flex" | undefined;
  /** The most that the judge may cost, in US dollars. The run pauses there. */
  budget?: number | undefined;
  concurrency?: number | undefined;
  votes?: 1 | 3 | 5 | 7 | 9 | undefined;
  language?: string | undefined;
  embeddings?: string | undefined;
  embeddingsUrl?: string | undefined;

  buckets?: string | undefined;
  allowBuckets?: readonly string[] | undefined;
}

/** A run keeps its options but cannot keep code, so its functions are given again. */
export interface ResumeOptions extends FollowOptions {
  judge?: JudgeFunction | undefined;
  /** Takes the place of the run's budget. What is spent counts towards it. */
  budget?: number | undefined;
  metrics?: readonly (string | Metric)[] | undefined;
}

/** The place is that of the sides that are given by id or name. A result knows its own. */
export interface CompareOptions extends PlaceOptions {
  /** Takes one agent version of that side. */
  baseVersion?: string | undefined;
  newVersion?: string | undefined;
}
