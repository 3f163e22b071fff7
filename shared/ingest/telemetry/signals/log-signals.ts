import { isEvaluation, standInTraceId } from "../../ratings/events.js";
import type { Item } from "../record-format.js";
import type { Signal, SignalEvent } from "../signal.js";
import { type Fields, fieldsOf, firstOf } from "../values.js";

export interface LogRecord extends Pick<Signal, "format" | "producer" | "resource"> {
  traceId: string | undefined;
  spanId: string | undefined;
  event: SignalEvent;
}

export function hasContentKey(event: SignalEvent): boolean {
  return Object.keys(event.attributes).some((key) => /^gen_ai\.(input|output)\.messages/.test(key));
}

function isGenAiEvent(event: SignalEvent): boolean {
  const { name, attributes, body } = event;
  if (name.startsWith("gen_ai.") || hasContentKey(event)) return true;
  // Under another name, a message still shows by the provider that its event names.
  const hasProvider = "gen_ai.system" in attributes || "gen_ai.provider.name" in attributes;
  return hasProvider && firstOf({ ...attributes, ...fieldsOf(body) }, "content", "tool_calls") !== undefined;
}

/** In a GenAI span, an event of any name that holds a list of objects may be a message. */
export function genAiEventsOf(attributes: Fields, events: SignalEvent[]): SignalEvent[] {
  const holdsList = ({ attributes: { content, message } }: SignalEvent): boolean =>
    [content, message].some((value) => typeof value === "string" && value.startsWith('[{"'));
  return events.filter((event) => isGenAiEvent(event) || ("gen_ai.operation.name" in attributes && holdsList(event)));
}

/** Makes one signal of the GenAI records of each span. The application's other logs are passed over. */
export function logSignals(records: LogRecord[]): Item[] {
  const signals = new Map<string, Signal>();
  let untraced = 0;
  for (const { traceId: given, spanId = "", event, ...source } of records) {
    if (!isGenAiEvent(event)) continue;
    const traceId = given ?? (isEvaluation(event) ? standInTraceId(event) : undefined);
    if (!traceId) {
      untraced++;
      continue;
    }
    const signal = signals.get(traceId + spanId) ?? { traceId, spanId, ...source, span: null, events: [] };
    signal.events.push(event);
    signals.set(traceId + spanId, signal);
  }
  const items = [...signals.values()].map((signal): Item => ({ type: "signal", signal }));
  if (untraced === 0) return items;
  const reason = `The trace id is missing from ${untraced} of the GenAI log records here.`;
  const remedy = "Set up a tracer provider beside the logger provider, so that each record has a span.";
  return [...items, { type: "problem", problem: { reason, remedy, unread: untraced } }];
}
