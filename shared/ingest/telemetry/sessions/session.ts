import { z } from "zod";
import { isUnderReview } from "../../../core/conversation/view.js";
import { type Case, caseSchema } from "../../../core/model/case.js";
import { ENDING_KEY } from "../../../core/model/simulation.js";
import { groupBy } from "../../../core/util/collections.js";
import { type Coverage, coverageSchema, hasSchemas, presentSignals } from "../coverage.js";
import type { Format } from "../signal.js";

/** What becomes one case at trace scope. */
const turnSchema = caseSchema
  .pick({
    id: true,
    traceIds: true,
    agent: true,
    agentVersion: true,
    startTime: true,
    attributes: true,
    gaps: true,
    costs: true,
    timelines: true,
  })
  // Its range in the session's messages; `end` is exclusive.
  .extend({ start: z.int(), end: z.int() });

export const sessionSchema = z.object({
  session: caseSchema,
  /** The start of its last trace, which places it in a time window. */
  endTime: z.string().nullable(),
  turns: z.array(turnSchema),
  /** One entry for each trace, or one for a whole conversation. */
  coverage: z.array(coverageSchema),
  /** The ids of the only turns that become cases at trace scope. */
  chosen: z.array(z.string()).optional(),
});

export type Turn = z.infer<typeof turnSchema>;
export type Session = z.infer<typeof sessionSchema>;

const PRODUCER_OF: Partial<Record<Format, Coverage["producer"]>> = {
  Chat: "chat",
  Table: "table",
  "Google dataset": "evaluation",
  "ADK results": "evaluation",
};

function coverageOf(conversation: Case, format: Format): Coverage {
  const agents = Object.values(conversation.agents);
  const tools = agents.flatMap((agent) => agent.tools ?? []);
  const hasTools = agents.some((agent) => agent.tools);
  const calls = conversation.messages.flatMap(({ parts }) => parts.filter((part) => part.type === "tool_call"));
  const present = presentSignals({
    "gen_ai.agent.name": conversation.agent,
    "gen_ai.agent.description": agents.some((agent) => agent.description),
    "gen_ai.agent.version": conversation.agentVersion,
    "gen_ai.conversation.id": true,
    "gen_ai.input.messages": conversation.messages.some((message) => message.role === "user"),
    "gen_ai.output.messages": true,
    "gen_ai.system_instructions": agents.some((agent) => agent.instructions !== null),
    "gen_ai.tool.definitions": hasTools,
    "gen_ai.tool.definitions.parameters": hasTools && hasSchemas(tools, calls),
  });
  const producer = ENDING_KEY in conversation.attributes ? "simulation" : (PRODUCER_OF[format] ?? "session-log");
  return { formats: [format], producer, instrumentation: [], present, loss: null };
}

/** The session of a whole conversation. A turn in which the agent says nothing has nothing to judge, unless it crashed. */
export function sessionOf(conversation: Case, format: Format = "Chat"): Session {
  const { id, traceIds, agent, agentVersion, startTime, attributes } = conversation;
  const gaps = groupBy(conversation.gaps, (gap) => gap.turn);
  const costs = conversation.costs && groupBy(conversation.costs, (cost) => cost.turn);
  const turns: Turn[] = [];
  let end = 0;
  for (const [turn, messages] of groupBy(conversation.messages, (message) => message.turn)) {
    const start = end;
    end += messages.length;
    if (!messages.some(isUnderReview) && !gaps.get(turn)?.some(({ kind }) => kind === "model_error")) continue;
    turns.push({
      id: `${id}#${turn}`,
      gaps: gaps.get(turn) ?? [],
      ...(costs && { costs: costs.get(turn) ?? [] }),
      start,
      end,
      traceIds,
      agent,
      agentVersion,
      startTime,
      attributes,
    });
  }
  return {
    session: conversation,
    endTime: startTime,
    turns: turns.length === 1 ? turns.map((turn) => ({ ...turn, id })) : turns,
    coverage: [coverageOf(conversation, format)],
  };
}
