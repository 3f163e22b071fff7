import { z } from "zod";
import { formatVersionSchema } from "./format.js";
import { basisSchema } from "./result.js";
import { directionSchema } from "./summary.js";

const count = z.int().nonnegative();

export const comparedSideSchema = z.object({
  /** For people: a run's name, a version, or "the past week". */
  label: z.string(),
  runIds: z.array(z.string()),
  agentVersion: z.string().nullable(),
  cases: count,
  /** The cases that have a partner on the other side. */
  pairedCases: count,
  /** Whether every run of it succeeded, with no errored score and no failed task. */
  complete: z.boolean(),
});

const metricCountsSchema = z.object({ scored: count, failed: count, skipped: count, errors: count });

/** Why a verdict is "unclear". Only the first two can be cured by more cases. */
export const doubtSchema = z.enum(["chance", "many_metrics", "unscored", "does_less", "not_comparable", "no_scores"]);

export const metricComparisonSchema = z.object({
  /** What `base` and `new` are. On the basis of checks a pass rate is the share of cases with no failure found. */
  measure: z.enum(["passRate", "mean"]),
  basis: z.enum([...basisSchema.options, "computed"]),
  /** Of the measure, so "higher" for every pass rate. */
  direction: directionSchema,
  unit: z.string().nullable(),
  base: z.number().nullable(),
  new: z.number().nullable(),
  /** New minus base. Null unless both sides have scores. */
  difference: z.number().nullable(),
  /** 95%, for this metric alone. */
  interval: z.tuple([z.number(), z.number()]).nullable(),
  /** Two-sided, and corrected for the number of metrics. */
  pValue: z.number().nullable(),
  verdict: z.enum(["better", "worse", "unclear"]),
  doubt: doubtSchema.nullable(),
  /** About how many cases on each side would show a difference of this size, four times in five. */
  needed: z.object({ cases: count, difference: z.number() }).nullable(),
  /** Among the cases that were compared. */
  counts: z.object({ base: metricCountsSchema, new: metricCountsSchema }),
  /** The pairs that went from failing to passing, and back. */
  fixed: count,
  broke: count,
});

export const clusterChangeSchema = z.object({
  id: z.string(),
  title: z.string(),
  metric: z.string(),
  /** Its cases, among those that were compared. */
  base: count,
  new: count,
  /** Its share of the cases that its metrics scored. */
  baseShare: z.number(),
  newShare: z.number(),
  /** Two-sided, and corrected for the number of clusters. */
  pValue: z.number(),
  change: z.enum(["new", "grew", "shrank", "gone", "unclear"]),
});

/** How often the agent called a tool, handed off, or left the user with no reply. */
export const conductChangeSchema = clusterChangeSchema
  .pick({ base: true, new: true, baseShare: true, newShare: true, pValue: true })
  .extend({
    kind: z.enum(["tool", "hand_off", "empty_reply"]),
    tool: z.string().nullable(),
    change: z.enum(["stopped", "fell", "rose", "unclear"]),
    /** The agent does less by it: no other tool took on the work, or it hands off or is silent more often. */
    doesLess: z.boolean(),
  });

/** Its texts are cut to a few hundred characters. */
export const flippedCaseSchema = z.object({
  runId: z.string(),
  caseId: z.string(),
  /** The tools that were called, in order. */
  calls: z.array(z.string()),
  reply: z.string(),
  /** Why it failed, on the side where it did. */
  failure: z.object({ rationale: z.string(), quote: z.string().nullable() }).nullable(),
});

export const flipSchema = z.object({
  change: z.enum(["broke", "fixed"]),
  metrics: z.array(z.string()),
  /** What the user said. */
  input: z.string(),
  base: flippedCaseSchema,
  new: flippedCaseSchema,
});

export const comparisonWarningSchema = z.object({
  code: z.enum([
    "agents_differ",
    "judge_differs",
    "metric_differs",
    "rubrics_differ",
    "scope_differs",
    "incomplete",
    "unseen",
    "unscored_differs",
    "dismissed_differs",
    "grouping_differs",
    "left_out",
    "ids_collide",
    "selected",
    "sampled",
  ]),
  /** The metrics that it is about, if not all. */
  metrics: z.array(z.string()),
  /** It holds no text from a trace. */
  problem: z.string(),
  /** Both of those, with the command that helps. */
  message: z.string(),
});

export const comparisonSchema = z.object({
  formatVersion: formatVersionSchema,
  base: comparedSideSchema,
  new: comparedSideSchema,
  /**
   * `paired`: the pairs alone, each against itself. `shared_inputs`: the cases that have a partner, as two samples,
   * since their inputs are too few to serve as pairs. `unpaired`: all cases, as two samples.
   */
  design: z.enum(["paired", "shared_inputs", "unpaired"]),
  pairs: count,
  metrics: z.record(z.string(), metricComparisonSchema),
  /** Of every metric that either side has, by its name. */
  titles: z.record(z.string(), z.string()),
  /** Clear changes first, the bad before the good. */
  clusters: z.array(clusterChangeSchema),
  /** Up to 200, those by which the agent does less first. */
  conduct: z.array(conductChangeSchema),
  /** The numbers of pairs, and up to 50 of each kind. A pair can be both, in different metrics. */
  flips: z.object({ broke: count, fixed: count, cases: z.array(flipSchema) }),
  warnings: z.array(comparisonWarningSchema),
});

export type ComparedSide = z.infer<typeof comparedSideSchema>;
export type Doubt = z.infer<typeof doubtSchema>;
export type MetricComparison = z.infer<typeof metricComparisonSchema>;
export type ClusterChange = z.infer<typeof clusterChangeSchema>;
export type ConductChange = z.infer<typeof conductChangeSchema>;
export type FlippedCase = z.infer<typeof flippedCaseSchema>;
export type Flip = z.infer<typeof flipSchema>;
export type ComparisonWarning = z.infer<typeof comparisonWarningSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
