/** Langfuse's public API: the observations of its version 4, and scores. */
import { z } from "zod";
import { toJson } from "../../core/util/json.js";
import { oneLine } from "../../core/util/text.js";
import { problemItem } from "../telemetry/record-format.js";
import { readLangfuse } from "../telemetry/signals/langfuse.js";
import { fieldsOf } from "../telemetry/values.js";
import { ApiFault } from "./retries.js";
import { type Annotation, FetchRefused, LOOK_BACK_MILLISECONDS, type StoredAnnotation } from "./source-reader.js";
import { spanApiSource } from "./span-api/source.js";
import type { Ask, PageRequest, SpanApi, SpanPage, SpanQuery } from "./span-api/span-api.js";

const FIELDS = {
  outline: "core,basic,metadata",
  content: "core,basic,metadata,io,model,usage,trace_context",
};
/** Where a metadata value is cut, unless its key is in `expandMetadata`. */
const CUT_LENGTH = 200;
/** Naming one key is enough for today's server to give every value whole, which saves asking twice. */
const ALWAYS_EXPANDED = "attributes";
/** For the next page. They must fit in its address. */
const KEYS_KEPT = 40;
const SCORES = "/api/public/scores";
const OWN_METADATA = "langfuse.observation.metadata.";

const projectsSchema = z.object({ data: z.array(z.object({ id: z.string(), name: z.string() })) });
const observationSchema = z.looseObject({
  traceId: z.string().nullable(),
  parentObservationId: z.string().nullish(),
  isRootObservation: z.boolean().nullish(),
  environment: z.string().nullish(),
});
const pageSchema = z.object({ data: z.array(observationSchema), meta: z.object({ cursor: z.string().nullish() }) });
const batchSchema = z.object({ errors: z.array(z.object({ message: z.string() })).optional() });
const scoresSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      timestamp: z.string(),
      metadata: z.unknown().optional(),
      subject: z.object({ kind: z.string(), id: z.string() }).nullish(),
    }),
  ),
  meta: z.object({ cursor: z.string().nullish() }),
});
type Page = z.infer<typeof pageSchema>;

async function checkProject(ask: Ask, project: string): Promise<void> {
  const { data } = await ask(projectsSchema, "/api/public/projects");
  if (data.some(({ id, name }) => id === project || name === project)) return;
  const theirs = data[0] ? `the project ${oneLine(data[0].name, 100)} (${oneLine(data[0].id, 100)})` : "no project";
  throw new FetchRefused(
    `The Langfuse keys are those of ${theirs}, not of ${project}. Give that name or id, or set LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY to the other project's keys.`,
  );
}

function parametersOf(query: SpanQuery): Record<string, string> {
  if ("from" in query)
    return { fromStartTime: new Date(query.from).toISOString(), toStartTime: new Date(query.to).toISOString() };
  if ("traceIds" in query) {
    const { traceIds: value, notBefore } = query;
    return {
      filter: toJson([{ type: "stringOptions", column: "traceId", operator: "any of", value }]),
      ...(notBefore !== undefined && { fromStartTime: new Date(notBefore).toISOString() }),
    };
  }
  const { label, value } = query;
  if (label === "session.id") return { sessionId: value };
  const key = label.startsWith(OWN_METADATA) ? label.slice(OWN_METADATA.length) : `attributes.${label}`;
  return { filter: toJson([{ type: "stringObject", column: "metadata", key, operator: "=", value }]) };
}

function getPage(
  ask: Ask,
  { query, limit, pageToken }: Pick<PageRequest, "query" | "limit" | "pageToken">,
  wanted: { fields: string; expandMetadata?: string },
): Promise<Page> {
  return ask(pageSchema, "/api/public/v2/observations", {
    query: { ...parametersOf(query), ...wanted, limit: String(limit), cursor: pageToken ?? undefined },
  });
}

/** No wildcard names every key, so a page is asked for again with the keys whose values may have been cut. */
async function getWholePage(ask: Ask, request: PageRequest): Promise<Page> {
  const { longKeys } = request;
  for (;;) {
    const expanded = [ALWAYS_EXPANDED, ...longKeys];
    const page = await getPage(ask, request, { fields: FIELDS.content, expandMetadata: expanded.join() });
    const entries = page.data.flatMap(({ metadata }) => Object.entries(fieldsOf(metadata)));
    const cut = new Set(entries.flatMap(([key, value]) => (mayBeCut(value) && !expanded.includes(key) ? [key] : [])));
    longKeys.push(...cut);
    if (cut.size > 0) continue;
    longKeys.splice(0, longKeys.length - KEYS_KEPT);
    return page;
  }
}

