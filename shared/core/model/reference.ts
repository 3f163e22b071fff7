import { z } from "zod";

const expectedCallSchema = z.object({
  name: z.string(),
  /** Absent if any arguments will do. */
  arguments: z.unknown().optional(),
});

/** Starts the id of a rubric or an invocation that lossmap exported. */
export const OWN_PREFIX = "lossmap/";

/** Only one that lossmap exported keeps its id. */
export const caseRubricSchema = z.object({ id: z.string().optional(), text: z.string(), critical: z.boolean() });

/** What someone wrote down, apart from the conversation, to hold the agent against. */
export const referenceSchema = z.object({
  /** Null for the whole conversation, whose response is its last. */
  turn: z.int().nonnegative().nullable(),
  response: z.string().optional(),
  /** Empty if no call should be made. */
  trajectory: z.array(expectedCallSchema).optional(),
  rubrics: z.array(caseRubricSchema).optional(),
  /** The source that the response should keep to. */
  context: z.string().optional(),
});

export type ExpectedCall = z.infer<typeof expectedCallSchema>;
export type CaseRubric = z.infer<typeof caseRubricSchema>;
export type Reference = z.infer<typeof referenceSchema>;
