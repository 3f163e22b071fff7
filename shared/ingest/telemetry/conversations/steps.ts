/** Some logs give each step of a conversation a line. The lines may lie in any order and in several files, and may repeat. */
import { z } from "zod";
import { type Agent, type Case, type Gap, UNNAMED_AGENT } from "../../../core/model/case.js";
import { FORMAT_VERSION } from "../../../core/model/format.js";
import type { Message } from "../../../core/model/message.js";
import { compareText, groupBy, sumBy } from "../../../core/util/collections.js";
import type { Draft } from "../content/draft.js";
import type { Item } from "../record-format.js";
import type { Format } from "../signal.js";
import { isoOf, readInstant } from "../time.js";
import { agentKey, Transcript } from "../transcript.js";
import { UNKNOWN_AGENT } from "./conversation.js";

export const stepSchema = z.object({
  /** The same for a line that was written twice. */
  id: z.string(),
  /** Empty where the log has no times. */
  time: z.string(),
  /** The run of a sub-agent that the step belongs to. */
  run: z.string().optional(),
  /** Of the steps that share this, only the last counts: the others are its chunks or drafts. */
  slot: z.string().optional(),
  /** It stands in place of the answer just before it, if there is one. */
  restates: z.boolean().optional(),
  /** How many calls it says that the model made, each of which has a line of its own. */
  announced: z.int().optional(),
});
type Place = z.infer<typeof stepSchema>;

export interface Step extends Omit<Place, "time"> {
  format: Format;
  conversationId: string;
  time: unknown;
  author: string | undefined;
  agentVersion?: string | undefined;
  attributes: Case["attributes"];
  drafts: Draft[];
  responseId?: string | undefined;
  /** What the line says of its author. */
  agent?: Agent;
  gaps?: Omit<Gap, "turn">[];
}

const UNLOGGED_CALL = "The model made a call that has no line in the log.";
const UNORDERED = "The log's times are in whole seconds, and its lines are not in order of time.";

/** A step travels as a small case, which is masked like any other, until it meets the rest of its conversation. */
export function stepItem(step: Step): Item {
  const { id, run, slot, restates, announced, conversationId, responseId } = step;
  const time = readInstant(step.time);
  const author = agentKey(step.author ?? UNNAMED_AGENT);
  const origin = { turn: 0, traceId: null, spanId: null, ...(responseId && { responseId }) };
  const session: Case = {
    formatVersion: FORMAT_VERSION,
    id: conversationId,
    scope: "session",
    conversationId,
    traceIds: [],
    agent: step.author === undefined ? null : author,
    agentVersion: step.agentVersion ?? null,
    startTime: time ? isoOf(time) : null,
    attributes: step.attributes,
    agents: { [author]: step.agent ?? UNKNOWN_AGENT },
    messages: step.drafts.flatMap(({ role, parts }) =>
      role === "system" || parts.length === 0 ? [] : [{ role, parts, author, ...origin }],
    ),
    gaps: (step.gaps ?? []).map((gap) => ({ ...gap, turn: 0 })),
  };
  return {
    type: "conversation",
    session,
    format: step.format,
    logged: { id, time: time ?? "", run, slot, restates, announced },
  };
}

export interface StepLine {
  session: Case;
  logged: Place;
}

/** In order of time, with the steps of each sub-agent's run together where it began. */
function inOrder(once: StepLine[]): StepLine[] {
  const isTimed = once.every(({ logged }) => logged.time);
  const sorted = isTimed ? once.toSorted((a, b) => compareText(a.logged.time, b.logged.time)) : once;
  const lastOf = new Map(sorted.map((line) => [line.logged.slot, line]));
  const kept = sorted.filter((line) => line.logged.slot === undefined || lastOf.get(line.logged.slot) === line);
  return [...groupBy(kept, (line) => line.logged.run ?? line).values()].flat();
}

