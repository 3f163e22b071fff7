/** What users and other evaluators said of a session. */
import { z } from "zod";
import { diagnosisSchema } from "./result.js";

/** docs/server.md states these. */
export const RATING_LIMITS = {
  nameLength: 100,
  valueLength: 200,
  commentLength: 2000,
  /** Of one session. */
  names: 50,
  /** Conversations, responses and traces whose ratings wait for a session. */
  waiting: 100_000,
  waitingDays: 7,
  inRun: 200_000,
} as const;

const PREFIX = "feedback.";

/** The attributes that a rating gives its session: its value's, and its label's if it has both. */
export function attributesOfRating(name: string): [string, string] {
  return [PREFIX + name, `${PREFIX}${name}.label`];
}

export function isRatingAttribute(key: string): boolean {
  return key.startsWith(PREFIX);
}

const NAME = `Give 1 to ${RATING_LIMITS.nameLength} characters on one line, with no = among them.`;
const VALUE = `Give a number, true or false, or 1 to ${RATING_LIMITS.valueLength} characters.`;

/** It stands before the = of a condition. */
export const ratingNameSchema = z
  .string(NAME)
  .trim()
  .max(RATING_LIMITS.nameLength, NAME)
  .regex(/^[^=\p{Cc}]+$/u, NAME);

export const ratingValueSchema = z.union(
  [z.number(), z.boolean(), z.string().trim().min(1, VALUE).max(RATING_LIMITS.valueLength, VALUE)],
  VALUE,
);

const idSchema = z.string().min(1).max(1024).optional();

export const feedbackSchema = z
  .strictObject({
    conversationId: idSchema,
    responseId: idSchema.describe("The id of a model's response, where the conversation's is not at hand."),
    traceId: idSchema,
    name: ratingNameSchema.describe("The session gets the attribute feedback.NAME."),
    value: ratingValueSchema,
    comment: z.string().max(RATING_LIMITS.commentLength).optional(),
    time: z.iso
      .datetime({ offset: true })
      .optional()
      .describe("When it was given; by default now. With it, a late retry cannot replace a newer rating."),
  })
  .refine(({ conversationId, responseId, traceId }) => conversationId ?? responseId ?? traceId, {
    path: ["conversationId"],
    error: "Say what is rated: give this, responseId or traceId.",
  });

export const ratingSchema = z.object({
  name: z.string(),
  value: z.union([z.number(), z.boolean(), z.string()]),
  label: z.string().optional().describe("The words that came with a number."),
  comment: z.string().optional(),
  time: z.iso.datetime(),
});

export const badRatingsSchema = z.strictObject({
  name: ratingNameSchema,
  values: z
    .array(ratingValueSchema)
    .min(1, "Give at least one value.")
    .max(20, "Give at most 20 values.")
    .describe("Each is held against a rating's value and its label, in any letter case."),
});

/** A badly rated session that a monitor has taken up. */
export const ratedSessionSchema = z.object({
  sessionId: z.string(),
  caseId: z.string(),
  preview: z.string(),
  value: ratingSchema.shape.value.nullable().describe("Its rating as it is now."),
  foundAt: z.iso.datetime(),
  state: z.enum(["waiting", "running", "diagnosed", "undiagnosed"]),
  runId: z.string().nullable().describe("The run that diagnoses it, which is its cycle's if it failed in the sample."),
  diagnosis: diagnosisSchema.pick({ summary: true, blame: true, clusterId: true }).nullable(),
});

export type Feedback = z.infer<typeof feedbackSchema>;
export type Rating = z.infer<typeof ratingSchema>;
export type BadRatings = z.infer<typeof badRatingsSchema>;
export type RatedSession = z.infer<typeof ratedSessionSchema>;

/** A rating as it waits for its sessions. It names them by hashes of ids, the surest first. */
export const anchoredRatingSchema = ratingSchema.pick({ name: true, value: true, label: true }).extend({
  /** In nanoseconds, as digits of a fixed width. */
  time: z.string(),
  anchors: z.object({ conversation: z.string(), response: z.string(), trace: z.string() }).partial(),
});

export type AnchoredRating = z.infer<typeof anchoredRatingSchema>;
