import { z } from "zod";
import { formatVersionSchema } from "./format.js";
import { basisSchema, blameSchema, taxonomySchema } from "./result.js";

const count = z.int().nonnegative();

export const rootCauseSchema = z.enum(["prompt", "tool", "data"]);

/** What people have decided about a cluster. Later runs do not count one that is `not_a_failure`. */
export const clusterStatusSchema = z.enum(["open", "investigating", "fixed", "wont_fix", "not_a_failure"]);

/** A change that may remove a cluster. */
export const suggestionSchema = z.object({
  target: z.enum(["instructions", "tool_definition", "example", "tool_code", "data"]),
  /** The text that it changes, as code found it in the agent's definition; null if it only adds. */
  current: z.string().nullable(),
  /** The text to put there; null for a change that is no text. */
  proposed: z.string().nullable(),
  basis: basisSchema,
});

/** Among the cases with this value the cluster is commoner than among the rest, by more than chance. */
const concentrationSchema = z.object({
  key: z.string(),
  value: z.string(),
  caseCount: count,
  of: count,
  /** The share of the other cases that have it. */
  elsewhere: z.number(),
});

const exampleSchema = z.object({ caseId: z.string(), quote: z.string().nullable(), rationale: z.string() });

export const clusterSchema = z.object({
  /** The same for one cause in every run. */
  id: z.string(),
  /** The entry agent of its cases. */
  agent: z.string().nullable().default(null),
  /** The metric and the pattern of most of its mistakes. */
  metric: z.string(),
  taxonomy: taxonomySchema,
  category: z.string(),
  pattern: z.string(),
  /** Every metric in which it has a loss, the main one first. */
  metrics: z.array(z.string()).default([]),
  /** Its mistakes by pattern, the commonest first. */
  patterns: z.array(z.object({ taxonomy: taxonomySchema, pattern: z.string(), mistakes: count })).default([]),
  title: z.string(),
  description: z.string().default(""),
  tool: z.string().nullable(),
  parameter: z.string().nullable(),
  /** From 1: what to fix first. */
  rank: count.default(0),
  /** The failed cases whose diagnosis it is. */
  explains: count.default(0),
  /** Who is at fault in most of those; null if there are none. */
  blame: blameSchema.nullable().default(null),
  /** The cases in which it occurs, failed or not. */
  caseCount: z.int().positive(),
  /** Of its agent's cases that were scored. */
  share: z.number().default(0),
  /** The cases in which it is the first mistake: those that it explains, and passed cases that have no graver one. */
  rootCaseCount: count.default(0),
  /** The cases in which one of its losses is critical. */
  criticalCount: count,
  mistakeCount: count.default(0),
  /** The verdicts that its mistakes failed. A known failure may have failed none. */
  lossCount: count,
  /** The cases that fail its metric and would pass without it. */
  wouldPass: count.default(0),
  /** Its metric's pass rate if those passed. On the basis of checks it is an upper bound, as the pass rate is. */
  passRateIfFixed: z.number().nullable().default(null),
  rootCause: rootCauseSchema,
  /** A suggestion, not a finding. Empty where none is known, and `rootCause` then says nothing. */
  fix: z.string(),
  suggestion: suggestionSchema.nullable().default(null),
  /** The cases whose findings the judge read to write the suggestion. A trial of it leaves them out. */
  writtenFrom: z.array(z.string()).optional(),
  examples: z.array(exampleSchema).default([]),
  concentrations: z.array(concentrationSchema).default([]),
  /** It has no one cause, and only gathers those of its pattern that came up in a single case and failed nothing. */
  oneOffs: z.array(z.object({ id: z.string(), title: z.string(), caseId: z.string() })).optional(),
  /** As things stood when the run reported. */
  status: clusterStatusSchema.default("open"),
  ticket: z.string().nullable().default(null),
  /** It had been fixed or had gone, and is back. */
  returned: z.boolean().default(false),
  caseIds: z.array(z.string()),
});

export const clustersFileSchema = z.object({ formatVersion: formatVersionSchema, clusters: z.array(clusterSchema) });

export type RootCause = z.infer<typeof rootCauseSchema>;
export type ClusterStatus = z.infer<typeof clusterStatusSchema>;
export type Suggestion = z.infer<typeof suggestionSchema>;
export type Concentration = z.infer<typeof concentrationSchema>;
export type Cluster = z.infer<typeof clusterSchema>;

/** A cluster without the lists that grow with a run. */
export function clusterInfoOf({ caseIds: _, ...cluster }: Cluster): Omit<Cluster, "caseIds"> {
  return { ...cluster, oneOffs: cluster.oneOffs?.slice(0, 100) };
}
