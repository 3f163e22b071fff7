/** What the stages hand on from a shard of cases to the clusters and the report. */

import { z } from "zod";
import { caseRowSchema } from "../../core/model/report.js";
import { caseResultSchema, taxonomySchema } from "../../core/model/result.js";
import { facetSchema } from "../../diagnose/facets/facets.js";
import { conductSchema } from "../../diagnose/history/evidence.js";
import { numbered } from "../tasks/tasks.js";

/** The group of a shard's tasks of one kind. */
export function shardGroup(kind: { name: string }, shard: number): string {
  return numbered(kind.name, shard);
}

/** The group of the metric that goes first, so that the others find the shard's transcripts in the provider's cache. */
export function firstScoreGroup(shard: number): string {
  return numbered("first-score", shard);
}

/** What the report needs to know of a case without reading it again. */
const headlineSchema = caseRowSchema.pick({ id: true, agent: true, agentVersion: true, preview: true }).extend({
  /** The session of a trace, for intervals; null if the case is a whole session. */
  session: z.string().nullable(),
  /** Roughly the size of its messages as JSON. */
  bytes: z.int(),
  time: z.string().nullable(),
  facets: z.array(facetSchema),
  conduct: conductSchema,
  /** The conditions by which it is known to have failed. */
  known: z.array(z.string()).optional(),
});

/** Until the clusters are known, each `clusterId` holds the id of its signature. */
export const classifiedCaseSchema = z.object({ headline: headlineSchema, result: caseResultSchema });

/** A cluster's signatures, and the agents for which it is not a failure. */
export const assignmentSchema = z.object({
  id: z.string(),
  /** Its main one. */
  metric: z.string(),
  signatureIds: z.array(z.string()),
  dismissedFor: z.array(z.string().nullable()),
});

/** A case's part in a cluster. */
const hitSchema = z.object({
  id: z.string(),
  losses: z.int(),
  metrics: z.array(z.string()),
  /** One for each of its mistakes that has a loss. */
  patterns: z.array(z.tuple([taxonomySchema, z.string()])),
  critical: z.boolean(),
  root: z.boolean(),
  wouldPass: z.boolean(),
});

export const reportedRowSchema = headlineSchema.extend(caseRowSchema.shape).extend({
  metricsWithLosses: z.array(z.string()),
  hits: z.array(hitSchema),
  /** The clusters that it would be in, were they failures. */
  dismissed: z.array(z.string()),
  /** The lengths of its lines in cases.jsonl and results.jsonl, without their breaks. */
  lineBytes: z.object({ case: z.int(), result: z.int() }),
});

export type Assignment = z.infer<typeof assignmentSchema>;
export type ClassifiedCase = z.infer<typeof classifiedCaseSchema>;
export type ReportedRow = z.infer<typeof reportedRowSchema>;
