import { z } from "zod";
import { scopeSchema } from "./case.js";
import { agentCauseSchema, causeTotalsSchema, evaluatedSchema } from "./causes.js";
import { monitorSchema } from "./monitor.js";
import { metricSummarySchema } from "./summary.js";

const count = z.int().nonnegative();
const version = z.string().nullable();

/** Scores that can be held against each other: of one metric, scope, basis, judge and definition. */
export const seriesSchema = metricSummarySchema
  .pick({ basis: true, computed: true, direction: true, unit: true, threshold: true })
  .extend({
    id: z.string(),
    metric: z.string(),
    title: z.string(),
    scope: scopeSchema,
    simulated: z.literal(true).optional().describe("A model played the users."),
    judge: z.string().nullable().describe("PROVIDER:MODEL."),
    range: z.tuple([z.number(), z.number()]).nullable().describe("Null for an amount with a unit."),
  });

/** As in a summary: on the basis of checks the rates are upper bounds, not for display, unless `computed`. */
export const figuresSchema = metricSummarySchema.pick({
  scored: true,
  skipped: true,
  errors: true,
  failed: true,
  mean: true,
  meanInterval: true,
  passRate: true,
  passRateInterval: true,
});

const monitorBriefSchema = monitorSchema
  .pick({ id: true, name: true, state: true, scope: true, problem: true })
  .extend({ metrics: z.array(z.string()), alerts: count });

export const agentOverviewSchema = z.object({
  name: z.string(),
  sessions: count.describe("Stored ones, evaluated or not."),
  lastTime: z.iso.datetime(),
  versions: z.array(version).describe("The one last seen comes first."),
  cases: count.describe("Evaluated on its last 14 days that have any."),
  series: z.array(seriesSchema.extend({ total: figuresSchema })).describe("Of those cases."),
  monitors: z.array(monitorBriefSchema),
});

export const dashboardSchema = z.object({
  agent: z.string(),
  firstDay: z.iso.date().nullable().describe("Days are in UTC, and go by the case's start."),
  lastDay: z.iso.date().nullable(),
  evaluated: z.array(evaluatedSchema).describe("Real users' cases come first."),
  cases: count.describe("Of all kinds together, so a session that was also evaluated by trace counts several times."),
  undatedCases: count.describe("Those among them that have no time. They count by version, and on no day."),
  pendingRuns: count.describe("Ended runs, of any agent, whose scores are yet to be added."),
  versions: z
    .array(z.object({ version, cases: count, firstTime: z.iso.datetime().nullable() }))
    .describe("By when each was first seen at all, scored or not. Oldest first."),
  versionChanges: z.array(
    z.object({
      day: z.iso.date(),
      time: z.iso.datetime(),
      version: z.string(),
      previous: version,
      returned: z.boolean().describe("It is an older one, as in a rollback."),
    }),
  ),
  series: z.array(
    seriesSchema.extend({
      total: figuresSchema,
      days: z.array(figuresSchema.extend({ day: z.iso.date() })).describe("Oldest first, without empty ones."),
      versions: z.array(figuresSchema.extend({ version })),
    }),
  ),
  clusters: z.array(agentCauseSchema).describe("The first of the agent's causes that occur in the period."),
  causeTotals: causeTotalsSchema,
  monitors: z.array(monitorBriefSchema),
  uncovered: z.array(z.object({ metric: z.string(), title: z.string() })).describe("What no active monitor scores."),
});

export type Series = z.infer<typeof seriesSchema>;
export type Figures = z.infer<typeof figuresSchema>;
export type MonitorBrief = z.infer<typeof monitorBriefSchema>;
export type AgentOverview = z.infer<typeof agentOverviewSchema>;
export type Dashboard = z.infer<typeof dashboardSchema>;
