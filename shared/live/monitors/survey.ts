/** Finds the finished sessions that a monitor has not accounted for, or that have grown since. It only reads. */

import { MARKS, type MonitorRow, markKey } from "../../core/catalog/monitors.js";
import { indexed, SESSIONS, type SessionRow, TRACES, type TraceRow } from "../../core/catalog/sessions.js";
import type { Catalog } from "../../core/ports.js";
import type { Candidate } from "./choose.js";
import { isoOf, OVERLAP_MILLISECONDS } from "./times.js";
import { isWatched } from "./watched.js";

/** A larger backlog is split over several cycles. */
const MOST_TRACES = 50_000;
const PAGE_SESSIONS = 200;

export interface Survey {
  candidates: Candidate[];
  /** The traces that these account for, each with its number of parts. Marks go by trace, because a late span can move one to another session. */
  traces: Map<string, number>;
  seenUntil: number;
  isBehind: boolean;
}

/** A session is finished if it was last heard of before `finishedBefore`. */
export async function survey(
  catalog: Catalog,
  monitor: MonitorRow,
  finishedBefore: number,
  signal: AbortSignal,
): Promise<Survey> {
  const found: Survey = {
    candidates: [],
    traces: new Map(),
    seenUntil: finishedBefore,
    isBehind: false,
  };
  const query = {
    where: { agent: indexed(monitor.agent) },
    order: "receivedAt",
    from: isoOf(Math.max(monitor.watchesFrom, monitor.seenUntil - OVERLAP_MILLISECONDS)),
    below: isoOf(finishedBefore),
  };
  for (let after: string | undefined; ; ) {
    const { rows, next } = await catalog.list(SESSIONS, query, { limit: PAGE_SESSIONS, after });
    const watched = rows.filter((session) => isWatched(monitor, session));
    await addSessions(catalog, monitor, watched, found);
    const last = rows.at(-1);
    if (next === null || !last) return found;
    if (found.traces.size >= MOST_TRACES || signal.aborted) {
      return { ...found, seenUntil: Date.parse(last.receivedAt), isBehind: true };
    }
    after = next;
  }
}

async function addSessions(
  catalog: Catalog,
  monitor: MonitorRow,
  sessions: SessionRow[],
  found: Survey,
): Promise<void> {
  const keys = sessions.flatMap(({ traceIds }) =>
    traceIds.map((traceId) => markKey({ monitorId: monitor.id, traceId })),
  );
  const marks = new Map((await catalog.get(MARKS, keys)).flatMap((mark) => (mark ? [[mark.traceId, mark]] : [])));
  const traces = await readTraces(catalog, sessions);
  const isNew = ({ id, joinedParts }: TraceRow): boolean => {
    const mark = marks.get(id);
    return !found.traces.has(id) && (!mark || joinedParts > (mark.parts ?? joinedParts));
  };

  for (const session of sessions) {
    const own = session.traceIds.flatMap((id) => traces.get(id) ?? []);
    const cases =
      monitor.scope === "trace"
        ? turnsOf(own).map((turn) => ({ rows: turn, held: turn }))
        : [{ rows: [session] satisfies Rows<SessionRow>, held: own }];
    for (const { rows, held } of cases.filter((each) => each.held.some(isNew))) {
      const cycles = held.flatMap(({ id }) => marks.get(id) ?? []).map(({ cycle = 0 }) => cycle);
      found.candidates.push({
        ...candidateOf(rows, session),
        ...(cycles.length > 0 && { seenIn: Math.max(...cycles) }),
      });
    }
    for (const { id, joinedParts } of own.filter(isNew)) found.traces.set(id, joinedParts);
  }
}

async function readTraces(catalog: Catalog, sessions: SessionRow[]): Promise<Map<string, TraceRow>> {
  const rows = await catalog.get(
    TRACES,
    sessions.flatMap(({ traceIds }) => traceIds),
  );
  return new Map(rows.flatMap((row) => (row?.state === "listed" ? [[row.id, row]] : [])));
}

type Rows<Row> = [Row, ...Row[]];

/** Where each model call is a trace of its own, several make one turn and one case. */
function turnsOf(traces: TraceRow[]): Rows<TraceRow>[] {
  const turns: Rows<TraceRow>[] = [];
  for (const trace of traces) {
    const open = turns.at(-1);
    if (open && trace.continuesTurn) open.push(trace);
    else turns.push([trace]);
  }
  return turns;
}

function candidateOf(rows: Rows<SessionRow | TraceRow>, { id: sessionId, turns }: SessionRow): Candidate {
  const sum = (...names: ("seconds" | "inputTokens" | "outputTokens" | "toolErrors")[]): number | null =>
    rows
      .flatMap((row) => names.map((name) => row[name]))
      .reduce((total, figure) => (total === null || figure === null ? null : total + figure));
  const [{ id, caseId }] = rows;
  const figures = {
    seconds: sum("seconds"),
    tokens: sum("inputTokens", "outputTokens"),
    toolErrors: sum("toolErrors"),
  };
  return { id, caseId, sessionId, figures: { ...figures, turns } };
}
