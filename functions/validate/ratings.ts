/**
 * A rating may name a conversation, a response or a trace, so no one key of a shuffle brings it to its session.
 * Ratings are small, and every task that builds cases is given them all.
 */
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type AnchoredRating, anchoredRatingSchema, RATING_LIMITS } from "../../shared/core/model/feedback.js";
import { FORMAT_VERSION } from "../../shared/core/model/format.js";
import type { Rejection } from "../../shared/core/model/rejection.js";
import type { Blobs } from "../../shared/core/ports.js";
import { readDocument, writeDocument } from "../../shared/core/storage/documents.js";
import { countOf, formatCount } from "../../shared/core/wording/figures.js";
import type { Masker } from "../../shared/ingest/masking/masker.js";
import { namedBy } from "../../shared/ingest/ratings/anchors.js";
import { newestFirst, raterOf } from "../../shared/ingest/ratings/attach.js";

const listSchema = z.array(anchoredRatingSchema);

/** A process reads them once for all its tasks. */
const recent = new LRUCache<string, ReturnType<typeof raterOf>, { blobs: Blobs; masker: Masker | undefined }>({
  max: 1,
  ttl: 60_000,
  ttlAutopurge: true,
  ignoreFetchAbort: true,
  fetchMethod: async (key, _stale, { context: { blobs, masker } }) =>
    raterOf(await readDocument(blobs, key, listSchema), masker),
});

/** Joins the lists that the tasks of the first pass wrote. Undefined if there is none. */
export async function gatherRatings(
  blobs: Blobs,
  keys: string[],
): Promise<{ key: string; dropped: number } | undefined> {
  if (keys.length === 0) return undefined;
  let latest = new Map<string, AnchoredRating>();
  let dropped = 0;
  for (const key of keys) {
    for (const rating of await readDocument(blobs, key, listSchema)) {
      const slot = [...namedBy(rating), rating.name].join();
      const other = latest.get(slot);
      if (!other || newestFirst(rating, other) < 0) latest.set(slot, rating);
    }
    if (latest.size <= RATING_LIMITS.inRun) continue;
    dropped += latest.size - RATING_LIMITS.inRun;
    latest = new Map([...latest].sort(([, a], [, b]) => newestFirst(a, b)).slice(0, RATING_LIMITS.inRun));
  }
  // Every attempt gives it the same name, and so makes the same tasks.
  return { key: await writeDocument(blobs, `${keys[0]}.all.json`, [...latest.values()]), dropped };
}

export async function openRater(
  blobs: Blobs,
  key: string | undefined,
  masker: Masker | undefined,
): Promise<ReturnType<typeof raterOf>> {
  return key === undefined ? raterOf([], masker) : recent.forceFetch(key, { context: { blobs, masker } });
}

export function tooManyRatings(dropped: number): Rejection {
  return {
    formatVersion: FORMAT_VERSION,
    source: "The evaluation events",
    reason: `The input has over ${formatCount(RATING_LIMITS.inRun)} ratings, so the oldest ${countOf(dropped, "was", "were")} left out.`,
    remedy: "Leave out the events that you do not need, or split the input over several runs.",
    unread: 0,
  };
}
