/** The rows of monitors: what people see of them, and what they keep in order to go on. */

import { z } from "zod";
import { MONITOR_CAP } from "../model/daily-cap.js";
import { formatVersionSchema } from "../model/format.js";
import { type Alert, alertSchema, type Cycle, cycleSchema, monitorSchema } from "../model/monitor.js";
import { bySource } from "../model/sources.js";
import { trendSchema } from "../model/trend.js";
import type { Table } from "../ports.js";
import { indexed } from "./sessions.js";

const versioned = { formatVersion: formatVersionSchema };
const count = z.int().nonnegative();
/** Milliseconds since 1970. */
const moment = z.number();

export const NOTHING_RATED = { checkedAt: 0, seenUntil: null, batches: 0, starting: null };

/** Every change to a monitor is one atomic update of this row. What lies outside it can be written any number of times. */
const monitorRowSchema = monitorSchema.extend({
  /** A row has no field for a source that came after it. */
  ...bySource((_, key) => monitorSchema.shape[key].default(null)),
  dailyBudget: monitorSchema.shape.dailyBudget.default(MONITOR_CAP.dailyBudget),
  dailyCalls: monitorSchema.shape.dailyCalls.default(MONITOR_CAP.dailyCalls),
  badRatings: monitorSchema.shape.badRatings.default(null),
  writeBack: monitorSchema.shape.writeBack.default(false),
  /** Empty until its first cycle ends, and in a row from before there was this field. */
  totalsByScope: monitorSchema.shape.totalsByScope.default({}),
  /** Its work on badly rated sessions, which goes in batches. */
  rated: z
    .object({
      checkedAt: moment,
      /** It has looked at the ratings from before this. Null until it first looks for the ones that are bad now. */
      seenUntil: moment.nullable(),
      batches: count,
      /** The last batch, until its run has started. */
      starting: z.object({ sessionIds: z.array(z.string()), rubricsFrom: z.string().optional() }).nullable(),
    })
    .default(NOTHING_RATED),
  /** The cycle that was last counted anew, as `totals` have it. Its own row may lag behind. */
  recounted: cycleSchema.optional(),
  /** Until when a daily cap last held it up. */
  heldUntil: moment.default(0),
  /** Rises with each change by a person, which voids a cycle that was being planned. */
  revision: count,
  /** Sessions that were last heard of before this are not its business. */
  watchesFrom: moment,
  /** It has looked at the sessions that were last heard of before this. */
  seenUntil: moment,
  /** Its last look stopped short, so the next is due at once. */
  isBehind: z.boolean(),
  /** The blob of the plan of `lastCycle`, until that cycle ends. */
  plan: z.object({ key: z.string(), isStarted: z.boolean() }).nullable(),
  /** Since when it should have judged something, and how many cases it has sampled in vain. */
  silence: z.object({ since: moment, cases: count }),
  trends: z.array(trendSchema),
  alertsRaised: count,
  /** Alerts that were raised or cleared, until that has been told. */
  notices: z.array(z.object({ alert: alertSchema, attempts: count, notBefore: moment })),
});

/** Says that a cycle has accounted for a trace. */
const markSchema = z.object({
  ...versioned,
  monitorId: z.string(),
  traceId: z.string(),
  checkedAt: moment,
  /** That cycle's number, and how many parts of the trace had come. Format 1 has neither. */
  cycle: count.optional(),
  parts: count.optional(),
});

/** A badly rated session that a monitor has taken up. It waits until it has a run. */
const ratedRowSchema = z.object({
  ...versioned,
  monitorId: z.string(),
  sessionId: z.string(),
  foundAt: z.iso.datetime(),
  runId: z.string().nullable(),
});

/** How far a project has been read into the store, for all the monitors that watch it. */
const feedSchema = z.object({
  ...versioned,
  project: z.string(),
  readUntil: moment,
  /** How far it has been read a second time, and a last. */
  settledUntil: moment,
  sweptUntil: moment.default(0),
  reading: z
    .object({
      importId: z.string(),
      since: moment,
      until: moment,
      settles: z.boolean(),
      sweeps: z.boolean().optional(),
    })
    .nullable(),
  /** Why the last reading failed, and when. */
  failure: z.object({ reason: z.string(), at: moment }).nullable(),
});

export type MonitorRow = z.infer<typeof monitorRowSchema>;
export type Mark = z.infer<typeof markSchema>;
export type RatedRow = z.infer<typeof ratedRowSchema>;
export type Feed = z.infer<typeof feedSchema>;

export const MONITORS: Table<MonitorRow> = {
  name: "monitors",
  schema: monitorRowSchema,
  keyOf: ({ id }) => id,
  fieldsOf: ({ agent, createdAt }) => ({ agent: indexed(agent), createdAt }),
  indexes: [[], ["agent"]].map((equal) => ({ equal, order: "createdAt", descending: true })),
};

export const CYCLES: Table<Cycle> = {
  name: "monitor-cycles",
  schema: cycleSchema,
  keyOf: ({ id }) => id,
  fieldsOf: ({ monitorId, number, startedAt }) => ({ monitorId, number, startedAt }),
  indexes: [
    { equal: ["monitorId"], order: "number", descending: true },
    { equal: [], order: "startedAt" },
  ],
};

export const ALERTS: Table<Alert> = {
  name: "monitor-alerts",
  schema: alertSchema,
  keyOf: ({ id }) => id,
  fieldsOf: ({ monitorId, raisedAt }) => ({ monitorId, raisedAt }),
  indexes: [
    { equal: ["monitorId"], order: "raisedAt", descending: true },
    { equal: [], order: "raisedAt" },
  ],
};

export function markKey({ monitorId, traceId }: Pick<Mark, "monitorId" | "traceId">): string {
  return `${monitorId}/${traceId}`;
}

export const MARKS: Table<Mark> = {
  name: "monitor-marks",
  schema: markSchema,
  keyOf: markKey,
  fieldsOf: ({ checkedAt }) => ({ checkedAt }),
  indexes: [{ equal: [], order: "checkedAt" }],
};

export function ratedKey({ monitorId, sessionId }: Pick<RatedRow, "monitorId" | "sessionId">): string {
  return `${monitorId}/${sessionId}`;
}

export const RATED: Table<RatedRow> = {
  name: "monitor-rated",
  schema: ratedRowSchema,
  keyOf: ratedKey,
  fieldsOf: ({ monitorId, foundAt, runId }) => ({ monitorId, foundAt, state: runId === null ? "waiting" : "taken" }),
  indexes: [
    { equal: ["monitorId"], order: "foundAt", descending: true },
    { equal: ["monitorId", "state"], order: "foundAt" },
    { equal: [], order: "foundAt" },
  ],
};

export const FEEDS: Table<Feed> = {
  name: "monitor-feeds",
  schema: feedSchema,
  keyOf: ({ project }) => project,
  fieldsOf: ({ project }) => ({ project }),
  indexes: [{ equal: [], order: "project" }],
};

export const MONITOR_TABLES: Table<unknown>[] = [MONITORS, CYCLES, ALERTS, MARKS, RATED, FEEDS];
