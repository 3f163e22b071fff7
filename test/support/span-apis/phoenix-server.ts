/** The three routes of Phoenix that lossmap uses, for paging and faults. `npm run test:phoenix` has the real server. */
import type { TelemetryRecord } from "../telemetry/otlp.js";
import { type Asked, millisecondsOf, type Reply, serve } from "./serve.js";

const KEY = "px-hidden-key";

function spanOf(record: TelemetryRecord) {
  const { "openinference.span.kind": kind = "UNKNOWN", ...attributes } = record.attributes;
  const [start_time, end_time] = [0, 1].map((more) => new Date(millisecondsOf(record) + more).toISOString());
  return {
    ...{ name: record.name, context: { trace_id: record.traceId, span_id: record.spanId }, span_kind: kind },
    ...{ parent_id: record.parentId ?? null, start_time, end_time, attributes, events: [] },
    ...{ status_code: record.error === undefined ? "UNSET" : "ERROR", status_message: record.error ?? "" },
  };
}

/** `pageSize` makes pages shorter than was asked for. */
export async function startPhoenix(records: TelemetryRecord[], { pageSize = 1000 } = {}) {
  const spans = records.map(spanOf);
  const annotations = new Map();

  function listSpans(query: URLSearchParams): Reply {
    const limit = Number(query.get("limit") ?? 100);
    if (!(limit > 0 && limit <= 1000)) return [422, { detail: [{ loc: ["query", "limit"] }] }];
    const traceIds = query.getAll("trace_id");
    const [, key, value] = /^(.*?):(.*)$/.exec(query.get("attribute") ?? "") ?? [];
    const found = [...spans.entries()]
      .reverse()
      .filter(([row]) => row <= Number(query.get("cursor") ?? Infinity))
      .filter(
        ([, span]) =>
          span.start_time >= (query.get("start_time") ?? "") && span.start_time < (query.get("end_time") ?? "~"),
      )
      .filter(([, span]) => traceIds.length === 0 || traceIds.includes(span.context.trace_id))
      .filter(([, span]) => !key || span.attributes[key] === JSON.parse(value));
    const size = Math.min(limit, pageSize);
    return [
      200,
      { data: found.slice(0, size).map(([, span]) => span), next_cursor: found[size]?.[0].toString() ?? null },
    ];
  }

  function listAnnotations(query: URLSearchParams): Reply {
    const traceIds = query.getAll("trace_ids");
    if (!spans.some(({ context }) => traceIds.includes(context.trace_id)))
      return [404, "None of the supplied trace_ids exist in this project"];
    const found = [...annotations.values()].filter(({ trace_id }) => traceIds.includes(trace_id));
    const first = Number(query.get("cursor"));
    const end = first + Math.min(Number(query.get("limit") ?? 10), pageSize);
    return [200, { data: found.slice(first, end), next_cursor: end < found.length ? String(end) : null }];
  }

  function answer({ method, path, query, authorization, body }: Asked): Reply {
    if (authorization !== `Bearer ${KEY}`) return [401, "Invalid token"];
    const project = /^\/v1\/projects\/([^/]+)\/spans$/.exec(path)?.[1];
    if (project) return project === "shop" ? listSpans(query) : [404, `Project with name ${project} not found`];
    if (path === "/v1/projects/shop/trace_annotations") return listAnnotations(query);
    if (`${method} ${path}?${query}` !== "POST /v1/trace_annotations?sync=true") return [404, "Not Found"];
    const missing = body.data
      .map(({ trace_id }) => trace_id)
      .filter((id) => !spans.some(({ context }) => context.trace_id === id));
    if (missing.length > 0) return [404, `Traces with IDs ${[...new Set(missing)].join(", ")} do not exist.`];
    for (const each of body.data) annotations.set(`${each.trace_id} ${each.name} ${each.identifier}`, each);
    return [200, { data: body.data.map((_, at) => ({ id: String(at) })) }];
  }

  const server = await serve(answer);
  return Object.assign(server, {
    env: { PHOENIX_API_KEY: KEY, PHOENIX_ENDPOINT: server.url },
    rows: spans,
    add: (more: TelemetryRecord[]) => spans.push(...more.map(spanOf)),
    remove: (traceId: string) =>
      spans.splice(0, Infinity, ...spans.filter(({ context }) => context.trace_id !== traceId)),
    written: () =>
      [...annotations.values()].map(({ trace_id, name, result, metadata }) => ({
        ...{ traceId: trace_id, name, metadata },
        ...{ value: result.score ?? result.label, text: result.explanation },
      })),
  });
}
