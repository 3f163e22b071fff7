import { z } from "zod";
import { type Cycle, monitorFiltersSchema } from "../../core/model/monitor.js";
import { runOptionsSchema } from "../../core/model/run.js";

/** All that a cycle decided. Whoever carries it out, and however often, does the same. */
export const planSchema = z.object({
  options: runOptionsSchema,
  filters: monitorFiltersSchema,
  chosen: z.array(
    z.object({
      id: z.string(),
      caseId: z.string(),
      sessionId: z.string(),
      /** Set on a case that went on: the cycle that last saw it, or 0 if that is not known. */
      seenIn: z.int().optional(),
    }),
  ),
  /** Every trace that the cycle accounts for, chosen or not. */
  traceIds: z.array(z.string()),
  /** How many parts of each had come. */
  parts: z.array(z.int()).default([]),
});

export type Plan = z.infer<typeof planSchema>;

export function cycleRunId(monitorId: string, number: number): string {
  return `monitor.${monitorId}.${number}`;
}

export function batchRunId(monitorId: string, number: number): string {
  return `monitor.${monitorId}.rated.${number}`;
}

export function planFolder({ monitorId, number }: Pick<Cycle, "monitorId" | "number">): string {
  return `monitors/${monitorId}/${number}/`;
}
