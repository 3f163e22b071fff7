/**
 * A rating is stored apart from the spans, so that it never makes a session look as if it went on. It is written
 * before its sessions are sought, and a session's traces before its ratings are, so whichever comes last finds the other.
 */
import pMap from "p-map";
import { POINTERS, RATINGS, type RatingRow, type StoredRating } from "../../../core/catalog/ratings.js";
import { indexed, SESSIONS, TRACES } from "../../../core/catalog/sessions.js";
import { type Feedback, RATING_LIMITS } from "../../../core/model/feedback.js";
import { FORMAT_VERSION } from "../../../core/model/format.js";
import type { Problem } from "../../../core/model/rejection.js";
import { groupBy } from "../../../core/util/collections.js";
import { formatCount } from "../../../core/wording/figures.js";
import type { Platform } from "../../../engine/platform.js";
import { maskSignal } from "../../../ingest/masking/mask-telemetry.js";
import type { Masker } from "../../../ingest/masking/masker.js";
import { openMasker } from "../../../ingest/masking/open-masker.js";
import { namedBy } from "../../../ingest/ratings/anchors.js";
import { newestFirst } from "../../../ingest/ratings/attach.js";
import { type ReadRating, signalOfFeedback, type TakenRatings, takeRatings } from "../../../ingest/ratings/events.js";
import { type Instant, instantOfNanos, NO_TIME, readInstant } from "../../../ingest/telemetry/time.js";
import { AT_ONCE } from "../limits.js";
import { refreshSessions } from "../refresh.js";
import { removeRatings } from "./erase.js";

/** Of one conversation id, the newest. */
const MOST_SESSIONS = 100;

const TOO_MANY_NAMES: Problem = {
  reason: `The session has ratings of ${RATING_LIMITS.names} names, which is the limit.`,
  remedy: "Use a few fixed names, and put what varies in the value.",
};
export const TOO_MANY_WAITING: Problem = {
  reason: `No stored session has that id, and ${formatCount(RATING_LIMITS.waiting)} ratings wait for theirs already.`,
  remedy: "Check that the ids are those in the traces, and send it again once its session has arrived.",
};

let arrivals = 0;

/** Stores a rating, and gives the problem if it would not. */
export async function storeFeedback(platform: Platform, feedback: Feedback): Promise<Problem | undefined> {
  const masker = await openMasker(platform, platform.masking);
  const signal = signalOfFeedback(feedback, readInstant(feedback.time) ?? NO_TIME);
  const { ratings, problems } = takeRatings([masker ? maskSignal(masker, signal) : signal], masker);
  return [...problems, ...(await storeRatings(platform, ratings, masker))][0]?.problem;
}

/** Resolves once their sessions show them, with those that it refused. Doing it again changes nothing. */
export async function storeRatings(
  platform: Platform,
  ratings: ReadRating[],
  masker: Masker | undefined,
): Promise<TakenRatings["problems"]> {
  if (ratings.length === 0) return [];
  const { catalog } = platform;
  const refused: TakenRatings["problems"] = [];
  const sessionIds = new Set<string>();
  let room: Promise<number> | undefined;
  let used = 0;
  const mayWait = async (): Promise<boolean> => {
    room ??= catalog
      .count(RATINGS, { where: { state: "waiting" }, order: "checkedAt" })
      .then((waiting) => RATING_LIMITS.waiting - waiting);
    return used++ < (await room);
  };

  async function store(read: ReadRating): Promise<Problem | undefined> {
    const before = await sessionsNear(platform, read, masker);
    if (before === "deleted") return undefined;
    if (before.length === 0 && !(await mayWait())) return TOO_MANY_WAITING;
    const problem = await write(platform, storedOf(platform, read, masker));
    const after = await sessionsNear(platform, read, masker);
    if (after !== "deleted") for (const id of after) sessionIds.add(id);
    return problem;
  }
  // Those of one anchor take turns, since they change one row.
  const groups = groupBy(ratings, ({ rating }) => namedBy(rating)[0]);
  const storeAll = async (own: ReadRating[]): Promise<void> => {
    for (const read of own) {
      const problem = await store(read);
      if (problem) refused.push({ signal: read.signal, problem });
    }
  };
  await pMap(groups.values(), storeAll, { concurrency: AT_ONCE });
  await refreshSessions(platform, [...sessionIds]);
  return refused;
}

