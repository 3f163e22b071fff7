/**
 * A session that changes loses its terms at once, and waits to be read again. So receiving a trace reads no content,
 * and nothing that was deleted stays in the index.
 */
import { randomUUID } from "node:crypto";
import pMap from "p-map";
import { z } from "zod";
import { SESSION_TERMS, SESSIONS, type SessionTerms, waitingTerms } from "../../../core/catalog/sessions.js";
import { FORMAT_VERSION, formatVersionSchema } from "../../../core/model/format.js";
import { describeFault } from "../../../core/util/errors.js";
import { hashOf } from "../../../core/util/hash.js";
import type { Platform } from "../../../engine/platform.js";
import { pointToConversations } from "../ratings/read.js";
import { termsOfSession } from "./session-terms.js";
import { TERMS_VERSION } from "./terms.js";

const WAITING = { where: { state: "waiting" }, order: "dueAt" };
const ROWS_AT_ONCE = 500;
const SESSIONS_AT_ONCE = 8;
const RETRY_MILLISECONDS = 5 * 60_000;
/** A search first reads the sessions that wait, unless there are more than this. */
const CATCH_UP = { sessions: 1000, milliseconds: 5000 };

const SETTING = "sessions-surveyed";
const surveySchema = z.object({
  formatVersion: formatVersionSchema,
  masking: z.string(),
  /** Null once every session has been looked at. */
  after: z.string().nullable(),
});

/** The background job. */
export async function indexSessions(platform: Platform, milliseconds: number, signal: AbortSignal): Promise<void> {
  const { catalog, clock } = platform;
  const [start, deadline] = [clock.now(), clock.now() + milliseconds];
  const mustStop = (): boolean => signal.aborted || clock.now() > deadline;
  while (!(await surveyOn(platform))) if (mustStop()) return;
  for (let after: string | null | undefined; after !== null && !mustStop(); ) {
    const page = await catalog.list(SESSION_TERMS, { ...WAITING, below: start + 1 }, { limit: ROWS_AT_ONCE, after });
    await indexEach(platform, page.rows, mustStop);
    after = page.next;
  }
}

/** Returns how many sessions a search still cannot see, at most. */
export async function catchUp(platform: Platform): Promise<number> {
  const { catalog, clock } = platform;
  if (!(await surveyOn(platform))) return catalog.count(SESSIONS, { order: "time" });
  const { rows, next } = await catalog.list(SESSION_TERMS, WAITING, { limit: CATCH_UP.sessions });
  if (next !== null) return catalog.count(SESSION_TERMS, WAITING);
  const deadline = clock.now() + CATCH_UP.milliseconds;
  // The background job starts at the other end.
  return indexEach(platform, rows.reverse(), () => clock.now() > deadline);
}

/** Returns how many are left. */
async function indexEach(platform: Platform, rows: SessionTerms[], mustStop: () => boolean): Promise<number> {
  const done = await pMap(rows, async (row) => !mustStop() && index(platform, row), { concurrency: SESSIONS_AT_ONCE });
  return done.filter((isDone) => !isDone).length;
}

/** False if it has to wait again. */
async function index(platform: Platform, { id }: SessionTerms): Promise<boolean> {
  const { catalog, clock, log } = platform;
  const [latest] = await catalog.get(SESSION_TERMS, [id]);
  if (latest?.state !== "waiting") return true;
  const [session] = await catalog.get(SESSIONS, [id]);
  if (!session) return catalog.delete(SESSION_TERMS, [id]).then(() => true);
  const change: Partial<SessionTerms> = await termsOfSession(platform, session).catch((error: unknown) => {
    log({ event: "delivery_failed", error: describeFault(error) });
    return { dueAt: clock.now() + RETRY_MILLISECONDS };
  });
  // What was read may have been deleted since.
  const row = await catalog.update(SESSION_TERMS, id, (current) =>
    current?.stamp === latest.stamp && current.state === "waiting"
      ? { ...current, ...change, masking: maskingOf(platform) }
      : undefined,
  );
  return row?.state !== "waiting";
}

/**
 * Looks at one more page of sessions for those that an earlier release stored, or that were indexed by other rules
 * or masking. True once all have been looked at.
 */
async function surveyOn(platform: Platform): Promise<boolean> {
  const { catalog, state } = platform;
  const [masking, stored] = [maskingOf(platform), await state.getSetting(SETTING)];
  const survey = stored === undefined ? undefined : surveySchema.parse(JSON.parse(stored));
  const after = survey?.masking === masking ? survey.after : undefined;
  if (after === null) return true;
  const { rows, next } = await catalog.list(SESSIONS, { order: "time" }, { limit: ROWS_AT_ONCE, after });
  const known = await catalog.get(SESSION_TERMS, rows.map(SESSIONS.keyOf));
  const stale = rows.filter((_, at) => known[at]?.state !== "waiting" && known[at]?.masking !== masking);
  // An earlier release, or other masking, left nothing by which a rating finds them.
  await pointToConversations(platform, stale);
  await catalog.put(
    SESSION_TERMS,
    stale.map((row) => waitingTerms(row, randomUUID(), Date.parse(row.receivedAt))),
  );
  if (survey && next === null) await catalog.purge();
  await state.setSetting(SETTING, JSON.stringify({ formatVersion: FORMAT_VERSION, masking, after: next }));
  return next === null;
}

function maskingOf({ masking }: Platform): string {
  return hashOf(String(TERMS_VERSION), masking?.level ?? "", ...(masking?.fields.toSorted() ?? [])).slice(0, 12);
}
