import { type Agent, type Case, type Tool, UNNAMED_AGENT } from "../../../core/model/case.js";
import { FORMAT_VERSION } from "../../../core/model/format.js";
import type { Reference } from "../../../core/model/reference.js";
import { hashOf } from "../../../core/util/hash.js";
import { toJson } from "../../../core/util/json.js";
import type { Draft } from "../content/draft.js";
import { LIMITS, OVER_LIMIT } from "../limits.js";
import { type Item, problemItem } from "../record-format.js";
import { type Invocation, placeInvocations } from "../references/invocations.js";
import { isGiven } from "../references/marks.js";
import type { Format } from "../signal.js";
import { isLargerThan } from "../size.js";
import { isoOf, readInstant } from "../time.js";
import { agentKey, FAILED_CALL, Transcript } from "../transcript.js";
import type { Line } from "./join-lines.js";

export interface Entry {
  draft: Draft;
  /** The entry agent, if absent. */
  author?: string | undefined;
  context?: true;
  offeredTools?: string[];
  responseId?: string;
}

/** A whole conversation as one of the file formats gave it. */
export interface Conversation {
  format: Format;
  id: string | undefined;
  conversationId?: string | undefined;
  agent: string | undefined;
  agentVersion?: string | undefined;
  time: unknown;
  attributes: Case["attributes"];
  agents: Map<string, Agent>;
  entries: Entry[];
  references?: Reference[];
  imported?: Case["imported"];
  /** References that have yet to be given their turns. */
  expected?: Invocation[];
  /** It may be one of several lines of its conversation. */
  logged?: Line["logged"];
  /** The model call that was to answer it ended in an error. */
  failed?: boolean;
}

export const UNKNOWN_AGENT: Agent = { description: null, instructions: null, tools: null };

/** All the tools that an agent was ever offered, each as it was defined last. */
export function allTools(known: Tool[] | null | undefined, added: Tool[] | null): Tool[] | null {
  if (!known && !added) return null;
  return [...new Map([...(known ?? []), ...(added ?? [])].map((tool) => [tool.name, tool])).values()];
}

/** A file of many cases is one record, so its problems say which case they are of. */
export function inCase(index: number, items: Item[]): Item[] {
  return items.map((item) =>
    item.type === "problem"
      ? { ...item, problem: { ...item.problem, reason: `Case ${index + 1}: ${item.problem.reason}` } }
      : item,
  );
}

function problemWith({ entries, failed }: Conversation): Item | undefined {
  if (entries.length > LIMITS.sessionMessages) return { type: "problem", problem: OVER_LIMIT.sessionMessages };
  if (!failed && !entries.some(({ draft, context }) => draft.role === "assistant" && !context)) {
    return problemItem(
      "The conversation has no assistant message, so there is nothing to judge.",
      'Add the agent\'s replies, with the role "assistant".',
    );
  }
  const spoken = entries.filter(({ draft }) => draft.role !== "system");
  if (spoken.some(({ draft }) => draft.parts.some((part) => part.type !== "opaque"))) return undefined;
  return problemItem(
    "No message of the conversation holds text, media or a tool call that can be read.",
    'Put each message\'s text in "content" or "parts".',
  );
}

/** Makes the session's case. `record` is what it was read from, and gives the id where there is none. */
export function itemsOf(conversation: Conversation, record: unknown): Item[] {
  const problem = problemWith(conversation);
  if (problem) return [problem];

  const entryAgent = agentKey(conversation.agent ?? UNNAMED_AGENT);
  const agents = new Map([...conversation.agents].map(([name, agent]) => [agentKey(name), agent]));
  const placed = conversation.entries.map(({ draft, author, ...marks }) => ({
    draft,
    origin: { author: author ? agentKey(author) : entryAgent, traceId: null, spanId: null, ...marks },
  }));
  const transcript = new Transcript();
  transcript.addAll(placed);
  if (conversation.failed) transcript.addGap("model_error", FAILED_CALL);
  for (const { author } of [{ author: entryAgent }, ...transcript.messages]) {
    if (author !== "user" && !agents.has(author)) agents.set(author, UNKNOWN_AGENT);
  }

  const hasTime = conversation.time !== undefined && conversation.time !== "";
  const start = hasTime ? readInstant(conversation.time) : undefined;
  const references = [
    ...(conversation.references ?? []),
    ...placeInvocations(conversation.expected ?? [], transcript.messages).filter(isGiven),
  ];
  const session: Case = {
    formatVersion: FORMAT_VERSION,
    id: conversation.id ?? "",
    scope: "session",
    conversationId: conversation.conversationId ?? conversation.id ?? null,
    traceIds: [],
    agent: conversation.agent === undefined ? null : entryAgent,
    agentVersion: conversation.agentVersion ?? null,
    startTime: start ? isoOf(start) : null,
    attributes: conversation.attributes,
    agents: Object.fromEntries(agents),
    messages: transcript.messages,
    gaps: transcript.gaps,
    ...(references.length > 0 && { references }),
    ...(conversation.imported && { imported: conversation.imported }),
  };
  if (isLargerThan(session, LIMITS.sessionSize)) return [{ type: "problem", problem: OVER_LIMIT.sessionSize }];
  session.id = conversation.id ?? `chat-${hashOf(toJson(record)).slice(0, 12)}`;
  // A line with expectations or scores of its own is a test case, and stays one.
  const logged = references.length > 0 || conversation.imported ? undefined : conversation.logged;
  const item: Item = { type: "conversation", session, format: conversation.format, ...(logged && { logged }) };
  if (start || !hasTime) return [item];
  const problemWithTime = {
    reason:
      "The conversation's time is not a date, or its day and month could be either way round. It was read without a time.",
    remedy: "Write the time year first, as in 2026-05-04T09:00:00Z.",
    unread: 0,
  };
  return [item, { type: "problem", problem: problemWithTime }];
}
