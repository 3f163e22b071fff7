import { z } from "zod";
import { eachRow } from "../../core/catalog/queries.js";
import { SESSIONS, type SessionRow, TRACES, type TraceRow } from "../../core/catalog/sessions.js";
import type { Scope } from "../../core/model/case.js";
import { isSearch } from "../../core/model/search.js";
import type { SessionFilter, StoreSelection } from "../../core/model/selection.js";
import { readDocument } from "../../core/storage/documents.js";
import { UsageError } from "../../core/util/errors.js";
import type { Platform } from "../../engine/platform.js";
import { uploadKey } from "./layout.js";
import { listSessions, listTraces, sessionQuery, traceQuery } from "./lists.js";
import { listedTraces } from "./rows.js";

const KEYS_AT_ONCE = 500;
const FOUND_AT_ONCE = 2000;

/** A session, and at trace scope those of its traces that are meant. */
export const choiceSchema = z.object({ sessionId: z.string(), traceIds: z.array(z.string()).optional() });
export type Choice = z.infer<typeof choiceSchema>;

/** What a selection stands for at this moment, without what is gone or cannot be evaluated. */
export async function choose(platform: Platform, scope: Scope, selection: StoreSelection): Promise<Choice[]> {
  const chosen = new Map<string, Set<string>>();
  for await (const row of selectedRows(platform, scope, selection)) {
    const sessionId = "sessionId" in row ? row.sessionId : row.id;
    if (sessionId && !row.problem) chosen.set(sessionId, (chosen.get(sessionId) ?? new Set<string>()).add(row.id));
  }
  return [...chosen].map(([sessionId, ids]) => ({ sessionId, ...(scope === "trace" && { traceIds: [...ids] }) }));
}

async function* selectedRows(
  platform: Platform,
  scope: Scope,
  { ids = [], filter, upload }: StoreSelection,
): AsyncGenerator<SessionRow | TraceRow> {
  const { catalog, clock } = platform;
  const ofSessions = scope === "session";
  if (filter && isSearch(filter)) yield* foundSessions(platform, scope, filter);
  else if (filter?.id) yield* (await (ofSessions ? listSessions : listTraces)(platform, filter, { limit: 1 })).rows;
  else if (filter && ofSessions) yield* eachRow(catalog, SESSIONS, sessionQuery(filter, clock.now()));
  else if (filter) yield* eachRow(catalog, TRACES, traceQuery(filter, clock.now()));

  const all = upload ? await tracesOfUpload(platform, upload) : ids;
  for (let first = 0; first < all.length; first += KEYS_AT_ONCE) {
    const keys = all.slice(first, first + KEYS_AT_ONCE);
    if (upload || !ofSessions) yield* await listedTraces(catalog, keys);
    else yield* (await catalog.get(SESSIONS, keys)).flatMap((row) => row ?? []);
  }
}

/** All that a search finds, on every page. */
async function* foundSessions(platform: Platform, scope: Scope, filter: SessionFilter): AsyncGenerator<SessionRow> {
  if (scope !== "session") throw new UsageError("A search finds whole sessions, so it takes the scope of sessions.");
  for (let after: string | null | undefined; after !== null; ) {
    const { rows, next, unsearched } = await listSessions(platform, filter, { limit: FOUND_AT_ONCE, after });
    if (after === undefined && unsearched?.waiting) {
      throw new UsageError("Some sessions are still being indexed, so the search would miss them. Try again soon.");
    }
    yield* rows;
    after = next;
  }
}

async function tracesOfUpload({ blobs }: Platform, id: string): Promise<string[]> {
  if (!(await blobs.exists(uploadKey(id)))) throw new UsageError(`There is no upload ${id}. Upload the file again.`);
  return readDocument(blobs, uploadKey(id), z.array(z.string()));
}
