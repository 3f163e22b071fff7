/** An agent's causes, whatever run found them. */
import { z } from "zod";
import { knownClusterSchema, standingSchema } from "./known-cluster.js";

const count = z.int().nonnegative();

/** Cases of two of these kinds are never added up. */
export const caseKindSchema = z.enum(["session", "trace", "simulated_session", "simulated_trace"]);

export const evaluatedSchema = z.object({
  kind: caseKindSchema,
  cases: count,
  undated: count.describe("Those among them that have no time, and so are on no day."),
});

export const agentCauseSchema = knownClusterSchema.pick({ id: true, metric: true, status: true, ticket: true }).extend({
  title: z.string().describe("A person's name for it, or else lossmap's."),
  standing: standingSchema,
  dismissed: z.boolean().describe("It is itself marked as not a failure for this agent. A merge overrides that."),
  mergedInto: z.object({ id: z.string(), title: z.string(), dismissed: z.boolean() }).nullable(),
  parts: count.describe("The clusters that were merged into it. Its figures include theirs."),
  trial: knownClusterSchema.shape.trial
    .unwrap()
    .extend({ runId: z.string().nullable().describe("Null once that run is gone.") })
    .nullable()
    .describe("The latest trial of a fix."),
  runId: z.string().nullable().describe("The last run that found it and is still kept."),
  explains: count.describe("The failed cases whose diagnosis it is."),
  mayExplainMore: z.boolean().describe("It occurs among failures whose diagnosis format 1 did not record."),
  rated: count.describe("If only a monitor's badly rated sessions show it in the period, how many do. Otherwise 0."),
  cases: count.describe("Those in which it occurs, failed or not."),
  of: count.describe("The cases that were scored in a way that finds it."),
  series: z.string().nullable().describe("The series on which `days` and `trend` rest."),
  days: z.array(z.object({ day: z.iso.date(), cases: count, of: count })),
  trend: z
    .enum(["rising", "falling", "unclear"])
    .describe("Its share in the later half of the days, against the earlier."),
});

export const causeViewSchema = z.enum(["counted", "to_do", "rated", "not_a_failure", "merged", "all"]);

/** What the counts of a list of causes cover. */
export const causeTotalsSchema = z.object({
  kind: caseKindSchema.describe("The cases that are counted."),
  firstDay: z.iso.date().nullable(),
  lastDay: z.iso.date().nullable(),
  scored: count.describe("Each counts once, however many runs evaluated it."),
  undated: count,
  failed: count,
  mayBeMore: z.boolean().describe("Only checks looked at some cases, so more may have failed."),
  explained: count.describe("The failed cases that the counted causes explain."),
  dismissed: count.describe("Those explained by what has since been marked as not a failure."),
  undiagnosed: count.describe("Those whose diagnosis format 1 did not record."),
  unlisted: count.describe("Gathered one-offs, and clusters too small to be listed."),
});

export type CaseKind = z.infer<typeof caseKindSchema>;
export type Evaluated = z.infer<typeof evaluatedSchema>;
export type AgentCause = z.infer<typeof agentCauseSchema>;
export type CauseView = z.infer<typeof causeViewSchema>;
export type CauseTotals = z.infer<typeof causeTotalsSchema>;
