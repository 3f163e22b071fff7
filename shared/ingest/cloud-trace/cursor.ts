import { z } from "zod";
import { noBackoff } from "../sources/retries.js";
import type { TimeRange } from "../sources/source-reader.js";
import { paceSchema } from "./requests.js";

const rangeSchema = z.object({ from: z.number(), to: z.number() });

const listingSchema = rangeSchema.extend({
  filter: z.string(),
  /** What a trace that it finds is a trace of: a hint, or a session's id. */
  subject: z.string().optional(),
});

/** One query of the Trace API, over all its pages. */
export type Listing = z.infer<typeof listingSchema>;

/** Where the reader stands. It is changed only after the request that moves it on, so it can be saved before any. */
export const cursorSchema = z.object({
  range: rangeSchema,
  pace: paceSchema,
  /** The blobs of the sightings, oldest first. */
  sightings: z.array(z.string()),
  /** How many steps of its route are done. */
  step: z.int(),
  /** The listings that the step has yet to finish; null until it has planned them. */
  listings: z.array(listingSchema).nullable(),
  pageToken: z.string().nullable(),
  /** The short windows that have been counted to estimate the survey, and how far the next one is. */
  probes: z.object({ counts: z.array(z.int()), found: z.int(), pageToken: z.string().nullable() }),
  /** The session ids that have been looked up. */
  lookedUp: z.array(z.string()),
  /** The chosen sessions that are being read, by their place in the order, and the next batch of them. */
  round: z.object({ first: z.int(), end: z.int(), batch: z.int() }).nullable(),
  /** The blobs that hold that batch's log entries so far. */
  entryPages: z.array(z.string()),
  /** With a sample: the ranks of the cases so far that pass the filters. */
  matched: z.array(z.string()),
  /** Cases of the window that were left unread. */
  unread: z.int(),
});

export type Cursor = z.infer<typeof cursorSchema>;

export function firstCursor(range: TimeRange): Cursor {
  return {
    range,
    pace: { spent: { trace: [], logging: [] }, ...noBackoff() },
    sightings: [],
    step: 0,
    listings: null,
    pageToken: null,
    probes: { counts: [], found: 0, pageToken: null },
    lookedUp: [],
    round: null,
    entryPages: [],
    matched: [],
    unread: 0,
  };
}
