/** Generates what a project's Cloud Trace and Cloud Logging hold. */
import { cloudLogEntries, cloudTracePage } from "../telemetry/cloud.js";
import { PRODUCERS } from "../telemetry/producers.js";
import { AGENT, play, type ScriptedStep } from "../telemetry/script.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** The midnight at which the usual window starts. */
export const MIDNIGHT = Date.UTC(2026, 2, 10);
export const iso = (time: number) => new Date(time).toISOString();
export const windowOf = (day = 0) => ({ since: iso(MIDNIGHT + day * DAY), until: iso(MIDNIGHT + (day + 1) * DAY) });

export interface PlannedSession {
  id: string | null;
  /** When each turn starts, from MIDNIGHT. */
  at: number[];
  producer?: keyof typeof PRODUCERS;
  /** The agent of each turn; the last goes on. */
  agents?: string[];
  version?: string;
  /** Further labels of every span. */
  labels?: Record<string, string>;
  steps?: ScriptedStep[];
  /** `plain`: a root with no labels, as ADK's `invocation`. `missing`: the root's parent was never exported. */
  root?: "plain" | "missing";
}

export function recordsOf(session: PlannedSession) {
  const { id, at, producer = "genAiSpans", agents = [AGENT], version = "1", labels, steps, root } = session;
  const turns = at.map((_, turn) => ({
    user: `Question ${turn}, ${at[0]}`,
    steps: steps ?? [{ text: `Answer ${turn}` }],
  }));
  const records = play({ id, turns, offset: BigInt(at[0]) }, PRODUCERS[producer]);
  const traceIds = [...new Set(records.map(({ traceId }) => traceId))];
  return traceIds.flatMap((traceId, turn) => {
    const own = records.filter((record) => record.traceId === traceId);
    const [top] = own;
    const wrapper = { traceId, spanId: traceId.slice(0, 16), name: "invocation", time: top.time - 1n, attributes: {} };
    if (root) top.parentId = wrapper.spanId;
    if (root === "plain") own.unshift(wrapper);
    const shift = BigInt(MIDNIGHT + at[turn]) * 1_000_000n - own[0].time;
    return own.map((record) => {
      const attributes = { ...record.attributes, "service.version": version, ...labels };
      if (attributes["gen_ai.agent.name"] === AGENT) attributes["gen_ai.agent.name"] = agents[turn] ?? agents.at(-1);
      return { ...record, attributes, time: record.time + shift };
    });
  });
}

export function projectOf(sessions: PlannedSession[], maxLabelLength?: number) {
  const records = sessions.flatMap(recordsOf);
  const ended = (span) => ({ ...span, endTime: iso(Date.parse(span.startTime) + 1000) });
  const { traces } = cloudTracePage(records, maxLabelLength);
  return {
    traces: traces.map((trace) => ({ ...trace, spans: trace.spans.map(ended) })),
    entries: cloudLogEntries(records, maxLabelLength),
  };
}

/** Sessions of `turns` turns, a minute apart, that start evenly over the given days. */
export function traffic(count: number, { days = [0], turns = 2, ...rest } = {}): PlannedSession[] {
  return days.flatMap((day) =>
    Array.from({ length: count }, (_, index) => {
      const start = day * DAY + Math.floor(((index + 0.1) * 23 * HOUR) / count);
      return { id: `s${day}-${index}`, at: Array.from({ length: turns }, (_, turn) => start + turn * MINUTE), ...rest };
    }),
  );
}
