import { KNOWN_CLUSTERS } from "../../../core/catalog/clusters.js";
import { allRows } from "../../../core/catalog/queries.js";
import { SESSION_TERMS, SESSIONS, type SessionRow } from "../../../core/catalog/sessions.js";
import { UNNAMED_AGENT } from "../../../core/model/case.js";
import { NOT_EVALUATED } from "../../../core/model/search.js";
import type { SessionFilter } from "../../../core/model/selection.js";
import type { Unsearched } from "../../../core/model/stored.js";
import type { Catalog, RowPage, RowQuery } from "../../../core/ports.js";
import { FieldError } from "../../../core/util/errors.js";
import { splitIdOf } from "../../../diagnose/history/format-1.js";
import { getKnownClusters, readTriagedClusters } from "../../../diagnose/history/known.js";
import type { Platform } from "../../../engine/platform.js";
import { catchUp } from "./indexing.js";
import { fold, phrasesWanted, termOf } from "./terms.js";

export interface Found extends RowPage<SessionRow> {
  total: number | null;
  unsearched: Unsearched | null;
}

/** The bounds of time, and the only sessions that may match. */
type Within = Pick<RowQuery, "from" | "below"> & { ids?: string[] };

/** Newest first. */
export async function searchSessions(
  platform: Platform,
  filter: SessionFilter,
  { ids, from, below }: Within,
  page: { limit: number; after?: string },
): Promise<Found> {
  const { catalog } = platform;
  const terms = [...(ids ? [ids.map((id) => termOf("session", id))] : []), ...(await termsWanted(catalog, filter))];
  const waiting = await catchUp(platform);
  const { rows, next, total, searchedTo } = await catalog.search(SESSION_TERMS, { terms, from, below }, page);
  const needsContent = Boolean(filter.search || filter.user || filter.attribute);
  const inPart = needsContent ? await catalog.count(SESSION_TERMS, { where: { state: "partial" }, order: "dueAt" }) : 0;
  const before = searchedTo === null ? null : String(searchedTo);
  return {
    rows: (await catalog.get(SESSIONS, rows.map(SESSION_TERMS.keyOf))).filter((row) => row !== undefined),
    next,
    total,
    unsearched: before || waiting || inPart ? { before, waiting, inPart } : null,
  };
}

/** Those that likely match the fewest come first. */
async function termsWanted(catalog: Catalog, filter: SessionFilter): Promise<string[][]> {
  const { search, user, attribute = [], cluster, metric, outcome, agent, agentVersion } = filter;
  if (metric && outcome === NOT_EVALUATED) {
    throw new FieldError("outcome", "A session that is not evaluated has no metric. Leave out one of the two.");
  }
  const words = phrasesWanted(search ?? "").map((phrase) => [termOf("words", phrase)]);
  return [
    ...(user ? [[termOf("user", fold(user))]] : []),
    // Punctuation alone is in no session's index.
    ...(search && words.length === 0 ? [[]] : words),
    ...(cluster ? await clusterTerms(catalog, cluster) : []),
    ...[attribute].flat().map((text) => [attributeTerm(text)]),
    ...(outcome ? [[termOf("outcome", outcome, ...(metric ? [metric] : []))]] : []),
    ...(metric && !outcome ? [[termOf("metric", metric)]] : []),
    ...(agentVersion ? [[termOf("version", agentVersion)]] : []),
    ...(agent ? [[termOf("agent", agent)]] : []),
  ];
}

function attributeTerm(text: string): string {
  const at = text.indexOf("=");
  const parts = at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
  return termOf("attribute", ...parts.map((part) => fold(part.trim())));
}

/** With those that were merged into it, and the ids that format 1 had for each. */
async function clusterTerms(catalog: Catalog, id: string): Promise<string[][]> {
  const termsOf = (ids: Iterable<string>): string[] => [...ids].map((each) => termOf("cluster", each));
  const [own] = await getKnownClusters(catalog, [id]);
  if (!own) return [termsOf([id])];
  const members = [own, ...(await readTriagedClusters(catalog)).filter(({ mergedInto }) => mergedInto === own.id)];
  const ids = new Set(members.map((member) => member.id));
  if (!members.some(({ mistake }) => mistake)) return [termsOf(ids)];
  const all = await allRows(catalog, KNOWN_CLUSTERS, { order: "lastSeen" });
  for (const row of all) if (ids.has(row.sameAs ?? "")) ids.add(row.id);
  // Format 1 had one cluster for all agents, so its id needs the agent beside it.
  const [agent = null] = own.agents;
  const shared = all.flatMap((row) => (ids.has(splitIdOf(row.id, agent)) ? row.id : []));
  const agents = new Set([agent, ...members.flatMap((member) => member.agents)]);
  return [termsOf([...ids, ...shared]), [...agents].map((each) => termOf("agent", each ?? UNNAMED_AGENT))];
}
