import { z } from "zod";
import { NOT_EVALUATED, OUTCOMES } from "./search.js";

const label = z.string().min(1).max(1024);
const time = z.string().max(100).describe("An age such as 2w, or a date such as 2026-05-04.");

/** Which stored sessions or traces are meant. All that is given must hold. */
export const storeFilterSchema = z.strictObject({
  agent: label.optional(),
  agentVersion: label.optional(),
  since: time.optional(),
  until: time.optional(),
  id: label.optional().describe("A whole session, conversation or trace id."),
});

const attribute = z.string().trim().min(1).max(2048);

/** With what only a session is found by. Letter case and accents count in neither words, users nor attributes. */
export const sessionFilterSchema = storeFilterSchema.extend({
  search: z
    .string()
    .trim()
    .max(500)
    .optional()
    .describe(
      "Words of its messages, tool calls, tool results, id or attributes, or their first three letters or more. No sign is an operator.",
    ),
  user: z.string().trim().min(1).max(1024).optional().describe("The id of its user."),
  attribute: attribute
    .or(z.array(attribute).min(1).max(10))
    .optional()
    .describe("KEY=VALUE, or a KEY with any value. It can be given several times."),
  metric: label.optional().describe("It has a score on this metric, to which `outcome` then refers."),
  outcome: z
    .enum([...OUTCOMES, NOT_EVALUATED])
    .optional()
    .describe("By its newest scores. `failed` includes `known_failure`."),
  cluster: label.optional().describe("A run found a mistake of this cluster in it, or of one merged into it."),
});

export const selectionSchema = z
  .strictObject({
    ids: z.array(label).min(1).max(10_000).optional().describe("The `id` of each session or trace."),
    filter: sessionFilterSchema.optional().describe("All that match. An empty filter takes everything."),
    upload: z.uuid().optional().describe("The `id` of an upload: all that it held."),
  })
  .refine((given) => Object.values(given).filter(Boolean).length === 1, "Give one of ids, filter and upload");

export type StoreFilter = z.infer<typeof storeFilterSchema>;
export type SessionFilter = z.infer<typeof sessionFilterSchema>;
export type StoreSelection = z.infer<typeof selectionSchema>;
