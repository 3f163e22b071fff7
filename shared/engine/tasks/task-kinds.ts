/** Every kind of task, in the order in which a run meets them, with what each is given and hands on. */
import { z } from "zod";
import { usageSchema } from "../../core/model/judge.js";
import { rejectionSchema } from "../../core/model/rejection.js";
import type { Stage } from "../../core/model/task.js";
import { censusSchema } from "../../ingest/doctor/census.js";
import { pieceSchema } from "../../ingest/telemetry/files/pieces.js";
import { partitionSchema } from "../shuffle/shuffle.js";

export interface TaskKind<Input, Output> {
  name: string;
  stage: Stage;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  /** The run cannot finish without it. */
  essential: boolean;
}

const blobKey = z.string();
const count = z.int().nonnegative();
const shardInput = z.object({ shard: count });

/** What a task asked of the judge. Each of `answers` is a blob that lists keys of stored answers. */
const receiptSchema = z.object({ usage: usageSchema, answers: z.array(blobKey) });
export type Receipt = z.infer<typeof receiptSchema>;

/** The cases that a task has made, and what it counted on the way. */
const builtSchema = z.object({
  cases: blobKey.nullable(),
  found: count,
  matched: count,
  instructions: blobKey.nullable(),
  census: censusSchema,
});
export type Built = z.infer<typeof builtSchema>;

/** A task that waits for a stage, and makes the tasks of the next from what that stage wrote. */
function planner(name: string, stage: Stage): TaskKind<null, null> {
  return { name, stage, input: z.null(), output: z.null(), essential: true };
}

function worker<Input, Output>(
  name: string,
  stage: Stage,
  input: z.ZodType<Input>,
  output: z.ZodType<Output>,
): TaskKind<Input, Output> {
  return { name, stage, input, output, essential: false };
}

export const PLAN_FETCH = planner("plan-fetch", "fetch");
/** It reads any source. Its name is in stored tasks. */
export const READ_SOURCE = {
  ...worker(
    "read-cloud-trace",
    "fetch",
    z.object({ link: count }),
    z.object({
      cursor: blobKey,
      finished: z.boolean(),
      /** Of this task and all before it. */
      signals: z.array(blobKey),
      /** How many traces were left to read when that was last worked out, and how long that takes. */
      plan: z.object({ traces: count, seconds: count }).nullable(),
      /** Cases that the filters or the sample left out before they were read. */
      unread: count,
    }),
  ),
  essential: true,
};
export const FETCH = worker(
  "fetch",
  "fetch",
  pieceSchema,
  z.object({
    signals: blobKey.nullable(),
    sessions: blobKey.nullable(),
    problems: blobKey,
    lines: count,
    built: builtSchema.optional(),
  }),
);

export const PLAN_TRACES = planner("plan-traces", "validate");
export const JOIN_TRACES = worker(
  "join-traces",
  "validate",
  partitionSchema,
  z.object({ sessions: blobKey.nullable(), rejections: blobKey, census: censusSchema, ratings: blobKey.optional() }),
);

export const PLAN_CASES = planner("plan-cases", "validate");
export const BUILD_CASES = worker(
  "build-cases",
  "validate",
  partitionSchema.extend({
    unread: count,
    rebuilds: z.boolean().optional(),
    /** All the ratings in the input, and for the first task how many were over the limit. */
    ratings: z.object({ key: blobKey, dropped: count }).optional(),
  }),
  builtSchema.extend({
    /** Sessions that are too large, of which a partition has room for few. */
    rejections: z.array(rejectionSchema),
    /** The cases that fetch made were built again, and these take their place. */
    rebuilds: z.boolean().optional(),
  }),
);

export const PLAN_SHARDS = planner("plan-shards", "prepare");
export const PREPARE = worker(
  "prepare",
  "prepare",
  partitionSchema,
  z.object({
    cases: blobKey,
    preparations: blobKey,
    rulebooks: z.array(z.object({ key: blobKey, cases: count })),
    /** Absent if no case has written rubrics. */
    rubrics: blobKey.optional(),
    ...receiptSchema.shape,
  }),
);

export const SCORE = worker(
  "score",
  "score",
  shardInput.extend({ metric: z.string() }),
  z.object({ metric: z.string(), assessments: blobKey, ...receiptSchema.shape }),
);

const classifiedShardSchema = z.object({
  cases: blobKey.nullable(),
  classified: blobKey,
  signatures: blobKey.nullable(),
  ...receiptSchema.shape,
  /** Whether a later generation can take it as it is. */
  complete: z.boolean(),
});
export const CLASSIFY = worker("classify", "classify", shardInput, classifiedShardSchema);

export const PLAN_CLUSTERS = planner("plan-clusters", "cluster");
const embeddingsError = z.string().nullable();
const groupingError = z.string().nullish();
export const CLUSTER = {
  ...worker(
    "cluster",
    "cluster",
    partitionSchema,
    z.object({ causes: blobKey, embeddingsError, groupingError, receipt: receiptSchema.optional() }),
  ),
  essential: true,
};
export const SETTLE_CLUSTERS = {
  ...worker(
    "settle-clusters",
    "cluster",
    z.null(),
    z.object({ drafts: blobKey, assignments: blobKey, embeddingsError, groupingError, ...receiptSchema.shape }),
  ),
  essential: true,
};

const reportedShardSchema = z.object({ cases: blobKey.nullable(), results: blobKey, answers: blobKey, rows: blobKey });
export type ReportedShard = z.infer<typeof reportedShardSchema>;
export const REPORT_SHARD = worker("report-shard", "report", classifiedShardSchema, reportedShardSchema);
export const PLAN_WRITE_BACK = planner("plan-write-back", "report");
export const WRITE_BACK = worker(
  "write-back",
  "report",
  z.object({ link: count, cases: blobKey, results: blobKey }),
  z.object({ written: count, notFound: count, unwritten: count, error: z.string().nullable() }),
);
export const REPORT_RUN = planner("report-run", "report");
