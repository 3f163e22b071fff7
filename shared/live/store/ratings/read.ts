/** A stored session's ratings. */
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { POINTERS, RATINGS, type RatingRow, type StoredRating } from "../../../core/catalog/ratings.js";
import type { SessionRow, TraceRow } from "../../../core/catalog/sessions.js";
import type { Case } from "../../../core/model/case.js";
import type { Rating } from "../../../core/model/feedback.js";
import { FORMAT_VERSION } from "../../../core/model/format.js";
import type { Catalog } from "../../../core/ports.js";
import type { Platform } from "../../../engine/platform.js";
import { openMasker, openSeal } from "../../../ingest/masking/open-masker.js";
import { NO_SEAL } from "../../../ingest/masking/seal.js";
import { type Anchors, anchorOf, listAnchors, maskedAnchorOf } from "../../../ingest/ratings/anchors.js";
import { attributesOf, latestFor } from "../../../ingest/ratings/attach.js";
import { isoOf } from "../../../ingest/telemetry/time.js";
import { nowOf } from "../rows.js";

/** One of them is enough to keep a row from expiring. */
const NOTED_SESSIONS = 20;

interface Found {
  anchors: Anchors;
  rows: RatingRow[];
  latest: StoredRating[];
}

/** `traces` are those of one session, in order. Undefined if there is none. */
export async function findRatings(platform: Platform, traces: TraceRow[]): Promise<Found | undefined> {
  const [first] = traces;
  if (!first) return undefined;
  const masker = await openMasker(platform, platform.masking);
  const anchors = {
    conversation: maskedAnchorOf("conversation", first.conversationId ?? first.sessionCaseId, masker),
    isNamed: first.conversationId !== null,
    responses: new Set(traces.flatMap(({ responses = [] }) => responses)),
    traces: new Set(traces.map(({ id }) => anchorOf("trace", id))),
  };
  const rows = (await platform.catalog.get(RATINGS, listAnchors(anchors))).filter((row) => row !== undefined);
  const near = rows.flatMap(({ ratings }) => ratings);
  return { anchors, rows, latest: latestFor(anchors, near) };
}

export async function ratingsOf(platform: Platform, traces: TraceRow[]): Promise<StoredRating[]> {
  return (await findRatings(platform, traces))?.latest ?? [];
}

/** What a session's row says of its ratings. It also notes in their rows that they wait no more. */
export async function attachRatings(
  platform: Platform,
  sessionId: string,
  traces: TraceRow[],
  stored: SessionRow | undefined,
): Promise<Pick<SessionRow, "feedback" | "ratedAt">> {
  // A trace that came as spans got its pointers when it was joined.
  const added = traces.filter(({ id, parts }) => parts.length === 0 && !stored?.traceIds.includes(id));
  await pointTo(
    platform.catalog,
    added.flatMap(({ id, responses = [] }) => responses.map((anchor) => ({ anchor, traceId: id }))),
  );
  await pointToConversations(
    platform,
    added
      .slice(0, 1)
      .map(({ id, conversationId, sessionCaseId }) => ({ conversationId, caseId: sessionCaseId, traceIds: [id] })),
  );
  const { rows = [], latest = [] } = (await findRatings(platform, traces)) ?? {};
  for (const { anchor } of rows.filter(({ sessionIds }) => !sessionIds.includes(sessionId))) {
    await platform.catalog.update(
      RATINGS,
      anchor,
      (row) => row && { ...row, sessionIds: [...row.sessionIds, sessionId].slice(-NOTED_SESSIONS) },
    );
  }
  if (latest.length === 0) return {};
  const feedback = attributesOf(latest);
  return { feedback, ratedAt: (isDeepStrictEqual(feedback, stored?.feedback) && stored?.ratedAt) || nowOf(platform) };
}

/** With their comments, in which whatever is masked in `subject` is masked too. With no subject, they have none. */
export async function shownRatings(platform: Platform, traces: TraceRow[], subject: Case | null): Promise<Rating[]> {
  const ratings = await ratingsOf(platform, traces);
  if (ratings.length === 0) return [];
  const plain = await openMasker(platform, platform.masking);
  const masker = plain?.withValuesOf(subject) ?? plain;
  const seal = ratings.some(({ comment }) => typeof comment === "object") ? await openSeal(platform) : NO_SEAL;
  return ratings.map(({ name, value, label, comment, time }) => {
    const said = { value, label, comment: subject ? seal.opening(z.string().optional()).parse(comment) : undefined };
    return { name, ...(masker?.value(said) ?? said), time: isoOf(time) ?? nowOf(platform) };
  });
}

/** Sessions are found by the ids of their cases, and a file may give a conversation another. */
export async function pointToConversations(
  platform: Platform,
  sessions: Pick<SessionRow, "conversationId" | "caseId" | "traceIds">[],
): Promise<void> {
  const masker = await openMasker(platform, platform.masking);
  const pointers = sessions.flatMap(({ conversationId, caseId, traceIds: [traceId] }) =>
    traceId && conversationId !== null && conversationId !== caseId
      ? { anchor: maskedAnchorOf("conversation", conversationId, masker), traceId }
      : [],
  );
  await pointTo(platform.catalog, pointers);
}

export async function pointTo(catalog: Catalog, pointers: { anchor: string; traceId: string }[]): Promise<void> {
  if (pointers.length === 0) return;
  await catalog.put(
    POINTERS,
    pointers.map((pointer) => ({ formatVersion: FORMAT_VERSION, ...pointer }) as const),
  );
}
