import { isRecord } from "../../../core/util/json.js";
import { below } from "../dialects/attributes.js";
import { structured } from "../json-text.js";
import type { Item } from "../record-format.js";
import { eitherCase, type Fields, fieldsOf, firstOf, nameOf } from "../values.js";
import { asAttribute, prefixed, spanItem } from "./exported-span.js";

const TYPES = /^(?:GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/i;
/** A trace stands above its observations as a span, and may come in another file than they do. */
const ROOT_ID = "trace";

/** What a trace says of itself. In the later APIs, each observation repeats it. */
function labelsOf(holder: Fields): Fields {
  const labels = {
    "session.id": eitherCase(holder, "session_id"),
    "user.id": eitherCase(holder, "user_id"),
    environment: holder.environment,
    "service.version": holder.release ?? holder.version,
  };
  return Object.fromEntries(Object.entries(labels).filter(([, value]) => nameOf(value)));
}

/** Version 4 flattens the metadata by dots. What it kept of an OTLP span is put back under its three names. */
function metadataOf(holder: Fields): Fields {
  const given = fieldsOf(structured(holder.metadata));
  const kept = ["attributes", "resourceAttributes", "scope"];
  const own = Object.entries(given).filter(([key]) => !kept.some((name) => key.startsWith(`${name}.`)));
  const nested = kept.map((name) => [name, { ...fieldsOf(structured(given[name])), ...below(given, `${name}.`) }]);
  return Object.fromEntries([...own, ...nested]);
}

/** An observation of any of Langfuse's APIs and exports, as the span that its SDK sends for it. */
function readObservation(row: Fields, trace: Fields = {}): Item {
  // Of a span that came by OTLP, Langfuse keeps the rest here.
  const { attributes, resourceAttributes, scope, ...metadata } = metadataOf(row);
  const { name, version } = fieldsOf(structured(scope));
  const usage = fieldsOf(structured(eitherCase(row, "usage_details") ?? row.usage));
  const sent = Object.entries(fieldsOf(structured(attributes)));
  return spanItem({
    format: "Langfuse",
    traceId: eitherCase(row, "trace_id") ?? trace.id,
    spanId: row.id,
    parentId: eitherCase(row, "parent_observation_id") || ROOT_ID,
    name: row.name,
    start: eitherCase(row, "start_time"),
    end: eitherCase(row, "end_time"),
    attributes: {
      ...Object.fromEntries(
        sent.filter(([key]) => !key.startsWith("langfuse.")).map(([key, value]) => [key, asAttribute(value)]),
      ),
      ...labelsOf(row),
      ...prefixed("langfuse.observation.metadata.", metadata),
      ...prefixed("langfuse.observation.", {
        type: nameOf(row.type)?.toLowerCase(),
        // The messages as they were sent are better than the text that Langfuse shows for them.
        input: sent.some(([key]) => key.startsWith("llm.input_messages.")) ? undefined : row.input,
        output: row.output,
        level: row.level,
        "model.name": firstOf(row, "model", "providedModelName", "provided_model_name"),
        "model.parameters": eitherCase(row, "model_parameters"),
      }),
      "gen_ai.usage.input_tokens": usage.input,
      "gen_ai.usage.output_tokens": usage.output,
    },
    failed: row.level === "ERROR",
    message: eitherCase(row, "status_message"),
    producer: nameOf([name, version].filter(Boolean).join(" ")),
    resource: fieldsOf(structured(resourceAttributes)),
  });
}

function readTrace(trace: Fields, observations: unknown[]): Item[] {
  const { attributes: _, resourceAttributes: __, scope: ___, ...metadata } = metadataOf(trace);
  const rows = observations.filter(isRecord);
  const root = spanItem({
    format: "Langfuse",
    traceId: trace.id,
    spanId: ROOT_ID,
    parentId: undefined,
    name: trace.name,
    start: trace.timestamp ?? eitherCase(rows[0], "start_time"),
    end: undefined,
    attributes: {
      ...labelsOf(trace),
      "langfuse.observation.type": "span",
      ...prefixed("langfuse.trace.metadata.", metadata),
    },
    failed: false,
    message: undefined,
  });
  return [root, ...rows.map((row) => readObservation(row, trace))];
}

function isObservation(row: Fields): boolean {
  return TYPES.test(nameOf(row.type) ?? "") && ("traceId" in row || "trace_id" in row) && "id" in row;
}

/** A trace with its observations, as the page's download or the API gives it, or one of either. */
export function readLangfuse(record: Fields): Item[] | undefined {
  if (isObservation(record)) return [readObservation(record)];
  const trace = isRecord(record.trace) ? record.trace : record;
  const observations = record.observations ?? trace.observations;
  const isListed = "timestamp" in trace && ["htmlPath", "html_path", "bookmarked"].some((key) => key in trace);
  if (!("id" in trace && (Array.isArray(observations) || isListed))) return undefined;
  return readTrace(trace, Array.isArray(observations) ? observations : []);
}
