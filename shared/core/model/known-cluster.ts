import { z } from "zod";
import { scopeSchema } from "./case.js";
import { clusterSchema, clusterStatusSchema } from "./cluster.js";
import { formatVersionSchema } from "./format.js";
import { basisSchema } from "./result.js";
import { trialSchema } from "./trial.js";

export const MOST_WORDINGS = 12;
export const MOST_RATED = 100;

const time = z.iso.datetime();
const agentsSchema = z.array(z.string().nullable());

/** What one run found of a cluster, which may be nothing. */
export const sightingSchema = z.object({
  runId: z.string(),
  runName: z.string(),
  byMonitor: z.literal(true).optional(),
  /** A hash of the attributes, ids or eval set by which the run picked its cases, if it did. */
  selection: z.string().optional(),
  /** Of the cluster's newest case, or with none of the run's newest. Cases that have no time take the run's. */
  time,
  basis: basisSchema,
  /** Who grouped the mistakes. Absent in format 1, whose clusters were cut differently. */
  groupedBy: z.enum(["code", "judge"]).optional(),
  versions: z.array(z.string()),
  caseCount: z.int().nonnegative(),
  /** The cases of the cluster's agents that were scored on one of its metrics. */
  of: z.int().nonnegative(),
  /** The same two counts, of just the cases that were new to the cluster and could have shown it. Absent in format 1. */
  fresh: z.object({ caseCount: z.int().nonnegative(), of: z.int().nonnegative() }).optional(),
  /** The blob that says which cases the run had, and their first and last time if all have one. */
  cases: z.object({ key: z.string(), scope: scopeSchema, span: z.tuple([time, time]).optional() }).optional(),
});

/** A cluster as it is remembered from run to run. */
export const knownClusterSchema = clusterSchema.pick({ id: true, metric: true, taxonomy: true, pattern: true }).extend({
  formatVersion: formatVersionSchema,
  metrics: z.array(z.string()).default([]),
  /** What code matches a later run's mistakes against. The structure is empty if only the judge can tell them. */
  structure: z.string(),
  wordings: z.array(z.string()),
  /** As the newest run had it, without a person's name for it. */
  title: z.string(),
  /** Only on a cluster of format 1, which had one for each metric: the same for those of one mistake. */
  mistake: z.string().optional(),
  /** It is such a twin, and only another id of this cluster. */
  sameAs: z.string().optional(),
  /** The entry agents in whose cases it was seen. */
  agents: agentsSchema,
  /** A case can show it only by calling this tool. */
  needsTool: z.string().optional(),
  /** For an agent with no name: hashes of the tools' names, or else the instructions, of the cases that showed it. */
  traits: z.array(z.string()).optional(),
  /** By the times of its cases, or else of their runs. */
  firstSeen: time,
  lastSeen: time,
  returnedAt: time.nullable(),
  /** Oldest first. */
  history: z.array(sightingSchema),
  /** The latest sessions in which a monitor found it only because they were rated badly, oldest first. */
  rated: z.array(z.object({ runId: z.string(), print: z.string(), time })).optional(),
  name: z.string().nullable(),
  status: clusterStatusSchema,
  statusAt: time.nullable(),
  /** The agents for which it is not a failure: those that it had been seen in when it was marked so. */
  dismissedFor: agentsSchema,
  ticket: z.string().nullable(),
  mergedInto: z.string().nullable(),
  /** The runs in that cluster's history at the time of the merge. */
  mergedAfter: z.array(z.string()).optional(),
  /** Runs counted cases up to this time under a merge that was later undone, so those show no trend. */
  mixedUntil: time.optional(),
  /** The figures of its latest trial. The replays are kept with the run. */
  trial: trialSchema.pick({ runId: true, time: true, verdict: true, edit: true, before: true, after: true }).optional(),
});

/** One word for where a cluster stands: its status, or for an open one what runs have shown. */
export const standingSchema = z.enum([...clusterStatusSchema.options, "merged", "gone", "returned"]);

/** What a person may change. Null takes a name or a ticket away. */
export const triageSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1, "Give a name, or null for lossmap's own")
    .max(200, "A name has at most 200 characters")
    .nullable()
    .optional(),
  status: clusterStatusSchema.optional(),
  ticket: z
    .url({ protocol: /^https?$/, error: "Give a link that starts with http:// or https://" })
    .max(2000, "A link has at most 2,000 characters")
    .nullable()
    .optional(),
});

export type Sighting = z.infer<typeof sightingSchema>;
export type KnownCluster = z.infer<typeof knownClusterSchema>;
export type Triage = z.infer<typeof triageSchema>;
export type ClusterPast = Pick<KnownCluster, "id" | "firstSeen" | "lastSeen" | "history">;
export type Standing = z.infer<typeof standingSchema>;
