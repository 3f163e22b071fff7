/** The four routes of Langfuse 4 that lossmap uses, after its API definition. It refuses what that does not define. */
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { tryParseJson } from "../../../shared/core/util/json.js";
import { RESOURCE, type TelemetryRecord } from "../telemetry/otlp.js";
import { type Asked, millisecondsOf, type Reply, serve } from "./serve.js";

export const LANGFUSE_KEYS = { LANGFUSE_PUBLIC_KEY: "pk-lf-public-half", LANGFUSE_SECRET_KEY: "sk-lf-hidden-half" };

const FIELDS = {
  core: ["id", "traceId", "startTime", "endTime", "projectId", "parentObservationId", "type"],
  basic: ["name", "level", "statusMessage", "version", "environment", "userId", "sessionId", "isRootObservation"],
  io: ["input", "output"],
  metadata: ["metadata"],
  model: ["model", "modelParameters"],
  usage: ["usageDetails"],
  trace_context: ["tags", "release", "traceName"],
};

const list = z.string().transform((text) => text.split(","));
const conditionSchema = z.union([
  z.strictObject({
    type: z.literal("stringOptions"),
    column: z.enum(["traceId", "sessionId"]),
    operator: z.literal("any of"),
    value: z.array(z.string()).min(1),
  }),
  z.strictObject({
    type: z.literal("stringObject"),
    column: z.literal("metadata"),
    key: z.string(),
    operator: z.literal("="),
    value: z.string(),
  }),
]);
const querySchema = z.strictObject({
  fields: list.pipe(z.array(z.enum(Object.keys(FIELDS)))).default(["basic"]),
  expandMetadata: list.default([]),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.base64().optional(),
  sessionId: z.string().optional(),
  fromStartTime: z.iso.datetime({ offset: true }).optional(),
  toStartTime: z.iso.datetime({ offset: true }).optional(),
  filter: z.string().transform(tryParseJson).pipe(z.array(conditionSchema)).default([]),
});
const scoreQuerySchema = z.strictObject({
  traceId: list,
  source: z.literal("API"),
  fields: list.pipe(z.array(z.enum(["details", "subject", "annotation"]))).default([]),
  limit: z.coerce.number().int().min(1).max(100).default(50),
  cursor: z.coerce.number().default(0),
});
const score = z.strictObject({
  id: z.string().optional(),
  traceId: z.string(),
  name: z.string().min(1),
  timestamp: z.iso.datetime({ offset: true }).optional(),
  comment: z.string().optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
  environment: z
    .string()
    .regex(/^(?!langfuse)[a-z0-9_-]+$/)
    .default("default"),
});
const scoreSchema = z.union([
  score.extend({ dataType: z.literal("NUMERIC"), value: z.number() }),
  score.extend({ dataType: z.literal("CATEGORICAL"), value: z.string() }),
]);

const CONTENT = [
  ["gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.tool_response"],
  ["gcp.vertex.agent.llm_request", "gcp.vertex.agent.llm_response"],
  ["input.value", "output.value"],
  ["gen_ai.input.messages", "gen_ai.output.messages"],
];
const TAKEN_OUT = /^(llm\.(input|output)_messages|gen_ai\.system_instructions$)/;

/** A span that came by OTLP: its content moves to `input` and `output`, and the rest is flattened into the metadata. */
export function observationOf(record: TelemetryRecord) {
  const { traceId, spanId: id, parentId = null, name, attributes, error } = record;
  const pair = CONTENT.find((keys) => keys.some((key) => attributes[key] && attributes[key] !== "{}")) ?? [];
  let [input = null, output = null] = pair.map((key) => attributes[key]);
  const told = attributes["gen_ai.system_instructions"];
  if (input && told) {
    input = JSON.stringify([{ role: "system", content: JSON.parse(told)[0].content }, ...JSON.parse(input)]);
  }
  const kept = Object.entries(attributes).filter(
    ([key, value]) => value !== undefined && !TAKEN_OUT.test(key) && !CONTENT.flat().includes(key),
  );
  const metadata = [
    ...kept.map(([key, value]) => [`attributes.${key}`, typeof value === "string" ? value : JSON.stringify(value)]),
    ...Object.entries(RESOURCE).map(([key, value]) => [`resourceAttributes.${key}`, value]),
    ["scope.name", record.scope ?? "app"],
    ["scope.version", "1.0"],
  ];
  const kind = `${attributes["gen_ai.operation.name"] ?? attributes["openinference.span.kind"] ?? name}`;
  const types = { GENERATION: /chat|llm|generate_content/i, TOOL: /tool/i, AGENT: /agent/i, SPAN: /^/ };
  const [startTime, endTime] = [0, 1].map((more) => new Date(millisecondsOf(record) + more).toISOString());
  return {
    ...{ id, traceId, startTime, endTime, projectId: "cm1shop", parentObservationId: parentId, name, input, output },
    type: Object.keys(types).find((type) => types[type].test(kind)),
    isRootObservation: parentId === null,
    level: error === undefined ? "DEFAULT" : "ERROR",
    statusMessage: error ?? "",
    environment: attributes["deployment.environment"] ?? "default",
    sessionId: attributes["session.id"] ?? attributes["gen_ai.conversation.id"] ?? "",
    version: attributes["service.version"] ?? "",
    metadata: Object.fromEntries(metadata),
  };
}

