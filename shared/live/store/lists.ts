import pMap from "p-map";
import { eachRow } from "../../core/catalog/queries.js";
import {
  AGENT_VERSIONS,
  indexed,
  SESSIONS,
  type SessionRow,
  TRACES,
  type TraceRow,
} from "../../core/catalog/sessions.js";
import { UNNAMED_AGENT } from "../../core/model/case.js";
import { isSearch } from "../../core/model/search.js";
import type { SessionFilter, StoreFilter } from "../../core/model/selection.js";
import type { AgentVersion } from "../../core/model/stored.js";
import type { Catalog, RowPage, RowQuery, Table } from "../../core/ports.js";
import { compareText } from "../../core/util/collections.js";
import { parseTime } from "../../core/util/time.js";
import type { Platform } from "../../engine/platform.js";
import { AT_ONCE } from "./limits.js";
import { listedTraces, tracesOf } from "./rows.js";
import { type Found, searchSessions } from "./search/search.js";

export type Listing<Row> = RowPage<Row> & { total: number };
type Page = { limit: number; after?: string };

const LISTED = { state: "listed" };
/** An id that more share than this says nothing. */
const MOST_OF_ONE_ID = 200;

export function sessionQuery({ agent, agentVersion, since, until }: StoreFilter, now: number): RowQuery {
  return {
    where: { agent: agent && indexed(agent), agentVersion: agentVersion && indexed(agentVersion) },
    order: "time",
    from: since ? parseTime(since, now, "since") : undefined,
    below: until ? parseTime(until, now, "until") : undefined,
  };
}

export function traceQuery(filter: StoreFilter, now: number): RowQuery {
  const query = sessionQuery(filter, now);
  return { ...query, where: { ...query.where, ...LISTED } };
}

/** Newest first. With an id and no search, all that match are on one page. */
export async function listSessions(platform: Platform, filter: SessionFilter, page: Page): Promise<Found> {
  const { catalog, clock } = platform;
  const query = sessionQuery(filter, clock.now());
  const named = filter.id ? matching(SESSIONS, query, await sessionsOfId(catalog, filter.id)) : undefined;
  if (isSearch(filter))
    return searchSessions(platform, filter, { ...query, ids: named?.rows.map(({ id }) => id) }, page);
  return { ...(named ?? (await listRows(catalog, SESSIONS, query, page))), unsearched: null };
}

/** The id is a session's or one of its traces'. */
async function sessionsOfId(catalog: Catalog, id: string): Promise<(SessionRow | undefined)[]> {
  const traces = await tracesWithId(catalog, id);
  const ofTraces = await catalog.get(SESSIONS, [...new Set(traces.flatMap(({ sessionId }) => sessionId ?? []))]);
  return [...(await sessionsWithId(catalog, id)), ...ofTraces];
}

export async function listTraces(platform: Platform, filter: StoreFilter, page: Page): Promise<Listing<TraceRow>> {
  const { catalog, clock } = platform;
  const query = traceQuery(filter, clock.now());
  if (!filter.id) return listRows(catalog, TRACES, query, page);
  const sessions = await sessionsWithId(catalog, filter.id);
  const ofSessions = await pMap(sessions, ({ id }) => tracesOf(catalog, id), { concurrency: AT_ONCE });
  return matching(TRACES, query, [...(await tracesWithId(catalog, filter.id)), ...ofSessions.flat().reverse()]);
}

async function listRows<Row>(catalog: Catalog, table: Table<Row>, query: RowQuery, page: Page): Promise<Listing<Row>> {
  const [found, total] = await Promise.all([catalog.list(table, query, page), catalog.count(table, query)]);
  return { ...found, total };
}

async function sessionsWithId(catalog: Catalog, given: string): Promise<SessionRow[]> {
  const id = given.trim();
  const named = await catalog.list(
    SESSIONS,
    { where: { caseId: indexed(id) }, order: "time" },
    { limit: MOST_OF_ONE_ID },
  );
  return named.rows.concat((await catalog.get(SESSIONS, [id])).flatMap((row) => row ?? []));
}

async function tracesWithId(catalog: Catalog, given: string): Promise<TraceRow[]> {
  const id = given.trim();
  const where = { ...LISTED, caseId: indexed(id) };
  const named = await catalog.list(TRACES, { where, order: "time" }, { limit: MOST_OF_ONE_ID });
  return named.rows.concat(await listedTraces(catalog, [id.toLowerCase()]));
}

function matching<Row extends SessionRow | TraceRow>(
  table: Table<Row>,
  { where = {}, from = "", below }: RowQuery,
  found: (Row | undefined)[],
): Listing<Row> {
  const rows = [...new Map(found.flatMap((row) => (row ? [[row.id, row] as const] : []))).values()]
    .filter(({ time }) => time >= from && (below === undefined || time < below))
    .filter((row) =>
      Object.entries(where).every(([field, value]) => [undefined, table.fieldsOf(row)[field]].includes(value)),
    )
    .sort((a, b) => compareText(b.time, a.time));
  return { rows, next: null, total: rows.length };
}

/** Those that have a trace in the store, the one with the newest first. */
export async function listAgentVersions({ catalog }: Platform): Promise<AgentVersion[]> {
  const describe = async ({
    agent,
    agentVersion,
  }: Pick<AgentVersion, "agent" | "agentVersion">): Promise<AgentVersion[]> => {
    const where = { agent: indexed(agent ?? UNNAMED_AGENT), agentVersion: agentVersion && indexed(agentVersion) };
    const [{ rows }, sessions] = await Promise.all([
      catalog.list(TRACES, { where: { ...where, ...LISTED }, order: "time" }, { limit: 1 }),
      catalog.count(SESSIONS, { where, order: "time" }),
    ]);
    return rows.map(({ time }) => ({ agent, agentVersion, sessions, lastTime: time }));
  };
  const found = await pMap(eachRow(catalog, AGENT_VERSIONS, { order: "agent" }), describe, { concurrency: AT_ONCE });
  return found.flat().sort((a, b) => compareText(b.lastTime, a.lastTime));
}
