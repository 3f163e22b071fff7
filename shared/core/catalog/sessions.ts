/** The rows of the store of sessions and traces. */
import { z } from "zod";
import { UNNAMED_AGENT } from "../model/case.js";
import { FORMAT_VERSION, formatVersionSchema } from "../model/format.js";
import { importSchema } from "../model/intake.js";
import { briefScoreSchema, evaluationSchema, storedSessionSchema, storedTraceSchema } from "../model/stored.js";
import type { Indexed, Table, TableIndex } from "../ports.js";
import { hashOf } from "../util/hash.js";

const versioned = { formatVersion: formatVersionSchema };
const count = z.int().nonnegative();
const rangeSchema = z.object({ start: count, end: count });

/** What decides which session a received trace is in. */
const groupingSchema = z.object({
  key: z.string(),
  link: z.object({ follows: z.array(z.string()), leaves: z.array(z.string()) }).nullable(),
  /** Its first model call was shown nothing earlier. */
  opens: z.boolean(),
  /** The agent that spoke last, and whether it passed the conversation on. */
  lastAgent: z.string().nullable().default(null),
  handsOver: z.boolean().default(false),
  /** The session that it is in if it comes first. */
  ownSessionId: z.string(),
});

const traceRowSchema = storedTraceSchema.extend({
  ...versioned,
  /** A hidden trace has no GenAI span so far. A deleted one keeps its row, so that it does not come back. */
  state: z.enum(["listed", "hidden", "deleted"]),
  /** Its text orders the traces of a session. */
  place: z.string(),
  sessionCaseId: z.string(),
  /** A lone model call that goes on with the turn of the trace before it, so that both make one case. */
  continuesTurn: z.boolean(),
  grouping: groupingSchema.nullable(),
  formerSessionIds: z.array(z.string()),
  /** The anchors by which a rating can name its model's responses. */
  responses: z.array(z.string()).optional(),
  /** The blobs of its spans and logs, in the order in which they came, and how many of them the row reflects. */
  parts: z.array(z.string()),
  joinedParts: count,
});

/** `digest` changes when a trace arrives, grows or leaves. */
const sessionRowSchema = storedSessionSchema.extend({
  ...versioned,
  digest: z.string(),
  /** When its `feedback` last changed. */
  ratedAt: z.iso.datetime().optional(),
});

/** What a search finds a session by. */
const sessionTermsSchema = storedSessionSchema.pick({ id: true, time: true }).extend({
  ...versioned,
  /** `partial` is too long to be indexed whole, or cannot be read. */
  state: z.enum(["waiting", "whole", "partial"]),
  /** It changes with the session, its traces and its evaluations. */
  stamp: z.string(),
  changedAt: z.number(),
  /** When the background job may read it. */
  dueAt: z.number(),
  /** A hash of the settings by which it was masked, and of the version of its terms. */
  masking: z.string(),
  terms: z.string(),
});

const evaluationRowSchema = evaluationSchema.omit({ result: true }).extend({
  ...versioned,
  sessionId: z.string(),
  generation: z.int().positive(),
  scores: z.record(z.string(), briefScoreSchema),
  /** Those of its mistakes. Absent in format 1. */
  clusterIds: z.array(z.string()).optional(),
  knownFailure: storedSessionSchema.shape.knownFailure,
  simulated: storedSessionSchema.shape.simulated,
  /** Where its lines are in cases.jsonl and results.jsonl. */
  ranges: z.object({ case: rangeSchema, result: rangeSchema }),
});

const agentRowSchema = storedSessionSchema.pick({ agent: true, agentVersion: true }).extend({
  ...versioned,
  /** The `time` of its earliest trace. Absent in format 1. */
  firstTime: z.string().optional(),
});

const importRowSchema = importSchema.extend({
  ...versioned,
  origin: z.enum(["cloud-trace", "monitor"]),
  /** The blob of the reader's cursor. */
  cursor: z.string().nullable(),
  /** When the quotas let it go on. */
  wakeAt: z.number(),
  /** Faults in a row. */
  faults: count,
});

/** A case whose content is yet to be removed from a run. */
const erasureRowSchema = z.object({ ...versioned, runId: z.string(), caseId: z.string() });

const lockRowSchema = z.object({
  ...versioned,
  name: z.string(),
  token: z.string(),
  worker: z.string(),
  until: z.number(),
});

export type TraceRow = z.infer<typeof traceRowSchema>;
export type SessionRow = z.infer<typeof sessionRowSchema>;
export type SessionTerms = z.infer<typeof sessionTermsSchema>;
export type EvaluationRow = z.infer<typeof evaluationRowSchema>;
export type ImportRow = z.infer<typeof importRowSchema>;

/** An indexed value is short, since Firestore compares only the start of a long one. */
export function indexed(text: string): string {
  return text.length > 200 ? hashOf(text) : text;
}

