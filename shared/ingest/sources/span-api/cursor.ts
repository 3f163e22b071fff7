import { z } from "zod";
import { backoffSchema, noBackoff } from "../retries.js";
import { LOOK_BACK_MILLISECONDS, type Turn } from "../source-reader.js";

/** The most that either API gives. */
const PAGE_SPANS = 1000;

const rangeSchema = z.object({ from: z.number(), to: z.number() });
const querySchema = z.union([
  rangeSchema,
  z.object({ traceIds: z.array(z.string()) }),
  z.object({ label: z.string(), value: z.string() }),
]);

/** Where the reader stands. It is changed only after the request that moves it on, so it can be saved before any. */
export const cursorSchema = z.object({
  range: rangeSchema,
  /** When the reading began. */
  startedAt: z.number(),
  backoff: backoffSchema,
  /** It shrinks when a page is too large. */
  pageSpans: z.int(),
  /** The blobs of the sightings, oldest first. */
  sightings: z.array(z.string()),
  /** How many steps of its route are done. */
  step: z.int(),
  /** The queries that the step has yet to finish; null until it has planned them. */
  queries: z.array(querySchema).nullable(),
  pageToken: z.string().nullable(),
  longKeys: z.array(z.string()),
  /** How many batches of the chosen traces have been read. */
  batch: z.int(),
  /** With a sample: the ranks of the cases so far that pass the filters. */
  matched: z.array(z.string()),
  /** Cases of the window that were left unread. */
  unread: z.int(),
});

export type Cursor = z.infer<typeof cursorSchema>;

/** A session's traces are looked for on both sides of the window. */
export function firstCursor({ filters, scope, lookBackMilliseconds }: Turn["options"], now: number): Cursor {
  const from = filters.since ? Date.parse(filters.since) - (lookBackMilliseconds ?? LOOK_BACK_MILLISECONDS) : 0;
  const ahead = scope === "session" ? LOOK_BACK_MILLISECONDS : 0;
  const to = filters.until && !filters.ids?.length ? Math.min(Date.parse(filters.until) + ahead, now) : now;
  return {
    ...{ range: { from, to }, startedAt: now, backoff: noBackoff(), pageSpans: PAGE_SPANS, sightings: [] },
    ...{ step: 0, queries: null, pageToken: null, longKeys: [], batch: 0, matched: [], unread: 0 },
  };
}
