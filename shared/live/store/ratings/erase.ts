import { millisecondsInDay } from "date-fns/constants";
import { eachRow } from "../../../core/catalog/queries.js";
import { POINTERS, RATINGS, type RatingRow, type StoredRating } from "../../../core/catalog/ratings.js";
import { SESSIONS, type TraceRow } from "../../../core/catalog/sessions.js";
import { RATING_LIMITS } from "../../../core/model/feedback.js";
import type { Catalog } from "../../../core/ports.js";
import { groupBy } from "../../../core/util/collections.js";
import type { Platform } from "../../../engine/platform.js";
import { existingMasker } from "../../../ingest/masking/open-masker.js";
import { belongsTo, listAnchors, maskedAnchorOf, namedBy } from "../../../ingest/ratings/anchors.js";
import type { Subject } from "../../erase/subject.js";
import { refreshSessions } from "../refresh.js";
import { tracesOf } from "../rows.js";
import { findRatings } from "./read.js";

const WAITING_MILLISECONDS = RATING_LIMITS.waitingDays * millisecondsInDay;

/** Takes ratings out of every row that has them, and returns the sessions that may have shown them. */
export async function removeRatings(catalog: Catalog, ratings: StoredRating[]): Promise<string[]> {
  const identityOf = (rating: StoredRating): string => [rating.name, rating.time, ...namedBy(rating)].join();
  const doomed = new Set(ratings.map(identityOf));
  const sessionIds: string[] = [];
  // The surest anchor goes last, since it leads to the others.
  for (const anchor of new Set(ratings.flatMap((rating) => namedBy(rating).reverse()))) {
    const row = await catalog.update(
      RATINGS,
      anchor,
      (current) => current && { ...current, ratings: current.ratings.filter((each) => !doomed.has(identityOf(each))) },
    );
    sessionIds.push(...(row?.sessionIds ?? []));
    if (row?.ratings.length === 0) await catalog.delete(RATINGS, [anchor]);
  }
  return sessionIds;
}

/** Call it before the traces' rows go. A rating of the conversation goes only with the last trace of its session. */
export async function eraseRatingsOf(platform: Platform, traces: TraceRow[]): Promise<void> {
  const { catalog } = platform;
  const going = new Set(traces.map(({ id }) => id));
  for (const own of groupBy(traces, ({ id, sessionId }) => sessionId ?? id).values()) {
    const found = await findRatings(platform, own);
    if (!found) continue;
    const { anchors, rows } = found;
    const sessionId = own[0]?.sessionId;
    const isWhole = !sessionId || (await tracesOf(catalog, sessionId)).every(({ id }) => going.has(id));
    const near = rows.flatMap(({ anchor, ratings }) => (isWhole || anchor !== anchors.conversation ? ratings : []));
    const shownIn = await removeRatings(
      catalog,
      near.filter((rating) => belongsTo(anchors, rating)),
    );
    await catalog.delete(POINTERS, isWhole ? listAnchors(anchors) : [...anchors.responses]);
    await refreshSessions(platform, shownIn);
  }
}

/** Those that name the conversation or the user, whether or not a session has them. Returns how many there are. */
export async function forgetRatings(platform: Platform, { kind, ids }: Subject, dryRun = false): Promise<number> {
  const { catalog } = platform;
  const masker = await existingMasker(platform);
  const forms = ids.flatMap((id) => (masker ? [id, masker.id(id), masker.field(masker.id(id))] : id));
  const wanted = new Set(forms.map((id) => maskedAnchorOf(kind === "user" ? "user" : "conversation", id, undefined)));
  const found: StoredRating[] = [];
  for await (const { anchor, ratings } of eachRow(catalog, RATINGS, { order: "checkedAt" })) {
    const named = ratings.filter(
      ({ user = "", anchors }) => wanted.has(user) || wanted.has(anchors.conversation ?? ""),
    );
    found.push(...named.filter((rating) => namedBy(rating)[0] === anchor));
  }
  if (!dryRun) await refreshSessions(platform, await removeRatings(catalog, found));
  return found.length;
}

/** Deletes the ratings that have waited too long, or whose sessions have gone. Each row is looked at once in that time. */
export async function expireRatings({ catalog, clock }: Platform, signal: AbortSignal): Promise<void> {
  const now = clock.now();
  for await (const row of eachRow(catalog, RATINGS, { order: "checkedAt", below: now - WAITING_MILLISECONDS })) {
    if (signal.aborted) return;
    if (!(await hasSession(catalog, row))) await catalog.delete(RATINGS, [row.anchor]);
    else await catalog.update(RATINGS, row.anchor, (current) => current && { ...current, checkedAt: now });
  }
}

/** Deletes the ratings whose sessions have gone, and those that have waited since before that time. Returns how many rows went. */
export async function pruneRatings(catalog: Catalog, before: string): Promise<number> {
  const doomed: string[] = [];
  for await (const row of eachRow(catalog, RATINGS, { order: "checkedAt" })) {
    const mayGo = row.sessionIds.length > 0 || row.checkedAt < Date.parse(before);
    if (mayGo && !(await hasSession(catalog, row))) doomed.push(row.anchor);
  }
  await catalog.delete(RATINGS, doomed);
  return doomed.length;
}

async function hasSession(catalog: Catalog, { sessionIds }: RatingRow): Promise<boolean> {
  return (await catalog.get(SESSIONS, sessionIds)).some((session) => session !== undefined);
}
