import { pMapIterable } from "p-map";
import type { TraceRow } from "../../core/catalog/sessions.js";
import type { Problem } from "../../core/model/rejection.js";
import { unlessGone } from "../../core/storage/gone.js";
import type { Platform } from "../../engine/platform.js";
import { maskSession } from "../../ingest/masking/mask-case.js";
import { openMasker } from "../../ingest/masking/open-masker.js";
import { withRatings } from "../../ingest/ratings/attach.js";
import { buildSession } from "../../ingest/telemetry/build-sessions.js";
import { LIMITS, OVER_LIMIT } from "../../ingest/telemetry/limits.js";
import type { Session } from "../../ingest/telemetry/sessions/session.js";
import { addSize, isOver } from "../../ingest/telemetry/size.js";
import type { Trace } from "../../ingest/telemetry/traces/trace.js";
import { withDeletedTurns } from "../erase/histories.js";
import { sessionFromRuns } from "./from-runs.js";
import { joinStored, openUploads } from "./join-stored.js";
import { AT_ONCE, STORE_LIMITS, TOO_MANY_TRACES } from "./limits.js";
import { ratingsOf } from "./ratings/read.js";
import { evaluationsOf } from "./rows.js";
import { readConversation } from "./store-conversations.js";
import { traceIdsOf } from "./turns.js";

const GONE: Problem = {
  reason: "The session is no longer stored, or none of its traces can be read.",
  remedy: "Send or upload it again.",
};

/** Builds a stored session as a run would. With `chosen`, only those of its traces become cases at trace scope. */
export async function readSession(
  platform: Platform,
  id: string,
  traces: TraceRow[],
  chosen?: string[],
): Promise<Session | Problem> {
  const stored =
    traces.length > STORE_LIMITS.tracesPerSession ? TOO_MANY_TRACES : await unlessGone(contentOf(platform, id, traces));
  if (!stored || "reason" in stored) return stored ?? GONE;
  const masker = await openMasker(platform, platform.masking);
  const rated = withRatings(stored, await ratingsOf(platform, traces));
  const read = masker ? maskSession(masker, rated) : rated;
  const session = { ...read.session, storedId: id };
  const turns =
    chosen && read.turns.filter((turn) => traceIdsOf(session, turn, id).some((own) => chosen.includes(own)));
  return { ...read, session, chosen: turns?.map((turn) => turn.id) };
}

async function contentOf(platform: Platform, id: string, traces: TraceRow[]): Promise<Session | Problem | undefined> {
  const received = traces.filter(({ parts }) => parts.length > 0);
  if (received.length > 0) return fromSignals(platform, received);
  if (traces.some(({ origin }) => origin === "upload")) return readConversation(platform.blobs, id);
  return sessionFromRuns(platform.blobs, traces, await evaluationsOf(platform.catalog, id));
}

async function fromSignals(platform: Platform, rows: TraceRow[]): Promise<Session | Problem | undefined> {
  const withUploads = await openUploads(platform);
  const traces: Trace[] = [];
  const size = { length: 0, values: 0 };
  const joins = pMapIterable(rows, (row) => joinStored(platform, row, withUploads), { concurrency: AT_ONCE });
  for await (const joined of joins) {
    if (joined.type !== "trace") continue;
    // The steps hold each message about twice.
    const { length, values } = addSize(size, joined.trace.steps);
    if (isOver({ length: length / 2, values: values / 2 }, LIMITS.sessionSize)) return OVER_LIMIT.sessionSize;
    traces.push(joined.trace);
  }
  return buildSession(traces).map(withDeletedTurns)[0];
}