/** `pageSize` makes pages shorter than was asked for. */
export async function startLangfuse(records: TelemetryRecord[], { pageSize = 1000 } = {}) {
  const observations = records.map(observationOf);
  const scores = new Map<string, z.infer<typeof scoreSchema>>();
  const placeOf = ({ startTime, traceId, id }) => `${startTime} ${traceId} ${id}`;
  const refused = (error): Reply => [400, { message: "Invalid request data", error: error.issues }];

  function listObservations(given: URLSearchParams): Reply {
    const { data: query, error } = querySchema.safeParse(Object.fromEntries(given));
    if (error) return refused(error);
    const { fields, expandMetadata, cursor, sessionId, fromStartTime = "", toStartTime = "~", filter } = query;
    const before = cursor ? atob(cursor) : "~";
    const found = observations
      .filter((row) => row.startTime >= fromStartTime && row.startTime < toStartTime && placeOf(row) < before)
      .filter((row) => sessionId === undefined || row.sessionId === sessionId)
      .filter((row) =>
        filter.every(({ column, key, value }) => (key ? row.metadata[key] === value : value.includes(row[column]))),
      )
      .sort((a, b) => (placeOf(a) < placeOf(b) ? 1 : -1));
    // A page may be empty and still have a cursor.
    if (!cursor && pageSize < 1000) return [200, { data: [], meta: { cursor: btoa("~") } }];
    const page = found.slice(0, Math.min(query.limit, pageSize));
    const data = page.map((row) => {
      const metadata = Object.entries(row.metadata).map(([key, whole]) => {
        const text = expandMetadata.includes(key) ? whole : [...whole].slice(0, 200).join("");
        return [key, tryParseJson(text) ?? text];
      });
      const all = { ...row, metadata: Object.fromEntries(metadata) };
      const names = ["core", ...fields].flatMap((group) => FIELDS[group]);
      const prices = { modelId: null, inputPrice: null, outputPrice: null, totalPrice: null };
      return { ...Object.fromEntries(names.map((name) => [name, all[name]])), ...prices };
    });
    return [200, { data, meta: found.length > page.length ? { cursor: btoa(placeOf(page.at(-1))) } : {} }];
  }

  function listScores(given: URLSearchParams): Reply {
    const { data: query, error } = scoreQuerySchema.safeParse(Object.fromEntries(given));
    if (error) return refused(error);
    const { fields, cursor, limit } = query;
    const found = [...scores.values()].filter(({ traceId }) => query.traceId.includes(traceId));
    const end = cursor + Math.min(limit, pageSize);
    const data = found.slice(cursor, end).map(({ traceId, comment, metadata, ...core }) => ({
      ...{ ...core, projectId: "cm1shop", source: "API", createdAt: core.timestamp, updatedAt: core.timestamp },
      ...(fields.includes("details") && { comment, metadata }),
      ...(fields.includes("subject") && { subject: { kind: "trace", id: traceId } }),
    }));
    return [200, { data, meta: { limit, ...(end < found.length && { cursor: String(end) }) } }];
  }

  function answer({ method, path, query, authorization, body }: Asked): Reply {
    if (authorization !== `Basic ${btoa(Object.values(LANGFUSE_KEYS).join(":"))}`)
      return [401, { message: "Invalid credentials." }];
    const route = `${method} ${path}`;
    if (route === "GET /api/public/projects")
      return [200, { data: [{ id: "cm1shop", name: "shop", organization: { id: "o", name: "o" }, metadata: {} }] }];
    if (route === "GET /api/public/v2/observations") return listObservations(query);
    if (route === "GET /api/public/v3/scores") return listScores(query);
    if (route !== "POST /api/public/scores") return [404, "Not found"];
    if (Array.isArray(body) && !server.takesLists) return refused({ issues: [] });
    const { data, error } = z.array(scoreSchema).safeParse([body].flat());
    if (error) return refused(error);
    for (const { id = randomUUID(), timestamp = new Date().toISOString(), ...each } of data) {
      const metadata = { ...scores.get(`${id} ${timestamp}`)?.metadata, ...each.metadata };
      scores.set(`${id} ${timestamp}`, { ...each, id, timestamp, metadata });
    }
    return Array.isArray(body) ? [202, { message: "Accepted" }] : [200, { id: data[0].id }];
  }

  const server = await serve(answer);
  return Object.assign(server, {
    env: { ...LANGFUSE_KEYS, LANGFUSE_BASE_URL: server.url },
    takesLists: true,
    rows: observations,
    add: (more: TelemetryRecord[]) => observations.push(...more.map(observationOf)),
    remove: (traceId: string) =>
      observations.splice(0, Infinity, ...observations.filter((row) => row.traceId !== traceId)),
    written: () => [...scores.values()].map(({ comment, ...rest }) => ({ ...rest, text: comment })),
  });
}
