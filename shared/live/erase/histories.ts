/** Each model call records the conversation so far, so a deleted trace's messages also stand in the later traces. */
import pMap from "p-map";
import { TRACES, type TraceRow } from "../../core/catalog/sessions.js";
import { asText } from "../../core/conversation/text.js";
import type { Gap } from "../../core/model/case.js";
import type { Message, Part } from "../../core/model/message.js";
import { writeDocument } from "../../core/storage/documents.js";
import { isRecord, toJson } from "../../core/util/json.js";
import type { Platform } from "../../engine/platform.js";
import { openSeal } from "../../ingest/masking/open-masker.js";
import { NO_SEAL } from "../../ingest/masking/seal.js";
import { buildSession } from "../../ingest/telemetry/build-sessions.js";
import { structured } from "../../ingest/telemetry/json-text.js";
import type { Session } from "../../ingest/telemetry/sessions/session.js";
import { storeId } from "../../ingest/telemetry/sessions/stored-id.js";
import { joinStored, openUploads } from "../store/join-stored.js";
import { partKey } from "../store/layout.js";
import { AT_ONCE } from "../store/limits.js";
import { readSignals } from "../store/parts.js";

const DELETED = "[deleted]";
/** A text of this length is also sought inside others, since some frameworks join messages. */
const SHORTEST_INNER = 20;
/** Their values say what a record is, and a user may have typed the same word. */
const FRAME_KEY = /(?:role|type|kind|name|id|reason|status|model|version|tokens)$/i;

/** Call it while the trace is still stored. What another turn says too stays, since it is that turn's own. */
export async function eraseFromHistories(platform: Platform, trace: TraceRow, session: TraceRow[]): Promise<void> {
  const later = session.filter(({ place }) => place > trace.place);
  if (later.length === 0) return;
  const withUploads = await openUploads(platform);
  const joins = await pMap(session, (row) => joinStored(platform, row, withUploads), { concurrency: AT_ONCE });
  const [built] = buildSession(joins.flatMap((joined) => (joined.type === "trace" ? joined.trace : [])));
  const messages = built?.session.messages ?? [];
  const isOwn = ({ traceId, context }: Message): boolean => traceId === trace.id && !context;
  const contentsOf = (some: Message[]): unknown[] => some.flatMap(({ parts }) => parts.flatMap(contentOf));
  const others = [...contentsOf(messages.filter((message) => !isOwn(message))), built?.session.attributes];
  const kept = [...new Set(others.flatMap(valuesIn).map(spellingOf))];
  const isKept = (text: string): boolean =>
    kept.some((other) => (text.length < SHORTEST_INNER ? other === text : other.includes(text)));
  const gone = contentsOf(messages.filter(isOwn))
    .map(spellingOf)
    .filter((text) => /[\p{L}\p{N}\p{S}]/u.test(text) && !isKept(text));
  const erase = eraserOf(gone);
  await pMap(later, (row) => rewriteParts(platform, row, erase), { concurrency: AT_ONCE });
}

/** A judge must not take what later turns drew from a deleted one for invented. */
export function withDeletedTurns(built: Session): Session {
  const isDeleted = ({ context, parts }: Message): boolean =>
    Boolean(context) && parts.flatMap(contentOf).some((content) => content === DELETED);
  const { messages } = built.session;
  const gapsIn = (some: Message[]): Gap[] =>
    [...new Set(some.filter(isDeleted).map(({ turn }) => turn))].map((turn) => ({
      kind: "missing_content",
      turn,
      detail: "Its messages were deleted.",
    }));
  return {
    ...built,
    session: { ...built.session, gaps: built.session.gaps.concat(gapsIn(messages)) },
    turns: built.turns.map((turn) => ({
      ...turn,
      gaps: turn.gaps.concat(gapsIn(messages.slice(turn.start, turn.end))),
    })),
  };
}

function contentOf(part: Part): unknown[] {
  switch (part.type) {
    case "tool_call":
      return [part.arguments];
    case "tool_call_response":
      return [part.response];
    case "uri":
      return [part.uri];
    case "file":
      return [part.file_id];
    case "opaque":
      return [part.value];
    default:
      return [part.content];
  }
}

/** It, and all that it holds. A later call may pass on just what the user typed. */
function valuesIn(given: unknown): unknown[] {
  const value = jsonIn(given) ?? given;
  return [value, ...(typeof value === "object" && value !== null ? Object.values(value).flatMap(valuesIn) : [])];
}

/** The same for a value and for its JSON text, whatever the order of its keys. */
function spellingOf(given: unknown): string {
  const value = jsonIn(given) ?? given;
  if (Array.isArray(value)) return `[${value.map(spellingOf)}]`;
  if (!isRecord(value)) return asText(value ?? "").trim();
  return `{${Object.entries(value)
    .map(([key, item]) => `${key}:${spellingOf(item)}`)
    .sort()}}`;
}

function jsonIn(value: unknown): unknown {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? structured(value) : undefined;
}

/** Gives the same object if nothing in it is to go. */
function eraserOf(texts: string[]): (value: unknown) => unknown {
  const gone = new Set(texts);
  const long = [...gone].filter(({ length }) => length >= SHORTEST_INNER).sort((a, b) => b.length - a.length);
  function erase(value: unknown, key = ""): unknown {
    const inner = jsonIn(value);
    if (inner !== undefined) {
      const erased = erase(inner);
      return erased === inner ? value : toJson(erased);
    }
    if (typeof value === "string") {
      if (FRAME_KEY.test(key)) return value;
      return gone.has(value.trim()) ? DELETED : long.reduce((text, each) => text.replaceAll(each, DELETED), value);
    }
    if (typeof value !== "object" || value === null) return value;
    if (gone.has(spellingOf(value))) return { deleted: true };
    const before = Object.entries(value);
    const after = before.map(([name, item]) => [name, erase(item, name)] as const);
    if (after.every(([, item], at) => item === before[at]?.[1])) return value;
    return Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after);
  }
  return erase;
}

/** A part gets a new name, since other processes keep parts in memory by theirs. */
async function rewriteParts(platform: Platform, row: TraceRow, erase: (value: unknown) => unknown): Promise<void> {
  const { blobs, catalog } = platform;
  const seal = platform.masking ? await openSeal(platform) : NO_SEAL;
  for (const part of row.parts) {
    const signals = await readSignals(platform, { ...row, parts: [part] });
    const erased = signals.map(({ span, events, ...rest }) => ({
      ...rest,
      span: span && { ...span, attributes: erase(span.attributes) },
      events: events.map((event) => ({ ...event, attributes: erase(event.attributes), body: erase(event.body) })),
    }));
    const json = toJson(erased);
    if (json === toJson(signals)) continue;
    const renamed = storeId(json);
    await writeDocument(blobs, partKey(row.id, renamed), seal.close(erased));
    const updated = await catalog.update(
      TRACES,
      row.id,
      (current) => current && { ...current, parts: current.parts.map((each) => (each === part ? renamed : each)) },
    );
    await blobs.delete(
      [part, ...(updated?.parts.includes(renamed) ? [] : [renamed])].map((each) => partKey(row.id, each)),
    );
  }
}
