/** A log may give a conversation many lines: one for each model call, or the whole of it after each turn. */
import { z } from "zod";
import { textOf } from "../../../core/conversation/text.js";
import type { Case } from "../../../core/model/case.js";
import type { Message, Part } from "../../../core/model/message.js";
import { compareText, groupBy } from "../../../core/util/collections.js";
import { hashOf } from "../../../core/util/hash.js";
import { toJson } from "../../../core/util/json.js";
import type { Format } from "../signal.js";
import { LINKED_BY_HISTORY } from "../traces/link.js";
import { FAILED_CALL, Transcript } from "../transcript.js";
import { firstOf } from "../values.js";
import { allTools } from "./conversation.js";
import { joinSteps, stepSchema } from "./steps.js";

/** What a line holds: a request with its response, messages, or one step. Only a loose call names no conversation. */
export const loggedSchema = z.union([z.enum(["call", "loose_call", "messages"]), stepSchema]);

export interface Line {
  session: Case;
  format: Format;
  logged?: z.infer<typeof loggedSchema>;
}

interface Read extends Line {
  order: number;
  owner: string;
  /** One for each message, and one for each prefix of them. */
  keys: string[];
  prefixes: string[];
  /** The lines whose messages this one repeats, longest first. */
  earlier: Read[];
}

/** Equal for lines that may be of one conversation. Loose calls must be of one user and agent, and open alike. */
export function groupOf({ session, logged }: Line): string {
  if (logged !== "loose_call") return (logged && session.conversationId) || session.id;
  const { agent, agentVersion, attributes, messages } = session;
  const user = firstOf(attributes, "user.id", "user_id", "userId", "user");
  const opening = messages.slice(0, messages.findIndex(({ role }) => role === "assistant") + 1 || undefined);
  return `history:${hashOf(toJson([agent, agentVersion, user ?? null, opening.map(keyOf)]))}`;
}

/** The lines, with those of each conversation made one. */
export function joinLines(lines: Line[]): Line[] {
  const logged = lines.filter((line) => typeof line.logged === "string");
  const steps = lines.flatMap(({ logged, ...line }) => (typeof logged === "object" ? [{ ...line, logged }] : []));
  const stepped = [...groupBy(steps, ({ session }) => session.conversationId).values()].flatMap((own) => {
    const session = joinSteps(own);
    const agents = agentsOf(own.map((line) => line.session));
    return session && own[0] ? [{ session: { ...session, agents }, format: own[0].format }] : [];
  });
  const joined = [...groupBy(logged, groupOf).values()].flatMap((own) => {
    if (own.length === 1) return own;
    const reads = own.map(readOf);
    return own[0]?.logged === "loose_call" ? joinLoose(reads) : stretchesOf(lastLinesOf(reads)).map(joinStretch);
  });
  return lines.filter((line) => !line.logged).concat(joined, stepped);
}

/** A later request repeats a message without its reasoning, and may shorten a tool's result. */
function keyOf(message: Message): string {
  const calls = message.parts.flatMap((part) => (part.type === "tool_call" ? [[part.name, part.arguments]] : []));
  return hashOf(message.role, textOf(message).trim(), toJson(calls));
}

function readOf(line: Line, order: number): Read {
  const { agent, agentVersion, messages } = line.session;
  const keys = messages.map(keyOf);
  const prefixes: string[] = [];
  for (const key of keys) prefixes.push(hashOf(prefixes.at(-1) ?? "", key));
  return { ...line, order, owner: toJson([agent, agentVersion]), keys, prefixes, earlier: [] };
}

const hasCrashed = ({ session }: Read): boolean => session.gaps.some(({ kind }) => kind === "model_error");

const inTime = (a: Read, b: Read): number => compareText(a.session.startTime ?? "", b.session.startTime ?? "");

/** A call goes on from the latest whose end is its history, and none is continued twice: users may say the same. */
function joinLoose(reads: Read[]): Line[] {
  const chains: Read[][] = [];
  const ends = new Map<string | undefined, Read[][]>();
  for (const read of reads.sort((a, b) => inTime(a, b) || a.keys.length - b.keys.length || a.order - b.order)) {
    const { prefixes, session } = read;
    const request = session.messages.findLastIndex(({ role }) => role !== "assistant");
    const answered = session.messages.findLastIndex(({ role }, at) => role === "assistant" && at < request);
    // A call that failed ends with its request, which the retry repeats.
    const chain = ends.get(prefixes[request])?.pop() ?? ends.get(prefixes[answered])?.pop() ?? [];
    if (chain.push(read) === 1) chains.push(chain);
    const waiting = ends.get(prefixes.at(-1)) ?? [];
    waiting.push(chain);
    ends.set(prefixes.at(-1), waiting);
  }
  return chains.map((chain) => {
    const [first, last] = [chain[0], chain.at(-1)] as [Read, Read];
    const { session, format } = joinStretch([{ ...last, earlier: chain.slice(0, -1).reverse() }]);
    if (first === last) return { session, format };
    const { id, conversationId } = first.session;
    const attributes = { ...session.attributes, ...LINKED_BY_HISTORY };
    return { session: { ...session, id, conversationId, attributes }, format };
  });
}