function storedOf({ clock }: Platform, { rating, comment, user }: ReadRating, masker?: Masker): StoredRating {
  const kept = comment && masker ? (masker.seal.close(comment) as StoredRating["comment"]) : comment;
  const time = rating.time === NO_TIME ? arrivalAt(clock.now()) : rating.time;
  return { ...rating, time, ...(kept && { comment: kept }), ...(user && { user }) };
}

/** Those that arrive in one millisecond keep their order. */
function arrivalAt(now: number): Instant {
  return instantOfNanos(BigInt(Math.floor(now)) * 1_000_000n + BigInt(arrivals++ % 1_000_000)) ?? NO_TIME;
}

/** Its surest anchor decides whether it is kept. The others get copies, and lose those of the rating that it replaces. */
async function write({ catalog, clock }: Platform, rating: StoredRating): Promise<Problem | undefined> {
  const [surest = "", ...others] = namedBy(rating);
  const isSame = ({ name }: StoredRating): boolean => name === rating.name;
  const add = (anchor: string, row?: RatingRow): RatingRow | undefined => {
    const { ratings = [], sessionIds = [] } = row ?? {};
    const other = ratings.find(isSame);
    if (other ? newestFirst(rating, other) >= 0 : ratings.length >= RATING_LIMITS.names) return undefined;
    const kept = [...ratings.filter((each) => each !== other), rating];
    return { formatVersion: FORMAT_VERSION, anchor, ratings: kept, sessionIds, checkedAt: clock.now() };
  };
  let replaced: StoredRating | undefined;
  const row = await catalog.update(RATINGS, surest, (current) => {
    replaced = current?.ratings.find(isSame);
    return add(surest, current);
  });
  const standing = row?.ratings.find(isSame);
  if (!standing) return TOO_MANY_NAMES;
  if (newestFirst(standing, rating) < 0) return undefined;
  for (const anchor of others) await catalog.update(RATINGS, anchor, (current) => add(anchor, current));
  if (replaced && replaced.time < rating.time && namedBy(replaced)[0] === surest)
    await removeRatings(catalog, [replaced]);
  return undefined;
}

/** The sessions that have one of its ids, or "deleted" if its trace was. */
async function sessionsNear(
  { catalog }: Platform,
  { rating, conversationId, signal }: ReadRating,
  masker: Masker | undefined,
): Promise<string[] | "deleted"> {
  const { conversation, response, trace } = rating.anchors;
  const pointers = await catalog.get(
    POINTERS,
    [conversation, response].filter((anchor) => anchor !== undefined),
  );
  const traceIds = [...pointers.flatMap((pointer) => pointer?.traceId ?? []), ...(trace ? [signal.traceId] : [])];
  const traces = await catalog.get(TRACES, traceIds);
  const forms = conversationId ? [conversationId, masker?.id(conversationId), masker?.field(conversationId)] : [];
  const named = await pMap(new Set(forms.filter((form) => form !== undefined)), (id) =>
    catalog.list(SESSIONS, { where: { caseId: indexed(id) }, order: "time" }, { limit: MOST_SESSIONS }),
  );
  const ids = [
    ...traces.flatMap((row) => row?.sessionId ?? []),
    ...named.flatMap(({ rows }) => rows.map(({ id }) => id)),
  ];
  return ids.length === 0 && traces.some((row) => row?.state === "deleted") ? "deleted" : ids;
}
