/** The rows of ratings. They are found by anchors, which are hashes of the ids that a rating can name. */
import { z } from "zod";
import { anchoredRatingSchema } from "../model/feedback.js";
import { formatVersionSchema } from "../model/format.js";
import type { Table } from "../ports.js";

const storedRatingSchema = anchoredRatingSchema.extend({
  /** Sealed where anything is masked, since it may repeat a value that only its conversation shows to be personal. */
  comment: z.union([z.string(), z.object({ sealed: z.string() })]).optional(),
  /** The anchor of the user who gave it, if its event says. */
  user: z.string().optional(),
});

/** The latest rating of each name at one anchor. A rating lies at each anchor that it names. */
const ratingRowSchema = z.object({
  formatVersion: formatVersionSchema,
  anchor: z.string(),
  ratings: z.array(storedRatingSchema),
  /** Those that have had this anchor. With none, the row is waiting. */
  sessionIds: z.array(z.string()),
  /** When a rating last came, or the row was last found to have a session. */
  checkedAt: z.number(),
});

const pointerSchema = z.object({ formatVersion: formatVersionSchema, anchor: z.string(), traceId: z.string() });

export type StoredRating = z.infer<typeof storedRatingSchema>;
export type RatingRow = z.infer<typeof ratingRowSchema>;

export const RATINGS: Table<RatingRow> = {
  name: "ratings",
  schema: ratingRowSchema,
  keyOf: ({ anchor }) => anchor,
  fieldsOf: ({ checkedAt, sessionIds }) => ({ checkedAt, state: sessionIds.length > 0 ? "attached" : "waiting" }),
  indexes: [[], ["state"]].map((equal) => ({ equal, order: "checkedAt" })),
  expires: true,
};

/** Leads to a trace from an id by which no index of traces or sessions goes, such as a response's. */
export const POINTERS: Table<z.infer<typeof pointerSchema>> = {
  name: "trace-pointers",
  schema: pointerSchema,
  keyOf: ({ anchor }) => anchor,
  fieldsOf: () => ({}),
  indexes: [],
  expires: true,
};

export const RATING_TABLES: Table<unknown>[] = [RATINGS, POINTERS];