/** The lines that no other goes on from. */
function lastLinesOf(reads: Read[]): Read[] {
  const last: Read[] = [];
  const holders = new Map<string, Read>();
  for (const read of reads.toSorted((a, b) => b.keys.length - a.keys.length || b.order - a.order)) {
    const { owner, prefixes, logged, session } = read;
    const whole = prefixes.at(-1) ?? "";
    const request = prefixes[session.messages.findLastIndex(({ role }) => role !== "assistant")];
    const longer = (key: string): Read | undefined => {
      const holder = holders.get(key);
      return holder && holder.keys.length > prefixes.length ? holder : undefined;
    };
    // A call may have been logged twice, retried, or followed by one of another agent or version.
    const holder =
      logged === "call"
        ? (holders.get(owner + whole) ?? longer(owner + request) ?? longer(whole))
        : longer(owner + whole);
    if (holder) holder.earlier.push(read);
    else last.push(read);
    if (holder && holder.owner === owner) continue;
    for (const prefix of prefixes) {
      for (const key of logged === "call" ? [owner + prefix, prefix] : [owner + prefix]) {
        if (!holders.has(key)) holders.set(key, holder ?? read);
      }
    }
  }
  return last;
}

/**
 * Calls that were sent only the latest turns, or none, follow each other in time. One that opens as the conversation
 * did and then differs is another attempt at it.
 */
function stretchesOf(last: Read[]): Read[][] {
  const stretches: Read[][] = [];
  const open = new Map<string, Read[]>();
  for (const read of last.sort((a, b) => inTime(a, b) || a.order - b.order)) {
    const stretch = read.logged === "call" ? open.get(read.owner) : undefined;
    if (stretch && stretch[0]?.keys[0] !== read.keys[0]) stretch.push(read);
    else {
      stretches.push([read]);
      if (read.logged === "call") open.set(read.owner, stretches.at(-1) ?? []);
    }
  }
  return stretches;
}

/** How many of the first keys are the last of those before. */
function overlapOf(before: string[], keys: string[]): number {
  for (let size = Math.min(before.length, keys.length - 1); size > 0; size--) {
    if (keys.every((key, at) => at >= size || key === before[before.length - size + at])) return size;
  }
  return 0;
}

/** Each message as the first line that has it gave it, which knows its author and has its result whole. */
function messagesOf({ session, keys, earlier }: Read): Message[] {
  const messages = [...session.messages];
  for (const read of earlier) {
    read.session.messages.forEach((message, at) => {
      if (read.keys[at] === keys[at]) messages[at] = message;
    });
  }
  return messages;
}

/** Each line marked its repeated call ids by itself. */
function withGivenId(part: Part): Part {
  return "id" in part ? { ...part, id: part.id.replace(/~\d+$/, "") } : part;
}

function joinStretch(stretch: Read[]): Line {
  const lines = stretch.flatMap((read) => [...read.earlier.toReversed(), read]);
  const [first, last] = [lines[0], lines.at(-1)] as [Read, Read];
  if (lines.length === 1) return { session: first.session, format: first.format };

  const keys: string[] = [];
  const messages: Message[] = [];
  const crashes: number[] = [];
  for (const read of stretch) {
    const known = overlapOf(keys, read.keys);
    for (const key of read.keys.slice(known)) keys.push(key);
    for (const message of messagesOf(read).slice(known)) messages.push(message);
    if (hasCrashed(read)) crashes.push(messages.length - 1);
  }
  const transcript = new Transcript();
  transcript.addAll(
    messages.map(({ role, parts, turn: _, ...origin }) => ({ draft: { role, parts: parts.map(withGivenId) }, origin })),
  );
  for (const at of crashes) transcript.addGap("model_error", FAILED_CALL, transcript.messages[at]?.turn);

  const sessions = lines.map(({ session }) => session);
  const session: Case = {
    ...last.session,
    id: last.session.conversationId ?? last.session.id,
    agent: first.session.agent,
    startTime: sessions.flatMap(({ startTime }) => startTime ?? []).sort()[0] ?? null,
    attributes: Object.fromEntries(sessions.flatMap(({ attributes }) => Object.entries(attributes))),
    agents: agentsOf(sessions),
    messages: transcript.messages,
    gaps: transcript.gaps,
  };
  return { session, format: last.format };
}

function agentsOf(sessions: Case[]): Case["agents"] {
  const agents = new Map<string, Case["agents"][string]>();
  for (const [name, agent] of sessions.flatMap((session) => Object.entries(session.agents))) {
    const known = agents.get(name);
    agents.set(name, {
      description: agent.description ?? known?.description ?? null,
      instructions: agent.instructions ?? known?.instructions ?? null,
      tools: allTools(known?.tools, agent.tools),
    });
  }
  return Object.fromEntries(agents);
}
