/** What is derived from ended runs for the console. */
import { z } from "zod";
import { caseKindSchema } from "../model/causes.js";
import { seriesSchema } from "../model/dashboard.js";
import { FORMAT_VERSION, formatVersionSchema } from "../model/format.js";
import type { Table } from "../ports.js";
import { hashOf } from "../util/hash.js";

/** The day of the cases that have no time. It sorts before every date. */
export const UNDATED = "0";

/** The selection of cases that were chosen one by one, whose shares say nothing of the rest. */
export const HAND_PICKED = "by hand";

/** The selection of cases that format 1 scored. It recorded no selection and no diagnosis, and cut clusters otherwise. */
export const OF_FORMAT_1 = "format 1";

const count = z.int().nonnegative();
const ofRun = { formatVersion: formatVersionSchema, runId: z.string(), generation: z.int().positive() };
const agentDay = { agent: z.string(), day: z.string() };

/** Results that are yet to be taken into the rollups and the store. `done` counts the cases that have been. */
const digestSchema = z.object({ ...ofRun, done: count, dueAt: z.number() });

const caseIndexSchema = z.object({ ...ofRun, key: z.string() });

const markSchema = z.object({
  value: z.union([z.number(), z.enum(["skipped", "error"])]),
  passed: z.boolean().optional(),
  /** The case's clusters, of whichever metric. Those that were not counted as failures come last. */
  clusters: z.array(z.string()).optional(),
  /** The first of them is its diagnosis. */
  explained: z.literal(true).optional(),
});

/** A case, by hashes and numbers alone. It has a mark for each series of its batch. */
const entrySchema = z.object({
  caseId: z.string(),
  /** Two evaluations are of one case if they share any of these. */
  identities: z.array(z.string()),
  /** The case counts on an earlier day. Here it only replaces evaluations that lacked its start. */
  beganEarlier: z.literal(true).optional(),
  /** The session of a trace. */
  group: z.string().nullable(),
  version: z.string().nullable(),
  time: z.string().nullable(),
  marks: z.array(markSchema),
});

/** Some of the scores that one run gave to one agent's cases of one day. */
const scoreBatchSchema = z.object({
  ...ofRun,
  ...agentDay,
  id: z.string(),
  runCreatedAt: z.string(),
  /** How the run picked its cases, if it did. */
  selection: z.string().optional(),
  series: z.array(seriesSchema),
  entries: z.array(entrySchema),
});

const sampleSchema = z.object({
  count,
  sum: z.number(),
  squares: z.number(),
  groups: count,
  sizeSquares: z.number(),
  sumSquares: z.number(),
  sizeSums: z.number(),
});

const totalsSchema = z.object({
  scores: sampleSchema,
  passes: sampleSchema,
  least: z.number(),
  most: z.number(),
  skipped: count,
  errors: count,
});

/** A day's cases that were picked and scored alike. Each case is in one cohort that is not `replaced`. */
const cohortSchema = z.object({
  kind: caseKindSchema,
  selection: z.string().optional(),
  /** The cases as they were before some were picked and scored in another way. Only trends count these. */
  replaced: z.literal(true).optional(),
  /** One for each metric on which they have a score. */
  series: z.array(z.string()),
  cases: count,
  sessions: count,
  failed: count,
  /** The cases that have just these clusters, and how many of them the first explains. */
  mixes: z.array(z.object({ ids: z.array(z.string()), cases: count, explains: count })),
});

/** An agent's day, worked out from all its batches. `stamp` is new at each writing. */
const rollupSchema = z.object({
  formatVersion: formatVersionSchema,
  ...agentDay,
  stamp: z.string(),
  versions: z.array(z.object({ version: z.string().nullable(), cases: count, firstTime: z.string().nullable() })),
  series: z.array(seriesSchema),
  cells: z.array(z.object({ series: z.string(), version: z.string().nullable(), totals: totalsSchema })),
  /** Absent in format 1. Such a day is worked out anew when it is read. */
  cohorts: z.array(cohortSchema).optional(),
});

export type Digest = z.infer<typeof digestSchema>;
export type Mark = z.infer<typeof markSchema>;
export type Entry = z.infer<typeof entrySchema>;
export type ScoreBatch = z.infer<typeof scoreBatchSchema>;
export type Totals = z.infer<typeof totalsSchema>;
export type Cohort = z.infer<typeof cohortSchema>;
export type Rollup = z.infer<typeof rollupSchema>;
export type AgentDay = Pick<Rollup, "agent" | "day">;

export function newDigest(runId: string, generation: number): Digest {
  return { formatVersion: FORMAT_VERSION, runId, generation, done: 0, dueAt: 0 };
}

export function agentDayKey({ agent, day }: AgentDay): string {
  return hashOf(agent, day);
}

export const DIGESTS: Table<Digest> = {
  name: "digests",
  schema: digestSchema,
  keyOf: ({ runId, generation }) => hashOf(runId, String(generation)),
  fieldsOf: ({ dueAt }) => ({ dueAt }),
  indexes: [{ equal: [], order: "dueAt" }],
};

export const CASE_INDEXES: Table<z.infer<typeof caseIndexSchema>> = {
  name: "case-indexes",
  schema: caseIndexSchema,
  keyOf: ({ runId }) => runId,
  fieldsOf: () => ({}),
  indexes: [],
  expires: true,
};

export const SCORE_BATCHES: Table<ScoreBatch> = {
  name: "sheets",
  schema: scoreBatchSchema,
  keyOf: ({ id }) => id,
  fieldsOf: (batch) => ({ runId: batch.runId, agentDay: agentDayKey(batch), runCreatedAt: batch.runCreatedAt }),
  indexes: ["runId", "agentDay"].map((field) => ({ equal: [field], order: "runCreatedAt" })),
};

export const ROLLUPS: Table<Rollup> = {
  name: "rollups",
  schema: rollupSchema,
  keyOf: agentDayKey,
  // A day that has lost all its cases keeps its row for the sake of its stamp, and is in no agent's list.
  fieldsOf: ({ agent, day, versions }) => ({ agent: versions.length > 0 ? hashOf(agent) : null, day }),
  indexes: [{ equal: ["agent"], order: "day", descending: true }],
};

export const ROLLUP_TABLES: Table<unknown>[] = [DIGESTS, CASE_INDEXES, SCORE_BATCHES, ROLLUPS];
