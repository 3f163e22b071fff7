/** The labels that people give in the console. */

import { z } from "zod";
import { LABELS, type Label, labelKey, labelSchema } from "../../core/catalog/labels.js";
import { allRows } from "../../core/catalog/queries.js";
import type { Catalog } from "../../core/ports.js";
import { groupBy, sumBy } from "../../core/util/collections.js";
import { hashOf } from "../../core/util/hash.js";
import { type ReportedRun, readResults } from "../../engine/files/result-files.js";
import { readSummary } from "../../engine/files/summary.js";
import type { Platform } from "../../engine/platform.js";
import type { Labels } from "../../ingest/labels/labels.js";
import { type Calibration, calibrate } from "./calibrate.js";

/** A verdict on which people differ. */
export const disputeSchema = labelSchema.pick({ caseId: true, metric: true }).extend({
  labels: z.array(labelSchema.pick({ who: true, agrees: true, note: true })),
  tied: z.boolean().describe("It then counts in no figure. Otherwise the majority does."),
});

export type Dispute = z.infer<typeof disputeSchema>;

export function labelsOfCase(catalog: Catalog, runId: string, caseId: string): Promise<Label[]> {
  return allRows(catalog, LABELS, { where: { runCase: hashOf(runId, caseId) }, order: "at" });
}

/** Those of one case, or of the whole run. */
export async function deleteLabels(catalog: Catalog, runId: string, caseId?: string): Promise<void> {
  const labels = await (caseId === undefined ? labelsOfRun(catalog, runId) : labelsOfCase(catalog, runId, caseId));
  await catalog.delete(LABELS, labels.map(labelKey));
}

/** Empty if the run has no label that counts. */
export async function calibrateByStoredLabels(
  ports: Pick<Platform, "blobs" | "catalog">,
  run: ReportedRun,
): Promise<Record<string, Calibration>> {
  const labels = byMajority(await labelsOfRun(ports.catalog, run.id));
  if (labels.size === 0) return {};
  // The case index would be quicker, but an operator of a deployment may not write it.
  return calibrate(await readSummary(ports.blobs, run), readResults(ports.blobs, run), labels);
}

export async function disputesIn(catalog: Catalog, runId: string): Promise<Dispute[]> {
  return byVerdict(await labelsOfRun(catalog, runId))
    .filter((votes) => votes.some(({ passed }) => passed !== votes[0].passed))
    .map((votes) => ({
      caseId: votes[0].caseId,
      metric: votes[0].metric,
      labels: votes.map(({ who, agrees, note }) => ({ who, agrees, note })),
      tied: leadOf(votes) === 0,
    }));
}

function byVerdict(labels: Label[]): [Label, ...Label[]][] {
  return [...groupBy(labels, ({ metric, caseId }) => hashOf(metric, caseId)).values()];
}

function leadOf(votes: Label[]): number {
  return sumBy(votes, ({ passed }) => (passed ? 1 : -1));
}

function labelsOfRun(catalog: Catalog, runId: string): Promise<Label[]> {
  return allRows(catalog, LABELS, { where: { runId }, order: "at" });
}

/** A case on which people are evenly split has no label. */
function byMajority(given: Label[]): Labels {
  const labels: Labels = new Map();
  for (const votes of byVerdict(given)) {
    const [{ metric, caseId }] = votes;
    const lead = leadOf(votes);
    if (lead !== 0) labels.set(metric, (labels.get(metric) ?? new Map()).set(caseId, lead > 0));
  }
  return labels;
}
