import { z } from "zod";
import { rootCauseSchema } from "./cluster.js";
import { renamedSinceFormat1 } from "./format.js";
import { blameSchema, scoreSchema, stepSchema, verdictSchema } from "./result.js";

/** The side of an agent's work that a metric looks at. */
export const aspectSchema = z.enum(["task", "tool_use", "response", "grounding", "safety"]);

/**
 * `proven` stands whatever a judge thinks. `likely` fails a case when there is no judge, and a judge may dismiss it.
 * `suspected` counts only if a judge confirms it.
 */
const certaintySchema = z.enum(["proven", "likely", "suspected"]);

/** What a failure has in common with others of its cause. */
export const symptomSchema = z.object({
  pattern: z.string(),
  /** The check that found it or the rule that it breaks; null for a failure that only the judge's words describe. */
  cause: z.string().nullable(),
  tool: z.string().nullable(),
  parameter: z.string().nullable(),
  /** The failure in a line, without the particulars of its case. */
  title: z.string(),
  /** Tells apart the failures of one cause, tool and parameter; empty if nothing should. */
  wording: z.string(),
  /** Absent where only the pattern speaks to it. */
  blame: blameSchema.optional(),
  /** Where more is known than the pattern's general advice. */
  remedy: z.object({ rootCause: rootCauseSchema, fix: z.string() }).optional(),
});

/** What a check found, as one aspect sees it. */
export const findingSchema = renamedSinceFormat1(
  "diagnosis",
  "symptom",
  z.object({
    check: z.string(),
    aspect: aspectSchema,
    certainty: certaintySchema,
    critical: z.boolean(),
    step: stepSchema,
    quote: z.string().nullable(),
    rationale: z.string(),
    symptom: symptomSchema,
  }),
);

const assessedVerdictSchema = renamedSinceFormat1(
  "diagnosis",
  "symptom",
  verdictSchema.extend({ symptom: symptomSchema.optional() }),
);

/** A score whose failed verdicts carry their symptoms, on its way to becoming losses. */
export const assessmentSchema = scoreSchema.extend({ verdicts: z.array(assessedVerdictSchema) });

export type Aspect = z.infer<typeof aspectSchema>;
export type Certainty = z.infer<typeof certaintySchema>;
export type Symptom = z.infer<typeof symptomSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type AssessedVerdict = z.infer<typeof assessedVerdictSchema>;
export type Assessment = z.infer<typeof assessmentSchema>;
