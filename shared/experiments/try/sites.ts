/** Where in a recorded case a replay starts. */

import { isUnreadable } from "../../core/conversation/text.js";
import { agentOf, isUnderReview, viewOf } from "../../core/conversation/view.js";
import type { Case, Tool } from "../../core/model/case.js";
import type { Message, ToolCallPart } from "../../core/model/message.js";
import type { Loss } from "../../core/model/result.js";
import { hashOf } from "../../core/util/hash.js";
import type { EvaluatedCase } from "../../engine/files/result-files.js";
import { CHECKS } from "../../evaluate/checks/run-checks.js";
import { isIncomplete } from "../../evaluate/metrics/scores.js";
import { passesArguments } from "../../ingest/telemetry/coverage.js";

/** What an edit can change. */
export interface Definition {
  instructions: string;
  tools: Tool[];
}

export interface Site {
  case: Case;
  /** The first message that the model writes anew. */
  from: number;
  author: string;
  definition: Definition;
  /** Absent in a case that passed. */
  loss?: Loss;
  /** The check that found the loss, if one did. */
  check?: string;
}

/** It completes "N cases were left out, because". */
export type Obstacle = string;

export function mistakeSite({ case: subject, result }: EvaluatedCase, clusterId: string): Site | Obstacle {
  if (subject.deleted) return "they have been deleted";
  const own = result.losses.filter((loss) => loss.clusterId === clusterId && loss.step);
  const first = Math.min(...own.map(({ step }) => step?.message ?? 0));
  const there = own.filter(({ step }) => step?.message === first);
  const loss = there.find(checkOf) ?? there[0];
  if (!loss) return "the mistake has no step";
  const check = checkOf(loss);
  if (check === "crash") return "the agent's program failed, which no instruction mends";
  const call = viewOf(subject).exchanges.find(({ result }) => result?.at === first);
  const at = call?.at ?? subject.messages.findIndex((message, index) => index >= first && isUnderReview(message));
  const site = siteAt(subject, at);
  return typeof site === "string" ? site : { ...site, loss, check };
}

function checkOf({ basis, verdictId }: Loss): string | undefined {
  return basis === "checks" ? CHECKS.find(({ id }) => id === verdictId.replace(/-\d+$/, ""))?.id : undefined;
}

/** A step of the author's in a case that passed: one that calls the tool if there is one, or else one that acts. */
export function passingSite(
  { case: subject, result }: EvaluatedCase,
  author: string,
  tool: string | null,
): Site | undefined {
  if (subject.deleted || result.diagnosis || Object.values(result.scores).some(isIncomplete)) return undefined;
  const flawed = new Set(result.losses.map(({ step }) => step?.turn));
  const weightOf = (message: Message): number =>
    Math.max(0, ...callsIn([message]).map(({ name }) => (name === tool ? 2 : 1)));
  const [best] = [...subject.messages.entries()]
    .filter(([at, each]) => at > 0 && isUnderReview(each) && each.author === author && !flawed.has(each.turn))
    .map(([at, message]) => ({ at, weight: weightOf(message), lot: hashOf(subject.id, String(at)) }))
    .sort((a, b) => b.weight - a.weight || (a.lot < b.lot ? -1 : 1));
  const site = best && siteAt(subject, best.at);
  return typeof site === "string" ? undefined : site;
}

function siteAt(subject: Case, at: number): Site | Obstacle {
  const { messages, gaps, suppliedTools = [] } = subject;
  const step = messages[at];
  if (!step) return "no step of the agent's holds the mistake";
  if (step.internal) return "the mistake is inside an agent that another called as a tool";
  const { author } = step;
  // A model cannot be asked to go on from its own words.
  const from = messages.findLastIndex((each, index) => index < at && each.role !== "assistant") + 1;
  const history = historyOf({ case: subject, from });
  if (history.length === 0) return "nothing comes before the mistake";
  const parts = history.flatMap((message) => message.parts);
  if (parts.some(isUnreadable)) return "they hold media, which a replay does not send";
  const answered = new Set(parts.flatMap((part) => (part.type === "tool_call_response" ? part.id : [])));
  if (callsIn(history).some(({ id }) => !answered.has(id))) return "an earlier call has no recorded result";
  if (gaps.some(({ kind, turn }) => kind === "not_understood" && turn <= step.turn))
    return "lossmap may have misread them";

  const { instructions = null, tools: recorded = null } = agentOf(subject, author) ?? {};
  if (instructions === null) return "the agent's instructions are not on record";
  const tools = recorded ?? suppliedTools;
  const lacksSchema = (call: ToolCallPart): boolean => {
    const tool = tools.find(({ name }) => name === call.name);
    return tool ? !tool.parameters && passesArguments(call) : !recorded;
  };
  if (callsIn(messages.filter((message) => message.author === author)).some(lacksSchema))
    return "the tools' schemas are not on record (at a terminal, give the run --tools FILE)";
  return { case: subject, from, author, definition: { instructions, tools } };
}

/** What the agent had seen. */
export function historyOf({ case: { messages }, from }: Pick<Site, "case" | "from">): Message[] {
  return messages.slice(0, from).filter(({ internal }) => !internal);
}

/** What the agent really did from there until the user spoke again. */
export function recordOf({ case: { messages }, from, author }: Site): Message[] {
  const next = messages.findIndex(({ role }, at) => at > from && role === "user");
  return messages.slice(from, next < 0 ? undefined : next).filter((message) => message.author === author);
}

export function callsIn(messages: Pick<Message, "parts">[]): ToolCallPart[] {
  return messages.flatMap(({ parts }) => parts.filter((part) => part.type === "tool_call"));
}
