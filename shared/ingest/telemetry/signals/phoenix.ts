import { groupBy } from "../../../core/util/collections.js";
import { isRecord } from "../../../core/util/json.js";
import { below } from "../dialects/attributes.js";
import { structured } from "../json-text.js";
import type { Item } from "../record-format.js";
import { type Fields, fieldsOf, firstOf, listOf } from "../values.js";
import { asAttribute, spanItem } from "./exported-span.js";

const COLUMN = "attributes.";
/** OpenInference writes these as JSON text, which Phoenix parses. */
const JSON_KEY = /^metadata$|(?:^|\.)(?:json_schema|parameters|invocation_parameters|arguments|value)$/;
/** Of those, the ones that Phoenix parses as it receives them and that lossmap reads. */
const SENT_AS_OBJECTS = ["metadata", "tool.parameters"];
const DEEPEST = 50;
/** A table has these lists as text. */
const LIST_KEY = /^llm\.(?:input_messages|output_messages|tools)$/;

/** Phoenix nests the attributes by the dots in their names. This gives them back as they were sent. */
function flatten(key: string, given: unknown): [string, unknown][] {
  const value = LIST_KEY.test(key) ? (structured(given) ?? given) : given;
  if (JSON_KEY.test(key)) return [[key, asAttribute(value)]];
  // The GenAI conventions keep a list of messages in one attribute.
  const isFlattened = isRecord(value) || (Array.isArray(value) && value.some(isRecord) && !key.startsWith("gen_ai."));
  if (!isFlattened) return [[key, value]];
  return Object.entries(value).flatMap(([name, inner]) => flatten(key ? `${key}.${name}` : name, inner));
}

/** The REST API flattens even the objects that were sent as JSON text. This gives them back as objects. */
function withObjects(attributes: Fields): Fields {
  const objects = SENT_AS_OBJECTS.flatMap((name) => {
    const leaves = Object.entries(below(attributes, `${name}.`));
    return leaves.length > 0 && !(name in attributes) ? [[name, nested(leaves)] as const] : [];
  });
  const others = Object.entries(attributes).filter(([key]) => !objects.some(([name]) => key.startsWith(`${name}.`)));
  return Object.fromEntries([...others, ...objects]);
}

/** An object whose keys count from 0 was a list. */
function nested(leaves: [string, unknown][], depth = 0): unknown {
  const entries = [...groupBy(leaves, ([key]) => key.split(".", 1)[0] ?? "")].flatMap(([name, own]) => {
    if (depth === DEEPEST || own.some(([key]) => key === name)) return own;
    const inner = own.map(([key, value]): [string, unknown] => [key.slice(name.length + 1), value]);
    return [[name, nested(inner, depth + 1)] as const];
  });
  const object = Object.fromEntries(entries);
  return depth > 0 && Object.keys(object).every((key, at) => key === String(at)) ? Object.values(object) : object;
}

/** Phoenix keeps no library's name. These two have no other mark than their agents' spans, and are misread without one. */
function producerOf(name: unknown, attributes: Fields): string | undefined {
  if (attributes["openinference.span.kind"] !== "AGENT" || typeof name !== "string") return undefined;
  if (name.startsWith("ClaudeAgent")) return "openinference.instrumentation.claude_agent_sdk";
  const isOpenAi = attributes["agent.name"] === name || attributes["llm.system"] === "openai";
  return isOpenAi && attributes["graph.node.id"] === name ? "openinference.instrumentation.openai_agents" : undefined;
}

/** A span of Phoenix's REST API or of its download, or a row of its data frame of spans. */
export function readPhoenixSpan(row: Fields): Item[] | undefined {
  const context = fieldsOf(structured(row.context));
  const spanId = row["context.span_id"] ?? context.span_id ?? row.span_id;
  if (!("span_kind" in row || "context.trace_id" in row) || spanId === undefined) return undefined;
  const columns = Object.entries(row).filter(([key]) => key.startsWith(COLUMN));
  const attributes = Object.fromEntries([
    ["openinference.span.kind", row.span_kind === "UNKNOWN" ? undefined : row.span_kind],
    ...flatten("", withObjects(fieldsOf(structured(row.attributes)))),
    ...columns.flatMap(([key, value]) => (value === null ? [] : flatten(key.slice(COLUMN.length), value))),
  ]);
  return [
    spanItem({
      format: "Phoenix",
      traceId: firstOf(row, "context.trace_id", "trace_id") ?? context.trace_id,
      spanId,
      parentId: row.parent_id,
      name: row.name,
      start: row.start_time,
      end: row.end_time,
      attributes,
      failed: row.status_code === "ERROR",
      message: row.status_message,
      producer: producerOf(row.name, attributes),
      events: listOf(structured(row.events))
        .map(fieldsOf)
        .map(({ name, timestamp, attributes }) => ({ name, time: timestamp, attributes: fieldsOf(attributes) })),
    }),
  ];
}
