/** The turns and the rows of a session that is kept as a case, without its spans. */
import type { TraceRow } from "../../core/catalog/sessions.js";
import type { Case } from "../../core/model/case.js";
import { groupBy } from "../../core/util/collections.js";
import { responseAnchorsOf } from "../../ingest/ratings/anchors.js";
import { type Session, sessionOf, type Turn } from "../../ingest/telemetry/sessions/session.js";
import { storedIdOf } from "../../ingest/telemetry/sessions/stored-id.js";
import { NO_TIME, readInstant } from "../../ingest/telemetry/time.js";
import { endOf, figuresOf, labelOf, placeOf } from "./figures.js";
import { blankTrace, type Provenance } from "./rows.js";

/** The session that a case was made from, as far as the case tells. */
export function sessionOfCase(whole: Case): Session {
  const plain = sessionOf(whole);
  if (whole.traceIds.length === 0) return plain;
  const ranges: Pick<Turn, "traceIds" | "start" | "end">[] = [];
  let end = 0;
  for (const messages of groupBy(whole.messages, ({ turn }) => turn).values()) {
    const start = end;
    end += messages.length;
    const traceIds = [...new Set(messages.flatMap(({ traceId, context }) => (context ? [] : (traceId ?? []))))];
    const open = ranges.at(-1);
    // One trace can hold several of the user's messages.
    if (open && traceIds.some((id) => open.traceIds.includes(id))) {
      Object.assign(open, { end, traceIds: [...new Set([...open.traceIds, ...traceIds])] });
    } else if (traceIds.length > 0) ranges.push({ traceIds, start, end });
  }
  const turns = ranges.map((range) => turnOf(whole, range));
  return { session: whole, endTime: turns.at(-1)?.startTime ?? null, turns, coverage: [] };
}

function turnOf(whole: Case, range: Pick<Turn, "traceIds" | "start" | "end">): Turn {
  const { agent, agentVersion, attributes, messages } = whole;
  const [first = 0, last = 0] = [messages[range.start]?.turn, messages[range.end - 1]?.turn];
  const timelines = whole.timelines?.filter(({ traceId }) => range.traceIds.includes(traceId));
  return {
    ...range,
    id: range.traceIds[0] ?? "",
    agent,
    agentVersion,
    attributes,
    startTime: timelines?.[0]?.startTime ?? whole.startTime,
    gaps: whole.gaps.filter(({ turn }) => turn >= first && turn <= last),
    costs: range.traceIds.flatMap((id) => whole.costs?.[whole.traceIds.indexOf(id)] ?? []),
    timelines,
  };
}

/** A turn with no spans is known by its session and its number. */
export function traceIdsOf(whole: Case, { traceIds, end }: Turn, sessionId: string): string[] {
  return traceIds.length > 0 ? traceIds : [`${sessionId}.${whole.messages[end - 1]?.turn}`];
}

/** The rows of the traces that a case judges. */
export function rowsOfCase(subject: Case, provenance: Provenance, now: string): TraceRow[] {
  const sessionId = storedIdOf(subject);
  const isTraced = subject.traceIds.length > 0;
  const ownId = subject.scope === "session" || isTraced ? subject.id : subject.id.replace(/#\d+(~\d+)?$/, "");
  const conversationId = labelOf(subject.conversationId);
  return sessionOfCase(subject).turns.flatMap((turn) =>
    traceIdsOf(subject, turn, sessionId).map((id, index): TraceRow => {
      const messages = subject.messages.slice(turn.start, turn.end);
      const own = isTraced ? messages.filter(({ traceId }) => traceId === id) : messages;
      const timeline = turn.timelines?.find(({ traceId }) => traceId === id);
      const { seconds = null, inputTokens = null, outputTokens = null } = turn.costs?.[index] ?? {};
      const startTime = timeline?.startTime ?? turn.startTime;
      return {
        ...blankTrace(id, provenance, now),
        state: "listed",
        sessionId,
        caseId: isTraced ? id : labelOf(turn.id),
        sessionCaseId: (isTraced && conversationId) || labelOf(ownId.replace(/~\d+$/, "")),
        continuesTurn: index > 0,
        conversationId,
        agent: labelOf(subject.agent),
        agentVersion: labelOf(subject.agentVersion),
        startTime,
        endTime: endOf(timeline),
        time: startTime ?? now,
        place: placeOf(readInstant(startTime) ?? NO_TIME, (messages[0]?.turn ?? 0) + index, id),
        seconds,
        inputTokens,
        outputTokens,
        ...figuresOf(own),
        responses: responseAnchorsOf(own),
      };
    }),
  );
}
