/** How files and the sources' traces come into the store. */
import { z } from "zod";
import { rejectionSchema } from "./rejection.js";

const count = z.int().nonnegative();

const rejectedShape = {
  rejected: count,
  /** The first of them. */
  rejections: z.array(rejectionSchema),
};

/** The counts include what the store had already. */
export const uploadSchema = z.object({ id: z.uuid(), sessions: count, traces: count, ...rejectedShape });

export const importSchema = z.object({
  id: z.string(),
  project: z.string(),
  since: z.iso.datetime().nullable(),
  until: z.iso.datetime().nullable(),
  ids: z.array(z.string()).nullable(),
  createdAt: z.iso.datetime(),
  state: z.enum(["running", "succeeded", "failed"]),
  /** Why it failed. */
  reason: z.string().nullable(),
  /** The traces read so far. */
  traces: count,
  /** How many traces were left to read when that was last worked out, and how long the quotas make that take. */
  plan: z.object({ traces: count, seconds: count }).nullable(),
  ...rejectedShape,
});

export type Upload = z.infer<typeof uploadSchema>;
export type TraceImport = z.infer<typeof importSchema>;
