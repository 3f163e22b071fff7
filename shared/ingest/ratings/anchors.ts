/** Which sessions a rating belongs to. Runs and the store both go by this. */
import type { Case } from "../../core/model/case.js";
import type { AnchoredRating } from "../../core/model/feedback.js";
import type { Message } from "../../core/model/message.js";
import { headOf } from "../../core/util/text.js";
import type { Masker } from "../masking/masker.js";
import { storeId } from "../telemetry/sessions/stored-id.js";

/** As much of an id as the store's rows keep. */
const ID_LENGTH = 1024;

/** The anchors by which a rating can name a session. */
export interface Anchors {
  conversation: string;
  /** Without a conversation id, the id of its case stands in for one. */
  isNamed: boolean;
  responses: Set<string>;
  traces: Set<string>;
}

export function anchorOf(kind: "response" | "trace", id: string): string {
  return storeId(kind, id);
}

/** The same for the id as it was given and as it is masked, also where only its field's name had it masked. */
export function maskedAnchorOf(kind: "conversation" | "user", id: string, masker: Masker | undefined): string {
  const masked = masker?.id(id) ?? id;
  return storeId(kind, headOf(masker?.hasFields ? masker.field(masked) : masked, ID_LENGTH));
}

export function responseAnchorsOf(messages: Message[]): string[] {
  const ids = new Set(messages.flatMap(({ responseId, context }) => (context ? [] : (responseId ?? []))));
  return [...ids].map((id) => anchorOf("response", id));
}

export function anchorsOfCase({ id, conversationId, messages, traceIds }: Case, masker: Masker | undefined): Anchors {
  return {
    conversation: maskedAnchorOf("conversation", conversationId ?? id, masker),
    isNamed: conversationId !== null,
    responses: new Set(responseAnchorsOf(messages)),
    traces: new Set(traceIds.map((traceId) => anchorOf("trace", traceId))),
  };
}

export function listAnchors({ conversation, responses, traces }: Anchors): string[] {
  return [conversation, ...responses, ...traces];
}

/** The surest first. */
export function namedBy({ anchors: { conversation, response, trace } }: AnchoredRating): string[] {
  return [conversation, response, trace].filter((anchor) => anchor !== undefined);
}

/**
 * The surest kind of id that both have decides. An event's parent span may be that of the request which brought the
 * rating, or an evaluator's own.
 */
export function belongsTo(session: Anchors, { anchors: { conversation, response, trace } }: AnchoredRating): boolean {
  if (conversation === session.conversation) return true;
  if (conversation !== undefined && session.isNamed) return false;
  if (response !== undefined && session.responses.size > 0) return session.responses.has(response);
  return trace !== undefined && session.traces.has(trace);
}