function listedFields({ agent, agentVersion, caseId, time }: TraceRow | SessionRow): Record<string, Indexed> {
  const version = agentVersion && indexed(agentVersion);
  return { agent: indexed(agent ?? UNNAMED_AGENT), agentVersion: version, caseId: indexed(caseId), time };
}

function listIndexes(...always: string[]): TableIndex[] {
  return [[], ["agent"], ["agentVersion"], ["agent", "agentVersion"], ["caseId"]].map((equal) => ({
    equal: [...always, ...equal],
    order: "time",
    descending: true,
  }));
}

export const SESSIONS: Table<SessionRow> = {
  name: "sessions",
  schema: sessionRowSchema,
  keyOf: ({ id }) => id,
  fieldsOf: (row) => ({
    ...listedFields(row),
    receivedAt: row.receivedAt,
    origin: row.origin,
    ratedAt: row.ratedAt ?? "",
  }),
  indexes: [
    ...listIndexes(),
    { equal: ["agent"], order: "receivedAt" },
    { equal: ["agent"], order: "ratedAt" },
    { equal: ["origin"], order: "receivedAt" },
  ],
  expires: true,
};

export const SESSION_TERMS: Table<SessionTerms> = {
  name: "session-terms",
  schema: sessionTermsSchema,
  keyOf: ({ id }) => id,
  fieldsOf: ({ time, state, dueAt }) => ({ time, state, dueAt }),
  indexes: [
    { equal: [], order: "time", descending: true },
    { equal: ["state"], order: "dueAt" },
  ],
  searched: { termsOf: ({ terms }) => terms, order: "time" },
  expires: true,
  // With its session, however late that was indexed.
  expiresFrom: ({ changedAt }) => changedAt,
};

export function waitingTerms({ id, time }: SessionRow, stamp: string, changedAt: number, delay = 0): SessionTerms {
  const times = { time, changedAt, dueAt: changedAt + delay };
  return { formatVersion: FORMAT_VERSION, id, ...times, state: "waiting", stamp, masking: "", terms: "" };
}

export const TRACES: Table<TraceRow> = {
  name: "traces",
  schema: traceRowSchema,
  keyOf: ({ id }) => id,
  fieldsOf: (row) => ({
    ...listedFields(row),
    state: row.state,
    sessionId: row.sessionId,
    groupingKey: row.grouping?.key ?? null,
    place: row.place,
    placeBackwards: row.place,
  }),
  indexes: [
    ...listIndexes("state"),
    { equal: ["sessionId"], order: "place" },
    { equal: ["groupingKey"], order: "place" },
    { equal: ["groupingKey"], order: "placeBackwards", descending: true },
  ],
  expires: true,
};

export const EVALUATIONS: Table<EvaluationRow> = {
  name: "evaluations",
  schema: evaluationRowSchema,
  keyOf: ({ runId, caseId }) => hashOf(runId, caseId),
  fieldsOf: ({ sessionId, runId, evaluatedAt }) => ({ sessionId, runId, evaluatedAt }),
  indexes: ["sessionId", "runId"].map((field) => ({ equal: [field], order: "evaluatedAt", descending: true })),
  expires: true,
};

export const AGENT_VERSIONS: Table<z.infer<typeof agentRowSchema>> = {
  name: "agent-versions",
  schema: agentRowSchema,
  keyOf: ({ agent, agentVersion }) => hashOf(agent ?? UNNAMED_AGENT, agentVersion ?? ""),
  fieldsOf: ({ agent }) => ({ agent: indexed(agent ?? UNNAMED_AGENT) }),
  indexes: [{ equal: [], order: "agent" }],
};

export const IMPORTS: Table<ImportRow> = {
  name: "imports",
  schema: importRowSchema,
  keyOf: ({ id }) => id,
  fieldsOf: ({ state, origin, createdAt }) => ({ state, origin, createdAt }),
  indexes: [
    { equal: ["origin"], order: "createdAt", descending: true },
    { equal: ["state"], order: "createdAt" },
  ],
  expires: true,
};

export const ERASURES: Table<z.infer<typeof erasureRowSchema>> = {
  name: "erasures",
  schema: erasureRowSchema,
  keyOf: ({ runId, caseId }) => hashOf(runId, caseId),
  fieldsOf: ({ runId, caseId }) => ({ runId, caseId: indexed(caseId) }),
  indexes: [
    { equal: [], order: "runId" },
    { equal: ["runId"], order: "caseId" },
  ],
};

export const STORE_LOCKS: Table<z.infer<typeof lockRowSchema>> = {
  name: "store-locks",
  schema: lockRowSchema,
  keyOf: ({ name }) => name,
  fieldsOf: () => ({}),
  indexes: [],
  expires: true,
};

export const SESSION_TABLES: Table<unknown>[] = [
  SESSIONS,
  SESSION_TERMS,
  TRACES,
  EVALUATIONS,
  AGENT_VERSIONS,
  IMPORTS,
  ERASURES,
  STORE_LOCKS,
];
