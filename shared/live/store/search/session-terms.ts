import pMap from "p-map";
import type { EvaluationRow, SessionRow, SessionTerms } from "../../../core/catalog/sessions.js";
import { UNNAMED_AGENT, USER_KEY } from "../../../core/model/case.js";
import type { Part } from "../../../core/model/message.js";
import { clusterIdsOf } from "../../../core/model/report.js";
import { NOT_EVALUATED } from "../../../core/model/search.js";
import { unlessGone } from "../../../core/storage/gone.js";
import { isRecord } from "../../../core/util/json.js";
import type { Platform } from "../../../engine/platform.js";
import { structured } from "../../../ingest/telemetry/json-text.js";
import type { Session } from "../../../ingest/telemetry/sessions/session.js";
import { storedOutcome } from "../../../ui/outcome.js";
import { readEvaluation } from "../from-runs.js";
import { AT_ONCE } from "../limits.js";
import { readSession } from "../read-session.js";
import { evaluationsOf, tracesOf } from "../rows.js";
import { fold, phrasesIn, termOf } from "./terms.js";

/** Reads a session as its page shows it, and so masked. */
export async function termsOfSession(
  platform: Platform,
  row: SessionRow,
): Promise<Pick<SessionTerms, "terms" | "state">> {
  const { catalog } = platform;
  const read = await readSession(platform, row.id, await tracesOf(catalog, row.id)).catch(unlessDamaged);
  const content = !read || "reason" in read ? undefined : read;
  const clusterIds = await clustersIn(platform, await evaluationsOf(catalog, row.id));
  const labels = [...labelsOf(row), ...clusterIds.map((id) => termOf("cluster", id))];
  const words = Array.from(phrasesIn(textOf(row, content), catalog.mostTerms), (phrase) => termOf("words", phrase));
  const terms = [...new Set([...labels, ...attributeTerms(content)]), ...words];
  const isWhole = content && terms.length <= catalog.mostTerms;
  return { terms: terms.slice(0, catalog.mostTerms).join(" "), state: isWhole ? "whole" : "partial" };
}

/** To try again would not help, and a session that waits holds up every run that starts from a search. */
function unlessDamaged(error: unknown): undefined {
  if (!["SyntaxError", "ZodError"].includes(Object(error).name)) throw error;
}

function labelsOf(row: SessionRow): string[] {
  const outcome = storedOutcome(row) ?? NOT_EVALUATED;
  return [
    termOf("session", row.id),
    termOf("agent", row.agent ?? UNNAMED_AGENT),
    termOf("version", row.agentVersion ?? ""),
    termOf("outcome", outcome),
    ...(outcome === "known_failure" ? [termOf("outcome", "failed")] : []),
    ...Object.entries(row.scores).flatMap(([metric, score]) => [
      termOf("metric", metric),
      termOf("outcome", storedOutcome({ scores: { [metric]: score } }) ?? NOT_EVALUATED, metric),
    ]),
  ];
}

async function clustersIn({ blobs }: Platform, evaluations: EvaluationRow[]): Promise<string[]> {
  const read = async (row: EvaluationRow): Promise<string[]> => {
    // One with no traces is being deleted.
    if (row.traceIds.length === 0) return [];
    if (row.clusterIds) return row.clusterIds;
    const evaluation = await unlessGone(readEvaluation(blobs, row)).catch(unlessDamaged);
    return evaluation ? clusterIdsOf(evaluation.result) : [];
  };
  return (await pMap(evaluations, read, { concurrency: AT_ONCE })).flat();
}

/** Of every turn, since a user may sign in halfway. */
function attributesOf(content: Session | undefined): [string, string][] {
  const holders = content ? [content.session, ...content.turns] : [];
  return [...new Set(holders.map(({ attributes }) => attributes))].flatMap((attributes) =>
    Object.entries(attributes).map(([key, value]): [string, string] => [key, String(value)]),
  );
}

function* attributeTerms(content: Session | undefined): Generator<string> {
  for (const [key, value] of attributesOf(content)) {
    yield termOf("attribute", fold(key.trim()));
    yield termOf("attribute", fold(key.trim()), fold(value.trim()));
    if (USER_KEY.test(key)) yield termOf("user", fold(value.trim()));
  }
}

/** What was said comes before the tools' data, which is what an index that is full goes without. */
function textOf(row: SessionRow, content: Session | undefined): string {
  const texts = new Set<string>();
  function add(value: unknown): void {
    if (Array.isArray(value)) value.forEach(add);
    else if (isRecord(value)) Object.entries(value).forEach(add);
    else if (value !== undefined) texts.add(String(value));
    // JSON in a string is read too, where its escapes would hide words.
    if (typeof value === "string" && value.includes("\\") && /^\s*[[{"]/.test(value)) add(structured(value));
  }
  const parts = content?.session.messages.flatMap((message) => message.parts) ?? [];
  add(content ? content.session.id : [row.caseId, row.preview]);
  add(attributesOf(content).map(([, value]) => value));
  add(parts.map((part) => (part.type === "text" || part.type === "reasoning" ? part.content : undefined)));
  add(parts.map(dataOf));
  return [...texts].join("\n");
}

function dataOf(part: Part): unknown {
  if (part.type === "tool_call") return [part.name, part.arguments];
  if (part.type === "tool_call_response") return part.response;
  return part.type === "opaque" ? part.value : undefined;
}
