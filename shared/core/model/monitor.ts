import { z } from "zod";
import { scopeSchema } from "./case.js";
import { badRatingsSchema } from "./feedback.js";
import { formatVersionSchema } from "./format.js";
import { dailyCapSchema } from "./judge.js";
import { MAX_CAP } from "./monitor-defaults.js";
import { bySource } from "./sources.js";
import { metricSummarySchema } from "./summary.js";

const DAY_SECONDS = 86_400;

const count = z.int().nonnegative();
const time = z.iso.datetime();

const boundsSchema = z
  .strictObject({ min: z.number().nonnegative().optional(), max: z.number().nonnegative().optional() })
  .refine(({ min = 0, max = min }) => min <= max, "The least is above the most, so nothing would pass");

export const monitorFiltersSchema = z
  .strictObject({
    seconds: boundsSchema.optional(),
    tokens: boundsSchema.optional(),
    turns: boundsSchema.optional().describe("Of the session, at either scope."),
    toolErrors: boundsSchema.optional(),
  })
  .describe("All must hold, and bounds are inclusive. A case whose figure is unknown passes no bound on it.");

/** What an edit can change. */
export const monitorSettingsSchema = z.strictObject({
  name: z.string().trim().min(1).max(100),
  scope: scopeSchema,
  metrics: z.array(z.string().min(1).max(100)).min(1).max(30).nullable().describe("Null for the server's defaults."),
  filters: monitorFiltersSchema,
  samplingRate: z
    .number()
    .gt(0, "Give more than 0, or nothing would be judged.")
    .max(1)
    .describe("The share of cases to judge, chosen by a hash of their ids."),
  cap: z.int().min(1).max(MAX_CAP).describe("The most cases that one cycle judges."),
  badRatings: badRatingsSchema
    .nullable()
    .describe("Each session with such a rating is diagnosed, apart from the sample. Null for none."),
  writeBack: z.boolean().describe("Writes the sample's scores and diagnoses to their traces in Langfuse or Phoenix."),
  ...dailyCapSchema.shape,
  idleSeconds: z.int().min(1).max(DAY_SECONDS).describe("A session is finished once nothing has come for so long."),
  everySeconds: z.int().min(1).max(DAY_SECONDS).describe("It looks for finished sessions once in each such period."),
  alertAfterSeconds: z
    .int()
    .min(60)
    .max(30 * DAY_SECONDS)
    .describe("Judging nothing for so long raises an alert."),
});

/** What a monitor watches. It cannot be edited. */
const subjectShape = {
  agent: z.string().trim().min(1).max(500).describe("The entry agent's name."),
  ...bySource(({ title }) =>
    z
      .strictObject({ project: z.string().trim().min(1).max(100) })
      .nullable()
      .describe(`The project whose ${title} is read, or null for what arrives by OTLP.`),
  ),
};

export const monitorEditSchema = monitorSettingsSchema.partial();
export const newMonitorSchema = monitorEditSchema.extend(subjectShape).partial(bySource(() => true as const));

/** seen = filtered + notSampled + overCap + sampled, and sampled = judged + skipped + errored + pending. */
export const cycleCountsSchema = z.object({
  seen: count.describe("Cases of finished sessions that no earlier cycle saw."),
  filtered: count.describe("Left out by the filters."),
  notSampled: count.describe("Left out by the sampling rate."),
  overCap: count.describe("Left out by the cap."),
  sampled: count.describe("Given to the run."),
  judged: count.describe("With a score, and no errored one."),
  skipped: count.describe("No metric applied."),
  errored: count.describe("With an errored score, or with no result."),
  pending: count.describe("The run has not ended."),
  continued: count.describe(
    "Cases that went on after an earlier cycle saw them. They are in none of the counts above.",
  ),
  judgedAgain: count.default(0).describe("Those of them that were sampled, and have a new score."),
});

export const cycleScoreSchema = metricSummarySchema.pick({
  basis: true,
  computed: true,
  direction: true,
  unit: true,
  histogramRange: true,
  scored: true,
  failed: true,
  mean: true,
  meanInterval: true,
  passRate: true,
  passRateInterval: true,
});

export const cycleSchema = z.object({
  formatVersion: formatVersionSchema,
  id: z.string(),
  monitorId: z.string(),
  number: z.int().positive(),
  startedAt: time,
  endedAt: time.nullable(),
  scope: scopeSchema,
  runId: z.string().nullable().describe("Null if nothing was sampled."),
  counts: cycleCountsSchema,
  metrics: z.record(z.string(), cycleScoreSchema),
  reason: z.string().nullable().describe("Why cases errored or were skipped, or scores were not written back."),
  generation: z
    .int()
    .positive()
    .optional()
    .describe("That of its run which it counts. Resuming the run starts another."),
});

export const fallSchema = z.object({
  metric: z.string(),
  measure: z.enum(["mean", "failures_found"]).describe("With no judge, the share of cases with a failure found."),
  before: z.object({ value: z.number(), cases: count }),
  after: z.object({ value: z.number(), cases: count }),
});

export const alertSchema = z.object({
  formatVersion: formatVersionSchema,
  id: z.string(),
  monitorId: z.string(),
  agent: z.string(),
  kind: z.enum(["score_fell", "judged_nothing", "over_daily_cap"]),
  message: z.string(),
  fall: fallSchema.nullable(),
  raisedAt: time,
  cleared: z.object({ at: time, cause: z.enum(["recovered", "dismissed", "changed", "paused"]) }).nullable(),
});

export const monitorSchema = z.object({
  formatVersion: formatVersionSchema,
  id: z.string(),
  ...subjectShape,
  ...monitorSettingsSchema.shape,
  state: z.enum(["active", "paused"]),
  createdAt: time,
  checkedAt: time.nullable().describe("When it last looked for sessions. A look that finds none makes no cycle."),
  judgedAt: time.nullable().describe("When a cycle last judged a case."),
  problem: z.string().nullable().describe("What keeps it from working. Sessions wait until that is mended."),
  totals: cycleCountsSchema.describe("Of all its cycles."),
  totalsByScope: z.partialRecord(scopeSchema, cycleCountsSchema).describe("Sessions and traces apart."),
  lastCycle: cycleSchema.nullable(),
  alerts: z.array(alertSchema).describe("The open ones."),
});

export type MonitorFilters = z.infer<typeof monitorFiltersSchema>;
export type MonitorSettings = z.infer<typeof monitorSettingsSchema>;
export type MonitorEdit = z.infer<typeof monitorEditSchema>;
export type NewMonitor = z.infer<typeof newMonitorSchema>;
export type Monitor = z.infer<typeof monitorSchema>;
export type CycleCounts = z.infer<typeof cycleCountsSchema>;
export type CycleScore = z.infer<typeof cycleScoreSchema>;
export type Cycle = z.infer<typeof cycleSchema>;
export type Fall = z.infer<typeof fallSchema>;
export type Alert = z.infer<typeof alertSchema>;
