import { z } from "zod";
import type { Agent, Case } from "./case.js";
import type { Cluster } from "./cluster.js";
import type { ClusterPast } from "./known-cluster.js";
import type { Rejection } from "./rejection.js";
import { type CaseResult, diagnosisSchema, scoreSchema } from "./result.js";
import type { Summary } from "./summary.js";

/** A case as one line of a list. */
export const caseRowSchema = z.object({
  id: z.string(),
  agent: z.string().nullable(),
  agentVersion: z.string().nullable(),
  /** The start of the first judged user message. */
  preview: z.string(),
  scores: z.record(z.string(), scoreSchema.pick({ status: true, score: true, passed: true, code: true, cut: true })),
  /** Null unless the case failed. */
  diagnosis: diagnosisSchema.pick({ summary: true, blame: true, clusterId: true }).nullable().default(null),
  /** The clusters of its mistakes, root cause first, each once. */
  clusterIds: z.array(z.string()),
  /** Its conversation was deleted, and only its scores are left. */
  deleted: z.literal(true).optional(),
});

export type CaseRow = z.infer<typeof caseRowSchema>;

export function clusterIdsOf({ diagnosis, losses }: CaseResult): string[] {
  return [...new Set([diagnosis, ...losses].flatMap((each) => each?.clusterId ?? []))];
}

export interface CaseDetail {
  /** Its `agents` are indexes into the report's `agents`, since thousands of cases share a few. */
  case: Omit<Case, "agents"> & { agents: Record<string, number> };
  result: CaseResult;
}

export interface MetricInfo {
  name: string;
  title: string;
  description: string;
  /** What this metric misses when there is no judge. */
  beyondChecks: string;
}

/** What report.html shows. Every total is in `summary`; the lists are a bounded choice. */
export interface ReportData {
  summary: Summary;
  metrics: MetricInfo[];
  /** In order of rank. */
  clusters: Omit<Cluster, "caseIds">[];
  /** Of those that are remembered. */
  pasts?: ClusterPast[];
  rows: CaseRow[];
  /** The cases of `rows` whose conversations are included. */
  details: CaseDetail[];
  agents: Agent[];
  rejected: Rejection[];
}