/** Whether only a guess orders them: some share a time that is given in whole seconds, and the lines are not in order. */
function isUnordered(lines: StepLine[]): boolean {
  const times = lines.flatMap(({ logged, session }) => (session.messages.length > 0 ? logged.time : []));
  const isCoarse = times.every((time) => time.endsWith("000000000")) && new Set(times).size < times.length;
  return isCoarse && times.some((time, at) => time < (times[at - 1] ?? ""));
}

const isAnswer = (message: Message | undefined): boolean =>
  message?.role === "assistant" && message.parts.every(({ type }) => type !== "tool_call");

/** The case of a conversation's steps, without its agents. Undefined if they hold no message and no gap. */
export function joinSteps(lines: StepLine[]): Case | undefined {
  const once = [...new Map(lines.map((line) => [line.logged.id, line])).values()];
  const steps = inOrder(once);
  // With no log of the agent that called it, a sub-agent's run is the conversation.
  const hasMain = steps.some(({ logged, session }) => logged.run === undefined && session.messages.length > 0);
  const messages: Message[] = [];
  const gaps: { gap: Gap; after: number }[] = [];
  const announced: { calls: number; after: number }[] = [];
  for (const { logged, session } of steps) {
    const isInternal = hasMain && logged.run !== undefined;
    for (const message of session.messages) {
      const last = messages.at(-1);
      const isSameAuthor = last?.author === message.author && last.role === message.role;
      // A sub-agent's prompt is no person's, and stands in the call that started it.
      if (isInternal && message.role === "user") continue;
      if (logged.restates && isSameAuthor && isAnswer(last)) last.parts = [...message.parts];
      else if (isSameAuthor && message.responseId && last.responseId === message.responseId) {
        for (const part of message.parts) last.parts.push(part);
      } else messages.push({ ...message, parts: [...message.parts], ...(isInternal && { internal: true }) });
    }
    for (const gap of session.gaps) gaps.push({ gap, after: messages.length - 1 });
    if (logged.announced) announced.push({ calls: logged.announced, after: messages.length - 1 });
  }
  const first = steps.find(({ session }) => session.messages.length + session.gaps.length > 0)?.session;
  if (!first) return undefined;

  const transcript = new Transcript();
  // A failure ends its turn, even if the agent said nothing in it.
  const failures = new Set(gaps.flatMap(({ gap, after }) => (gap.kind === "model_error" ? after : [])));
  transcript.addAll(
    messages.map(({ role, parts, turn: _, ...origin }, at) => ({
      draft: { role, parts },
      origin,
      endsTurn: failures.has(at),
    })),
  );
  for (const { gap, after } of gaps) {
    const isRetried = gap.kind === "model_error" && (messages[after + 1]?.role ?? "user") !== "user";
    if (!isRetried) transcript.addGap(gap.kind, gap.detail, transcript.messages[after]?.turn ?? 0);
  }
  if (!isAnswer(messages.at(-1)) && !failures.has(messages.length - 1)) {
    transcript.addGap("missing_content", "The log ends before the agent's reply.");
  }
  // A gap counts only against the cases that judge its turn.
  const turns = groupBy(transcript.messages, ({ turn }) => turn);
  const announcedIn = groupBy(announced, ({ after }) => transcript.messages[after]?.turn ?? 0);
  for (const [turn, own] of announcedIn) {
    const logged = turns.get(turn)?.flatMap(({ parts }) => parts.filter(({ type }) => type === "tool_call")) ?? [];
    if (sumBy(own, ({ calls }) => calls) > logged.length) transcript.addGap("missing_content", UNLOGGED_CALL, turn);
  }
  if (isUnordered(once)) for (const turn of turns.keys()) transcript.addGap("not_understood", UNORDERED, turn);
  const sessions = steps.map(({ session }) => session);
  return {
    ...first,
    agentVersion: sessions.findLast(({ agentVersion }) => agentVersion)?.agentVersion ?? null,
    attributes: Object.fromEntries(sessions.toReversed().flatMap(({ attributes }) => Object.entries(attributes))),
    messages: transcript.messages,
    gaps: transcript.gaps,
  };
}
