import { SESSION_TERMS, SESSIONS, TRACES, waitingTerms } from "../../shared/core/catalog/sessions.js";
import type { Catalog } from "../../shared/core/ports.js";
import { hashOf } from "../../shared/core/util/hash.js";
import { noteAgents } from "../../shared/live/store/note-agents.js";
import { termOf } from "../../shared/live/store/search/terms.js";

const TURNS = 3;
const MONTH = 30 * 86_400_000;
const AT_ONCE = 1000;
/** About 1,000 of them differ, as many as a real conversation has words, phrases and starts of words. */
const WORDS_A_SESSION = 1400;
const VOCABULARY = Array.from({ length: 200_000 }, (_, rank) => termOf("words", `w${rank}`));

/** An OTLP/JSON request with one turn of a new conversation. */
export function requestOf(number: number): string {
  const said = (role: string): string =>
    JSON.stringify([{ role, parts: [{ type: "text", content: "Some words. ".repeat(40) }] }]);
  const attributes = Object.entries({
    "gen_ai.operation.name": "chat",
    "gen_ai.agent.name": "desk",
    "gen_ai.conversation.id": `live-${number}`,
    "gen_ai.input.messages": said("user"),
    "gen_ai.output.messages": said("assistant"),
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const id = hashOf(String(number));
  const span = {
    traceId: id.slice(0, 32),
    spanId: id.slice(48),
    name: "chat",
    startTimeUnixNano: `${Date.now()}000000`,
    attributes,
  };
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
}

/** Words by Zipf's law, so that w1 is in every session and w150000 in a few, with a user, an attribute and a verdict. */
function termsOf(number: number, version: string): string {
  const rankOf = (word: number): number =>
    VOCABULARY.length ** (((number * WORDS_A_SESSION + word) ** 1.5 * Math.SQRT2) % 1);
  const words = Array.from({ length: WORDS_A_SESSION }, (_, word) => VOCABULARY[Math.floor(rankOf(word))]);
  const labels = [
    termOf("agent", "desk"),
    termOf("version", version),
    termOf("user", `u${number % 20_000}`),
    termOf("attribute", "plan", number % 4 === 0 ? "pro" : "free"),
    termOf("outcome", number % 3 === 0 ? "failed" : "passed", "safety"),
    termOf("cluster", `c${number % 30}`),
  ];
  return [...new Set([...labels, ...words])].join(" ");
}

/** Copies the rows of a received session, for one agent with 20 versions over a month. No list reads content. */
export async function fill(catalog: Catalog, count: number): Promise<void> {
  const [session] = (await catalog.list(SESSIONS, { order: "time" }, { limit: 1 })).rows;
  const [trace] = await catalog.get(TRACES, session?.traceIds ?? []);
  if (!session || !trace?.grouping) throw new Error("No session was received.");
  const { grouping } = trace;
  for (let first = 0; first < count; first += AT_ONCE) {
    const labels = Array.from({ length: Math.min(AT_ONCE, count - first) }, (_, offset) => ({
      id: hashOf("copy", String(first + offset)).slice(0, 24),
      caseId: `copy-${first + offset}`,
      agentVersion: `v${offset % 20}`,
      time: new Date(Date.now() - MONTH * (1 - (first + offset) / count)).toISOString(),
    }));
    const traces = labels.flatMap(({ id: sessionId, agentVersion, time }) =>
      Array.from({ length: TURNS }, (_, turn) => {
        const id = hashOf(sessionId, String(turn)).slice(0, 32);
        return { ...trace, id, caseId: id, sessionId, agentVersion, time, grouping: { ...grouping, key: sessionId } };
      }),
    );
    await catalog.put(
      SESSIONS,
      labels.map((own) => ({ ...session, ...own })),
    );
    await catalog.put(
      SESSION_TERMS,
      labels.map((own, offset) => ({
        ...waitingTerms({ ...session, ...own }, "", Date.now()),
        state: "whole" as const,
        terms: termsOf(first + offset, own.agentVersion),
      })),
    );
    await catalog.put(TRACES, traces);
    await noteAgents(catalog, traces);
  }
}
