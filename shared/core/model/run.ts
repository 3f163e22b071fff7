import { z } from "zod";
import { scopeSchema, toolSchema } from "./case.js";
import { customisationSchema } from "./config.js";
import { embeddingsSpecSchema } from "./embeddings.js";
import { formatVersionSchema } from "./format.js";
import { budgetSchema, haltSchema, judgeSpecSchema, sharedCapSchema, usageSchema, votesSchema } from "./judge.js";
import { maskingSchema } from "./masking.js";
import { rulebookSchema } from "./rulebook.js";
import { bySource } from "./sources.js";
import { runStateSchema } from "./summary.js";

/** Which cases a run takes. Different filters must all hold; a list matches any of its values. */
export const filtersSchema = z.object({
  agents: z.array(z.string()).optional(),
  agentVersions: z.array(z.string()).optional(),
  /** Case, conversation or trace ids. */
  ids: z.array(z.string()).optional(),
  since: z.iso.datetime().optional(),
  /** Exclusive. */
  until: z.iso.datetime().optional(),
  where: z.array(z.object({ key: z.string(), value: z.string() })).optional(),
});

/** A file to read, as it was when the run began. */
export const inputSchema = z.object({
  /** What the user called it. */
  name: z.string(),
  /** An absolute path or a gs:// address. */
  location: z.string(),
  bytes: z.int().nonnegative(),
});

export const runOptionsSchema = z.object({
  scope: scopeSchema,
  metrics: z.array(z.string()).min(1),
  /** What the config said of those metrics when the run began. */
  customisation: customisationSchema.optional(),
  /** The name of the eval set that gives the cases their references. The run keeps its own copy. */
  references: z.string().optional(),
  /** The id of the run whose rubrics the cases face. */
  rubricsFrom: z.string().optional(),
  /** The cases come with Google's verdicts, which are classified and not scored anew. */
  importedVerdicts: z.literal(true).optional(),
  filters: filtersSchema,
  /** What is masked as the input is read. */
  masking: maskingSchema.optional(),
  sample: z.int().positive().optional(),
  judge: judgeSpecSchema.nullable(),
  /** The most that the judge and the embeddings may cost, over all generations. */
  budget: budgetSchema.optional(),
  /** The daily caps that it falls under: its monitor's, and its server's. */
  dailyCaps: z.array(sharedCapSchema).optional(),
  /** Also joins the mistakes that say the same in other words. */
  embeddings: embeddingsSpecSchema.optional(),
  /** A case that has any of these attributes, or one of these ids, is known to have failed. */
  knownFailures: z.object({ when: filtersSchema.shape.where.unwrap(), ids: z.array(z.string()) }).optional(),
  /** The keys by which the summary breaks its metrics down. */
  by: z.array(z.string()).optional(),
  /** The longest prompt that the judge is sent, in tokens. */
  judgeContext: z.int().positive(),
  /** How many times at most the judge is asked for a score; by default once. */
  votes: votesSchema.optional(),
  /** Rules that a person wrote, in place of those that the judge would compile. */
  rulebooks: z.array(rulebookSchema).optional(),
  /** Definitions for the tools whose schemas the input lacks. */
  tools: z.array(toolSchema).optional(),
  /** The language of rubrics and rationales. */
  language: z.string().min(1),
  /** Also reads the traces of this project that the filters select. */
  ...bySource(() => z.object({ project: z.string().min(1), lookBackMilliseconds: z.int().optional() }).optional()),
  /** The project, by its name with the source's prefix, to whose traces the scores and diagnoses are written. */
  writeBack: z.string().optional(),
  /** A folder that stands in for Cloud Storage. */
  buckets: z.string().optional(),
  /** Buckets beyond those of its inputs into which an embedded run follows gs:// references. */
  allowedBuckets: z.array(z.string()).optional(),
});

/** One night of a schedule. `day` is the calendar day that it covers. */
export const nightSchema = z.object({ name: z.string(), day: z.iso.date() });

export const runSchema = z.object({
  formatVersion: formatVersionSchema,
  id: z.string(),
  name: z.string(),
  createdAt: z.iso.datetime(),
  state: runStateSchema,
  /** Set when the judge can no longer be asked. The run then reports what it has. */
  halt: haltSchema.nullable(),
  /** Starts at 1. Resuming a finished run starts the next. */
  generation: z.int().positive(),
  /** The generation that reads the input. A later one reuses its cases. */
  intake: z.int().positive(),
  /** The generation whose result files are the current ones. */
  reported: z.int().positive().nullable(),
  /** It has ended, and its end has been announced. */
  settled: z.boolean(),
  /** A gs:// folder that receives the result files of a run in the cloud. */
  output: z.string().optional(),
  /** Set on a nightly run. A night can be quiet, so such a run succeeds with no case if nothing was rejected or failed. */
  schedule: nightSchema.optional(),
  /**
   * Set on a run that a monitor made. Such runs are left out of lists unless they are asked for. One that is `rated`
   * holds sessions that were rated badly, so it counts in no rate or trend, and `cycle` numbers just such runs.
   */
  monitor: z.object({ id: z.string(), cycle: z.int().positive(), rated: z.literal(true).optional() }).optional(),
  /** What the judge had billed when the run was cancelled, which no report of the run has. */
  billed: usageSchema.optional(),
  /** It only records a request that was not valid, and cannot be resumed. */
  refused: z.literal(true).optional(),
  /** Its work files held content that had to be forgotten. They are gone, so it cannot be resumed. */
  sealed: z.literal(true).optional(),
  /** The inputs as the user named them. */
  inputs: z.array(z.string()),
  options: runOptionsSchema,
});

export type Filters = z.infer<typeof filtersSchema>;
export type Input = z.infer<typeof inputSchema>;
export type RunOptions = z.infer<typeof runOptionsSchema>;
export type Run = z.infer<typeof runSchema>;
