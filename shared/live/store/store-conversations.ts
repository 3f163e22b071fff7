import pMap from "p-map";
import { z } from "zod";
import { TRACES, type TraceRow } from "../../core/catalog/sessions.js";
import { caseSchema } from "../../core/model/case.js";
import { FORMAT_VERSION, formatVersionSchema } from "../../core/model/format.js";
import type { Blobs } from "../../core/ports.js";
import { parseJson, toJson } from "../../core/util/json.js";
import type { Platform } from "../../engine/platform.js";
import { maskCase } from "../../ingest/masking/mask-case.js";
import { openMasker } from "../../ingest/masking/open-masker.js";
import type { Line } from "../../ingest/telemetry/conversations/join-lines.js";
import { type Session, sessionOf } from "../../ingest/telemetry/sessions/session.js";
import { storedIdOf } from "../../ingest/telemetry/sessions/stored-id.js";
import { formatSchema } from "../../ingest/telemetry/signal.js";
import { conversationKey } from "./layout.js";
import { AT_ONCE } from "./limits.js";
import { noteAgents } from "./note-agents.js";
import { refreshSessions } from "./refresh.js";
import { nowOf, sessionIdsOf } from "./rows.js";
import { rowsOfCase } from "./turns.js";

const conversationSchema = z.object({ formatVersion: formatVersionSchema, session: caseSchema, format: formatSchema });

/** Stores uploaded conversations that came whole, and returns the rows of their turns. */
export async function storeConversations(platform: Platform, conversations: Line[]): Promise<TraceRow[]> {
  const { blobs, catalog } = platform;
  const now = nowOf(platform);
  const masker = await openMasker(platform, platform.masking);
  const store = async ({ session: given, format }: Line): Promise<TraceRow[]> => {
    const session = masker ? maskCase(masker, given) : given;
    const stored = { ...session, storedId: storedIdOf(session) };
    const rows = rowsOfCase(stored, { origin: "upload" }, now);
    const known = await catalog.get(
      TRACES,
      rows.map(({ id }) => id),
    );
    // A case that was made from spans adds nothing where the store has those.
    if (known.some((row) => row?.parts.length)) return known.filter((row) => row !== undefined);
    // The same conversation may come again with other references or attributes.
    const content = toJson({ formatVersion: FORMAT_VERSION, session: stored, format });
    await blobs.replace(conversationKey(stored.storedId), content);
    // One with no time of its own stays at the time when it was first seen.
    return rows.map((row, at) => (known[at]?.state === "listed" ? { ...row, time: known[at].time } : row));
  };
  const rows = (await pMap(conversations, store, { concurrency: AT_ONCE })).flat();
  await catalog.put(TRACES, rows);
  await noteAgents(catalog, rows);
  await refreshSessions(platform, sessionIdsOf(rows));
  return rows;
}

export async function readConversation(blobs: Blobs, sessionId: string): Promise<Session> {
  const { session, format } = conversationSchema.parse(parseJson(String(await blobs.read(conversationKey(sessionId)))));
  return sessionOf(session, format);
}
