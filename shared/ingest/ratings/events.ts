/** OpenTelemetry's evaluation events. They travel in signals, and are taken out before those are joined or stored. */
import { USER_KEY } from "../../core/model/case.js";
import {
  type AnchoredRating,
  type Feedback,
  RATING_LIMITS,
  ratingNameSchema,
  ratingValueSchema,
} from "../../core/model/feedback.js";
import type { Problem } from "../../core/model/rejection.js";
import { toJson } from "../../core/util/json.js";
import { headOf } from "../../core/util/text.js";
import type { Masker } from "../masking/masker.js";
import { storeId } from "../telemetry/sessions/stored-id.js";
import type { Signal, SignalEvent } from "../telemetry/signal.js";
import type { Instant } from "../telemetry/time.js";
import { firstOf, nameOf } from "../telemetry/values.js";
import { anchorOf, maskedAnchorOf } from "./anchors.js";

const EVENT = "gen_ai.evaluation.result";
const KEYS = {
  name: "gen_ai.evaluation.name",
  value: "gen_ai.evaluation.score.value",
  label: "gen_ai.evaluation.score.label",
  comment: "gen_ai.evaluation.explanation",
  conversation: "gen_ai.conversation.id",
  response: "gen_ai.response.id",
};
/** Every event that lossmap exports has it. */
const OWN_MARK = "lossmap.run.id";
/** Begins the id that stands in for a trace's, where an event has no parent. */
const NO_TRACE = "no-trace-";

/** No conversation goes unread for either. */
const MALFORMED: Problem = {
  reason: "An evaluation event has no usable name or score, so it rates nothing.",
  remedy: `Give it a ${KEYS.name} of up to ${RATING_LIMITS.nameLength} characters with no =, and a number or up to ${RATING_LIMITS.valueLength} characters as its score.`,
  unread: 0,
};
const UNANCHORED: Problem = {
  reason: "An evaluation event does not say what it rates.",
  remedy: `Emit it in the span that it rates, or give it ${KEYS.conversation} or ${KEYS.response}.`,
  unread: 0,
};

/** With what only the store needs of it. */
export interface ReadRating {
  rating: AnchoredRating;
  comment: string | undefined;
  /** The anchor of the user who gave it. */
  user: string | undefined;
  conversationId: string | undefined;
  /** The one that brought it. */
  signal: Signal;
}

export interface TakenRatings {
  /** What is left. A signal that held only ratings is gone. */
  signals: Signal[];
  ratings: ReadRating[];
  problems: { signal: Signal; problem: Problem }[];
}

export function isEvaluation({ name }: SignalEvent): boolean {
  return name === EVENT;
}

/** Such ids differ, so that these events spread over a run's partitions. */
export function standInTraceId(event: SignalEvent): string {
  return NO_TRACE + storeId(toJson(event));
}

/** Feedback as the event that says the same, so that both are masked, read and stored alike. */
export function signalOfFeedback(feedback: Feedback, time: Instant): Signal {
  const attributes = {
    [KEYS.name]: feedback.name,
    [KEYS.value]: feedback.value,
    [KEYS.comment]: feedback.comment ?? null,
    [KEYS.conversation]: feedback.conversationId ?? null,
    [KEYS.response]: feedback.responseId ?? null,
  };
  const event = { name: EVENT, time, attributes, body: null };
  const traceId = feedback.traceId?.toLowerCase() ?? standInTraceId(event);
  return { traceId, spanId: "", format: "OTLP/JSON", producer: null, resource: {}, span: null, events: [event] };
}

/** `masker` is the one that the signals were masked with. */
export function takeRatings(signals: Signal[], masker: Masker | undefined): TakenRatings {
  const taken: TakenRatings = { signals: [], ratings: [], problems: [] };
  for (const signal of signals) {
    const evaluations = signal.events.filter(isEvaluation);
    const events = signal.events.filter((event) => !isEvaluation(event));
    if (evaluations.length === 0) taken.signals.push(signal);
    else if (signal.span || events.length > 0) taken.signals.push({ ...signal, events });
    for (const event of evaluations) {
      const read = readRating(signal, event, masker);
      if (read && "reason" in read) taken.problems.push({ signal, problem: read });
      else if (read) taken.ratings.push(read);
    }
  }
  return taken;
}

/** Undefined for one of lossmap's own scores, and for an evaluation that gave none. */
function readRating(
  signal: Signal,
  { attributes, time }: SignalEvent,
  masker: Masker | undefined,
): ReadRating | Problem | undefined {
  const given = firstOf(attributes, KEYS.value, KEYS.label);
  if (OWN_MARK in attributes || "error.type" in attributes || given === undefined) return undefined;
  const [name, value] = [ratingNameSchema.safeParse(attributes[KEYS.name]), ratingValueSchema.safeParse(given)];
  if (!name.success || !value.success) return MALFORMED;

  const responseId = nameOf(attributes[KEYS.response]);
  // An application may stamp every record with a session of its own, which holds several conversations.
  const conversationId = nameOf(firstOf(attributes, KEYS.conversation, ...(responseId ? [] : ["session.id"])));
  const anchors = {
    ...(conversationId && { conversation: maskedAnchorOf("conversation", conversationId, masker) }),
    ...(responseId && { response: anchorOf("response", responseId) }),
    ...(!signal.traceId.startsWith(NO_TRACE) && { trace: anchorOf("trace", signal.traceId) }),
  };
  if (Object.keys(anchors).length === 0) return UNANCHORED;

  const label = given === attributes[KEYS.label] ? undefined : nameOf(attributes[KEYS.label]);
  const comment = nameOf(attributes[KEYS.comment]);
  const user = nameOf(Object.entries(attributes).find(([key]) => USER_KEY.test(key))?.[1]);
  return {
    rating: {
      ...{ name: name.data, value: value.data, time, anchors },
      ...(label && { label: headOf(label, RATING_LIMITS.valueLength) }),
    },
    comment: comment && headOf(comment, RATING_LIMITS.commentLength),
    user: user && maskedAnchorOf("user", user, masker),
    conversationId,
    signal,
  };
}
