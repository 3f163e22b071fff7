import { z } from "zod";
import { scopeSchema } from "./case.js";
import { coverageReportSchema } from "./coverage.js";
import { formatVersionSchema } from "./format.js";
import { haltSchema, usageSchema } from "./judge.js";
import { basisSchema, unscoredCodeSchema } from "./result.js";
import { passPowerSchema, simulationSchema } from "./simulation.js";

export const runStateSchema = z.enum(["running", "paused", "succeeded", "failed", "cancelled"]);

/** Which values of a metric are the better ones. */
export const directionSchema = z.enum(["higher", "lower"]);

const count = z.int().nonnegative();
const interval = z.tuple([z.number(), z.number()]);

/** The rates are null when nothing was scored. On the basis of checks they are upper bounds, not for display, unless `computed`. */
export const metricSummarySchema = z.object({
  basis: basisSchema,
  /** Code worked out the values exactly. */
  computed: z.boolean().default(false),
  direction: directionSchema.default("higher"),
  /** Such as "seconds"; null for a share or a rating. */
  unit: z.string().nullable().default(null),
  /** With none, there is no pass rate. */
  threshold: z.number().nullable(),
  scored: count,
  skipped: count,
  errors: count,
  failed: count,
  /** The cases with a loss, passing ones included. */
  withLosses: count,
  /** The cases of which the judge saw only a part, and found no failure there. */
  cut: count.default(0),
  mean: z.number().nullable(),
  /** Null below two cases. */
  meanInterval: interval.nullable(),
  passRate: z.number().nullable(),
  passRateInterval: interval.nullable(),
  /** Google's pass rate: the share of scores that are exactly 1. Null on any other scale. */
  strictPassRate: z.number().nullable(),
  /** How many cases fall in each tenth of `histogramRange`. The last tenth includes its upper edge. */
  histogram: z.array(count).length(10),
  histogramRange: interval.default([0, 1]),
  unscored: z.partialRecord(unscoredCodeSchema, count),
});

/** The metrics of the cases that have each value of a key. A null value stands for those that lack the key. */
export const breakdownSchema = z.object({
  key: z.string(),
  groups: z.array(
    z.object({ value: z.string().nullable(), cases: count, metrics: z.record(z.string(), metricSummarySchema) }),
  ),
  /** The cases of values too rare to list. */
  otherCases: count,
});

export const summarySchema = z.object({
  formatVersion: formatVersionSchema,
  runId: z.string(),
  name: z.string(),
  state: runStateSchema,
  /** Why the run failed or paused. */
  reason: z.string().nullable(),
  /** Present where resuming needs more than time. */
  reasonCode: haltSchema.shape.code,
  createdAt: z.iso.datetime(),
  scope: scopeSchema,
  inputs: z.array(z.string()),
  cases: count,
  /** Cases that failed at least one metric. */
  failedCases: count,
  /** Cases that failed no metric and are known to have failed. They have a diagnosis, as the failed cases do. */
  knownFailures: count.default(0),
  /** The conditions for known failures that no case matched, and "the labels" if none of theirs did. */
  unmatched: z.array(z.string()).optional(),
  /** Cases with an errored or postponed score, which `resume` tries again. */
  incompleteCases: count,
  rejected: count,
  /** The records that the rejections stand for. Format 1 lacks it. */
  unread: count.optional(),
  /** Cases that the filters or the sample left out. */
  excluded: count,
  clusters: count,
  /** How many entry agents its scored cases have. Absent in format 1, whose clusters belong to no one agent. */
  agentCount: count.optional(),
  /** The clusters that were marked "not a failure", and that this run therefore did not count. */
  dismissed: z.array(z.object({ id: z.string(), metric: z.string(), title: z.string(), caseCount: count })).optional(),
  metrics: z.record(z.string(), metricSummarySchema),
  breakdowns: z.array(breakdownSchema).optional(),
  /** Why the judge grouped only some of the mistakes, or none. Code grouped the rest by their wording. */
  groupingError: z.string().optional(),
  /** With an error, some or all mistakes were clustered by their wording alone. */
  embeddings: z
    .object({
      name: z.string(),
      error: z.string().nullable(),
      ...usageSchema.pick({ calls: true, costUsd: true }).partial().shape,
    })
    .optional(),
  /** `name` is PROVIDER:MODEL, or null with no judge. */
  judge: z.object({ name: z.string().nullable(), ...usageSchema.shape }),
  /** Tasks that could not succeed. The run finished without their part. */
  failedTasks: z.array(z.object({ task: z.string(), error: z.string() })),
  /** How many scores, diagnoses included, went to the source. After an error, `resume` writes the rest. */
  writeBack: z
    .object({ project: z.string(), written: count, notFound: count, unwritten: count, error: z.string().nullable() })
    .optional(),
  /** For a run that `simulate` made. */
  simulation: simulationSchema.extend({ passPowers: z.array(passPowerSchema) }).optional(),
  /** What the input holds and lacks. Absent until the run has reported. */
  coverage: coverageReportSchema.optional(),
});

export type Direction = z.infer<typeof directionSchema>;
export type RunState = z.infer<typeof runStateSchema>;
export type MetricSummary = z.infer<typeof metricSummarySchema>;
export type Summary = z.infer<typeof summarySchema>;
export type Breakdown = z.infer<typeof breakdownSchema>;
