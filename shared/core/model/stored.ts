/** Stored sessions and traces, as the API gives them. */

import { z } from "zod";
import { caseSchema, scopeSchema, toolSchema } from "./case.js";
import { ratingSchema } from "./feedback.js";
import { messageSchema, partSchema } from "./message.js";
import { problemSchema } from "./rejection.js";
import { caseResultSchema, scoreSchema } from "./result.js";
import { timelineSchema } from "./timeline.js";

const count = z.int().nonnegative();
const figure = z.number().nonnegative().nullable();

/** `cloud-trace` is an import from any source, `monitor` a monitor's. With `run`, the content lies in a run's result files alone. */
export const originSchema = z.enum(["otlp", "upload", "cloud-trace", "monitor", "run"]);

export const briefScoreSchema = scoreSchema.pick({
  status: true,
  score: true,
  passed: true,
  basis: true,
  computed: true,
  code: true,
});

/** Of each metric, the newest score that has a value, or else the newest. */
const latestScoresSchema = z.record(z.string(), briefScoreSchema.extend({ runId: z.string(), caseId: z.string() }));

const storedShape = {
  /** Its id in the store, for routes and selections. */
  id: z.string(),
  /** What people know it by, and its id in a run. It need not be unique. */
  caseId: z.string(),
  conversationId: z.string().nullable(),
  agent: z.string().nullable(),
  agentVersion: z.string().nullable(),
  startTime: z.iso.datetime().nullable(),
  /** The end of its last span. */
  endTime: z.iso.datetime().nullable(),
  /** What lists order and filter by: the start of its last trace or, where none is recorded, when it was first stored. */
  time: z.iso.datetime(),
  /** When something new last arrived for it, by lossmap's clock. */
  receivedAt: z.iso.datetime(),
  origin: originSchema,
  /** The project that it was read from. */
  project: z.string().nullable(),
  /** The time that the agent worked, without the pauses between traces. Each figure is null unless wholly known. */
  seconds: figure,
  inputTokens: figure,
  outputTokens: figure,
  turns: count,
  toolErrors: count,
  /** The start of the first user message. */
  preview: z.string(),
  /** From runs of its own scope. */
  scores: latestScoresSchema,
  /** A run was told that it failed, as by --failed-when. */
  knownFailure: z.literal(true).optional(),
  /** Why it cannot be evaluated. */
  problem: problemSchema.nullable(),
};

export const storedSessionSchema = z.object({
  ...storedShape,
  traceIds: z.array(z.string()),
  /** A model played its user. */
  simulated: z.literal(true).optional(),
  /** The attributes that its ratings give it, such as `feedback.thumbs`. */
  feedback: caseSchema.shape.attributes.optional(),
});

/** A trace, whose `id` is its trace id, or a turn of a conversation that came without spans. */
export const storedTraceSchema = z.object({ ...storedShape, sessionId: z.string().nullable() });

/** What one run made of a session, or of one of its traces. */
export const evaluationSchema = z.object({
  runId: z.string(),
  runName: z.string(),
  caseId: z.string(),
  scope: scopeSchema,
  /** The stored traces that it judged. */
  traceIds: z.array(z.string()),
  evaluatedAt: z.iso.datetime(),
  result: caseResultSchema,
});

const callMessageSchema = z.object({
  role: messageSchema.shape.role.or(z.literal("system")),
  parts: z.array(partSchema),
});

/** A model call as it was recorded. Null stands for what the telemetry lacks. */
export const modelCallSchema = z.object({
  spanId: z.string(),
  agent: z.string().nullable(),
  instructions: z.string().nullable(),
  tools: z.array(toolSchema).nullable(),
  input: z.array(callMessageSchema).nullable(),
  output: callMessageSchema.nullable(),
  failed: z.boolean(),
});

export const sessionDetailSchema = z.object({
  session: storedSessionSchema,
  /** Null if the session has a `problem`. */
  case: caseSchema.nullable(),
  traces: z.array(storedTraceSchema),
  /** The latest of each name. */
  ratings: z.array(ratingSchema),
  /** Of either scope, newest first. */
  evaluations: z.array(evaluationSchema),
});

export const traceDetailSchema = z.object({
  trace: storedTraceSchema,
  /** With the earlier turns as context. Null if the trace has a `problem`. */
  case: caseSchema.nullable(),
  timeline: timelineSchema.nullable(),
  /** Null unless its spans are stored. */
  calls: z.array(modelCallSchema).nullable(),
  /** Those of the trace, and those of its session that included it, newest first. */
  evaluations: z.array(evaluationSchema),
});

export const agentVersionSchema = z.object({
  agent: z.string().nullable(),
  agentVersion: z.string().nullable(),
  sessions: count,
  /** The `time` of its newest trace. */
  lastTime: z.iso.datetime(),
});

/** What a search has not looked at, and may hold more matches. */
export const unsearchedSchema = z.object({
  before: z.iso
    .datetime()
    .nullable()
    .describe("Firestore stopped at this time. Pass `next` as the cursor to search the older sessions."),
  waiting: count.describe("At most this many sessions are still being indexed. Ask again soon."),
  inPart: count.describe("Sessions that are too long to be indexed whole, or whose content cannot be read."),
});

export const deletionSchema = z.object({
  traces: count,
  /** The ids of the runs from which the content was removed. */
  runs: z.array(z.string()),
  /** Each sentence names something that is left, and why. */
  remains: z.array(z.string()),
});

export type Origin = z.infer<typeof originSchema>;
export type LatestScores = z.infer<typeof latestScoresSchema>;
export type StoredSession = z.infer<typeof storedSessionSchema>;
export type StoredTrace = z.infer<typeof storedTraceSchema>;
export type Evaluation = z.infer<typeof evaluationSchema>;
export type ModelCall = z.infer<typeof modelCallSchema>;
export type SessionDetail = z.infer<typeof sessionDetailSchema>;
export type TraceDetail = z.infer<typeof traceDetailSchema>;
export type AgentVersion = z.infer<typeof agentVersionSchema>;
export type Unsearched = z.infer<typeof unsearchedSchema>;
export type Deletion = z.infer<typeof deletionSchema>;
