/** The filters that are sent. A value from a user or a trace only ever stands inside quotes. */
import type { TimeRange } from "../sources/source-reader.js";

/** The Trace API has no OR, so each family of instrumentation is listed by a label that only it sets. */
export const GEN_AI_FILTERS = [
  "gen_ai.operation.name",
  "openinference.span.kind",
  "ai.operationId",
  "llm.request.type",
].map((key) => `label:${key}`);

export const CONVERSATION_LABEL = "gen_ai.conversation.id";

/** Where a session id is looked for, in turn. */
export const SESSION_LABELS = [
  CONVERSATION_LABEL,
  "session.id",
  "gcp.vertex.agent.session_id",
  "ai.telemetry.metadata.sessionId",
  "ai.telemetry.metadata.conversationId",
  "traceloop.association.properties.session_id",
  "traceloop.association.properties.conversation_id",
];

const GEN_AI_ENTRIES =
  '(labels."event.name":"gen_ai." OR logName:"gen_ai." OR labels."gen_ai.input.messages":* OR labels."gen_ai.output.messages":*)';

/** Both filter languages quote alike. */
function quoted(value: string): string {
  return `"${value.replace(/["\\]/g, "\\$&")}"`;
}

/** A label's key cannot be quoted, so no other key may enter a filter. */
export function isPlainKey(key: string): boolean {
  return /^\w[\w./-]*$/.test(key);
}

/** Traces in which some span has exactly this label. */
export function labelIs(key: string, value: string): string {
  return `+${key}:${quoted(value)}`;
}

function during({ from, to }: TimeRange): string {
  return `timestamp>="${new Date(from).toISOString()}" AND timestamp<="${new Date(to).toISOString()}"`;
}

/** An entry's `trace` may name the project by its number, so only the id is compared. */
export function entriesOfTraces(traceIds: string[], range: TimeRange): string {
  return `${during(range)} AND ${GEN_AI_ENTRIES} AND trace:(${traceIds.map(quoted).join(" OR ")})`;
}

export function entriesOfConversations(range: TimeRange): string {
  return `${during(range)} AND labels.${quoted(CONVERSATION_LABEL)}:*`;
}
