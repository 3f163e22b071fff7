import type { CaseInfo, Message } from "./conversations.cjs";

export interface Evaluation {
  summary: Summary;
  /** In the hash order of their ids. */
  cases: EvaluatedCase[];
  /** The first 200 records that could not be used. `summary.rejected` counts them all. */
  rejections: Rejection[];
  /** The path or gs:// address of report.html. Null if the run stopped before it reported. */
  report: string | null;
  /** What to fix first comes first. */
  lossClusters(): LossCluster[];
  /** Returns the text that `lossmap show` prints. */
  show(): string;
  /**
   * Holds the run to the command's gate, and gives a sentence for each check that fails. `thresholds` are the least pass
   * rates by metric, and `maxUnscored` the share of the input that may go unscored for want of data, 0.05 by default.
   */
  gate(rules?: { thresholds?: Record<string, number>; maxUnscored?: number }): Promise<string[]>;
  /** Reads a case's messages, which a step's `message` is an index into. */
  messages(caseId: string): Promise<Message[]>;
}

export interface Summary {
  runId: string;
  name: string;
  state: "running" | "paused" | "succeeded" | "failed" | "cancelled";
  /** Why the run failed or paused. */
  reason: string | null;
  /** With `over_budget`, resuming needs a higher budget. With `over_daily_cap`, its server resumes it the next day. */
  reasonCode?: "over_budget" | "over_daily_cap";
  scope: "session" | "trace";
  cases: number;
  /** Those that failed at least one metric. */
  failedCases: number;
  /** Those that failed no metric and are known to have failed. */
  knownFailures: number;
  /** The conditions of `failedWhen`, or the labels, that no case matched. */
  unmatched?: string[];
  /** Those with an errored or postponed score. */
  incompleteCases: number;
  rejected: number;
  /** Those that the filters or the sample left out. */
  excluded: number;
  /** How many entry agents its scored cases have. Absent for a run of format 1. */
  agentCount?: number;
  /** Why the judge grouped only some of the mistakes, or none. Code grouped the rest. */
  groupingError?: string;
  /** With `writeBack`: how many scores went to the project, had no trace there, or were held up by the error. */
  writeBack?: { project: string; written: number; notFound: number; unwritten: number; error: string | null };
  metrics: Record<string, MetricSummary>;
  /** One for each key of `by`. */
  breakdowns?: {
    key: string;
    groups: { value: string | null; cases: number; metrics: Record<string, MetricSummary> }[];
  }[];
  /** For a run that `simulate` made. */
  simulation?: {
    scenarios: number;
    repeats: number;
    /** How many conversations ended in each way. A `user_fault` or a `client_tool` is not scored. */
    endings: Partial<Record<"finished" | "max_turns" | "crash" | "timeout" | "user_fault" | "client_tool", number>>;
    /** pass^k: the chance that `k` plays of a scenario all pass, over the `scenarios` that have that many scored. */
    passPowers: { k: number; rate: number; scenarios: number }[];
    user: Summary["judge"];
  };
  judge: {
    name: string | null;
    calls: number;
    /** Answers taken from earlier runs. */
    cached: number;
    inputTokens: number;
    outputTokens: number;
    /** Null if the price is unknown. */
    costUsd: number | null;
  };
}

/** The rates are null if nothing was scored. On the basis of checks they are only upper bounds, unless `computed`. */
export interface MetricSummary {
  basis: "checks" | "judge";
  computed: boolean;
  direction: "higher" | "lower";
  unit: string | null;
  threshold: number | null;
  scored: number;
  skipped: number;
  /** The cases of which the judge saw only a part, and found no failure there. */
  cut: number;
  errors: number;
  failed: number;
  mean: number | null;
  meanInterval: [number, number] | null;
  passRate: number | null;
  passRateInterval: [number, number] | null;
}

export interface EvaluatedCase extends CaseInfo {
  /** Null unless the case failed, or is known to have. */
  diagnosis: Diagnosis | null;
  /** By metric. */
  scores: Record<string, Score>;
  /** The root cause comes first. A passing case can have losses. */
  losses: Loss[];
}

export type Blame = "agent" | "tool" | "data" | "user" | "unknown";

export interface Diagnosis {
  /** The mistake that decided the outcome, in a sentence. */
  summary: string;
  blame: Blame;
  step: Step | null;
  /** Null if no mistake was found. */
  clusterId: string | null;
  /** Whether the judge or code chose that mistake. */
  basis: "checks" | "judge";
  /** The case matched `failedWhen` or `failedLabels`. */
  knownFailure?: true;
}

export interface Score {
  status: "scored" | "skipped" | "error";
  /** Null unless scored. */
  score: number | null;
  /** Null unless scored, and for a metric with no threshold. */
  passed: boolean | null;
  basis: "checks" | "judge";
  reason: string;
  verdicts: Verdict[];
}

export interface Step {
  message: number;
  turn: number;
  spanId: string | null;
  toolCallId: string | null;
}

export interface Verdict {
  id: string;
  rubric: string;
  critical: boolean;
  passed: boolean;
  rationale: string;
  step: Step | null;
  /** Words that stand in that step. */
  quote: string | null;
}

export interface Loss {
  metric: string;
  taxonomy: "task_success" | "tool_use" | "safety";
  category: string;
  pattern: string;
  step: Step | null;
  tool: string | null;
  parameter: string | null;
  quote: string | null;
  rationale: string;
  /** The same for the losses of one mistake in a case. */
  mistake: number;
  clusterId: string;
}

export interface LossCluster {
  /** The same for one cause in every run. */
  id: string;
  agent: string | null;
  /** From 1: what to fix first. */
  rank: number;
  /** The failed cases whose diagnosis it is. */
  explains: number;
  /** Who is at fault in most of those. */
  blame: Blame | null;
  mistakeCount: number;
  /** Every metric in which it has a loss. `metric` and `pattern` are those of most of its mistakes. */
  metrics: string[];
  patterns: { taxonomy: Loss["taxonomy"]; pattern: string; mistakes: number }[];
  metric: string;
  category: string;
  pattern: string;
  title: string;
  description: string;
  tool: string | null;
  parameter: string | null;
  caseCount: number;
  caseIds: string[];
  /** The cases from which the judge wrote the suggestion. */
  writtenFrom?: string[];
  examples: { caseId: string; quote: string | null; rationale: string }[];
  rootCause: "prompt" | "tool" | "data";
  /** A suggestion, which nothing has tested. */
  fix: string;
}

export interface Rejection {
  source: string;
  /** From 1. For `conversations`, the place in that list. */
  line?: number;
  traceId?: string;
  reason: string;
  remedy: string;
}