function mayBeCut(value: unknown): boolean {
  return typeof value === "string" && value.length <= 2 * CUT_LENGTH && [...value].length === CUT_LENGTH;
}

async function list(ask: Ask, _project: string, request: PageRequest): Promise<SpanPage> {
  const { data, meta } = await (request.withContent
    ? getWholePage(ask, request)
    : getPage(ask, request, { fields: FIELDS.outline }));
  const spans = data.flatMap((row) => {
    if (!row.traceId) return [];
    const items = readLangfuse(row) ?? [
      problemItem("An observation has a type that lossmap does not know.", "Upgrade lossmap."),
    ];
    return [{ traceId: row.traceId, isRoot: row.isRootObservation || !row.parentObservationId, items }];
  });
  return { spans, nextPageToken: meta.cursor || null };
}

async function listAnnotations(ask: Ask, _project: string, traceIds: string[]): Promise<StoredAnnotation[]> {
  const query = { traceId: traceIds.join(), source: "API", fields: "details,subject", limit: "100" };
  const stored: StoredAnnotation[] = [];
  let cursor: string | undefined;
  do {
    const { data, meta } = await ask(scoresSchema, "/api/public/v3/scores", { query: { ...query, cursor } });
    for (const { id, name, timestamp: storedAt, subject, ...score } of data) {
      const metadata = fieldsOf(score.metadata);
      if (subject?.kind === "trace")
        stored.push({ id, traceId: subject.id, name, storedAt, label: metadata.label, metadata });
    }
    cursor = meta.cursor || undefined;
  } while (cursor);
  return stored;
}

/** Langfuse takes a score for any id, and shows it only in its trace's environment. So the traces are looked up. */
async function findEnvironments(ask: Ask, annotations: Annotation[]): Promise<Map<string, string | undefined>> {
  const traceIds = [...new Set(annotations.map(({ traceId }) => traceId))];
  const notBefore = Math.min(...annotations.map(({ time }) => (time ? Date.parse(time) - LOOK_BACK_MILLISECONDS : 0)));
  const environments = new Map<string, string | undefined>();
  let pageToken: string | null = null;
  do {
    const request = { query: { traceIds, notBefore }, limit: 1000, pageToken };
    const page: Page = await getPage(ask, request, { fields: "core,basic" });
    for (const { traceId, environment } of page.data) {
      // The API refuses the environments that Langfuse keeps for itself.
      environments.set(traceId ?? "", environment?.startsWith("langfuse") ? undefined : environment || undefined);
    }
    pageToken = page.meta.cursor || null;
  } while (pageToken !== null && traceIds.some((id) => !environments.has(id)));
  return environments;
}

async function write(ask: Ask, _project: string, annotations: Annotation[]): Promise<string[]> {
  const environments = await findEnvironments(ask, annotations);
  const found = annotations.filter(({ traceId }) => environments.has(traceId));
  const scores = found.map(({ id, traceId, time, storedAt, name, score, label, explanation, metadata }) => ({
    // A score takes another's place only if it has both its id and its time.
    ...{ id, timestamp: storedAt ?? time ?? undefined, traceId, name, environment: environments.get(traceId) },
    ...(score === null ? { dataType: "CATEGORICAL", value: label } : { dataType: "NUMERIC", value: score }),
    ...{ comment: explanation, metadata: { ...metadata, label } },
  }));
  if (scores.length > 0) await postScores(ask, scores);
  return annotations.flatMap(({ traceId }) => (environments.has(traceId) ? [] : [traceId]));
}

async function postScores(ask: Ask, scores: object[]): Promise<void> {
  try {
    const { errors: [first] = [] } = await ask(batchSchema, SCORES, { body: scores });
    if (first) throw new ApiFault(207, first.message);
  } catch (error) {
    if (!(error instanceof ApiFault) || error.status !== 400) throw error;
    // The first releases of version 4 take no list.
    for (const body of scores) await ask(z.object({ id: z.string() }), SCORES, { body });
  }
}

const api: SpanApi = {
  remedies: {
    keys: "Check LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY, and that LANGFUSE_BASE_URL is the server that issued them.",
    address: "Check LANGFUSE_BASE_URL.",
    version: "lossmap needs Langfuse 4 or later. From an older server, export the traces and give lossmap the file.",
  },
  sessionLabels: ["session.id"],
  checkProject,
  list,
  listAnnotations,
  write,
};

export const langfuse = spanApiSource("langfuse", api, {
  projectId: { pattern: /^\P{Cc}{1,100}$/u, example: "shop, of up to 100 characters" },
  settleMilliseconds: 10 * 60_000,
  whyEmpty: "Langfuse can take some minutes to list what it was sent.",
});
