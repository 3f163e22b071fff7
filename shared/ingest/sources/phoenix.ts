/** Phoenix's REST API: spans, and annotations of traces. */
import { z } from "zod";
import { toJson } from "../../core/util/json.js";
import { readPhoenixSpan } from "../telemetry/signals/phoenix.js";
import { ApiFault } from "./retries.js";
import { type Annotation, FetchRefused, type StoredAnnotation } from "./source-reader.js";
import { spanApiSource } from "./span-api/source.js";
import type { Ask, HttpRequest, PageRequest, SpanApi, SpanPage, SpanQuery } from "./span-api/span-api.js";

const spanSchema = z.looseObject({
  context: z.object({ trace_id: z.string(), span_id: z.string() }),
  span_kind: z.string(),
  parent_id: z.string().nullish(),
});
const pageSchema = z.object({ data: z.array(spanSchema), next_cursor: z.string().nullish() });
const annotationsSchema = z.object({
  data: z.array(
    z.object({
      identifier: z.string().default(""),
      trace_id: z.string(),
      name: z.string(),
      result: z.object({ label: z.string().nullish() }).nullish(),
      metadata: z.record(z.string(), z.unknown()).nullish(),
    }),
  ),
  next_cursor: z.string().nullish(),
});
const insertedSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

const pathOf = (project: string): string => `/v1/projects/${encodeURIComponent(project)}`;
const spansOf = (project: string): string => `${pathOf(project)}/spans`;
const isNotFound = (error: unknown): error is ApiFault => error instanceof ApiFault && error.status === 404;

async function checkProject(ask: Ask, project: string): Promise<void> {
  await ask(pageSchema, spansOf(project), { query: { limit: "1" } }).catch((error: unknown) => {
    if (!isNotFound(error) || !/Project with (name|ID)/.test(error.message)) throw error;
    throw new FetchRefused(
      `Phoenix has no project ${project}. Give its name as the Projects page spells it, and check that PHOENIX_ENDPOINT is that server.`,
    );
  });
}

function parametersOf(query: SpanQuery): HttpRequest["query"] {
  if ("from" in query)
    return { start_time: new Date(query.from).toISOString(), end_time: new Date(query.to).toISOString() };
  // Unquoted, an id of digits would be taken for a number.
  return "traceIds" in query ? { trace_id: query.traceIds } : { attribute: `${query.label}:${toJson(query.value)}` };
}

/** The route that lists traces would be lighter, but it sorts by time and pages by row, and so skips some. */
async function list(ask: Ask, project: string, { query, limit, pageToken }: PageRequest): Promise<SpanPage> {
  const page = await ask(pageSchema, spansOf(project), {
    query: { ...parametersOf(query), limit: String(limit), cursor: pageToken ?? undefined },
  });
  return {
    spans: page.data.map((row) => ({
      traceId: row.context.trace_id,
      isRoot: !row.parent_id,
      items: readPhoenixSpan(row) ?? [],
    })),
    nextPageToken: page.next_cursor || null,
  };
}

async function listAnnotations(ask: Ask, project: string, traceIds: string[]): Promise<StoredAnnotation[]> {
  const stored: StoredAnnotation[] = [];
  let cursor: string | undefined;
  do {
    const query = { trace_ids: traceIds, limit: "1000", cursor };
    const page = await ask(annotationsSchema, `${pathOf(project)}/trace_annotations`, { query }).catch(
      (error: unknown) => {
        if (!isNotFound(error) || !error.message.includes("trace_ids")) throw error;
      },
    );
    for (const { identifier: id, trace_id: traceId, name, result, metadata } of page?.data ?? [])
      stored.push({ id, traceId, name, label: result?.label, metadata: metadata ?? {} });
    cursor = page?.next_cursor || undefined;
  } while (cursor);
  return stored;
}

async function write(ask: Ask, project: string, annotations: Annotation[]): Promise<string[]> {
  if (annotations.length === 0) return [];
  const data = annotations.map(({ id, traceId, name, score, label, explanation, basis, metadata }) => ({
    ...{ trace_id: traceId, name, identifier: id, annotator_kind: basis === "judge" ? "LLM" : "CODE", metadata },
    result: { label, score, explanation },
  }));
  try {
    // Otherwise it answers before it has stored them, and drops those that it cannot store.
    await ask(insertedSchema, "/v1/trace_annotations", { query: { sync: "true" }, body: { data } });
    return [];
  } catch (error) {
    // It stores none if a trace is missing, and names those that are.
    const said = isNotFound(error) ? error.message : "";
    const missing = [...new Set(annotations.map(({ traceId }) => traceId))].filter((id) => said.includes(id));
    if (missing.length === 0) throw error;
    const others = annotations.filter(({ traceId }) => !missing.includes(traceId));
    return [...missing, ...(await write(ask, project, others))];
  }
}

const api: SpanApi = {
  remedies: {
    keys: "Set PHOENIX_API_KEY to a key of that server. A viewer's key cannot write.",
    address: "Check PHOENIX_ENDPOINT.",
    version: "If the server is old, upgrade Phoenix, or export the spans and give lossmap the file.",
  },
  sessionLabels: ["session.id", "gen_ai.conversation.id"],
  checkProject,
  list,
  listAnnotations,
  write,
};

export const phoenix = spanApiSource("phoenix", api, {
  projectId: {
    pattern: /^(?!\.+$)[^\p{Cc}/?#]{1,100}$/u,
    example: "default, with no /, ? or #",
  },
  settleMilliseconds: 5 * 60_000,
  whyEmpty: 'Spans that name no project go to Phoenix\'s project "default".',
});
