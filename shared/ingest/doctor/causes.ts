import { requiredSignalSchema } from "../../core/model/coverage.js";
import { PRODUCERS, type ProducerId } from "../telemetry/producers/index.js";
import { DAMAGE, NO_MODEL_CALL, NOT_UNDERSTOOD } from "../telemetry/traces/trace-problems.js";
import type { Cause } from "./census.js";

interface Consequence {
  title: string;
  effect: string;
  /** The metrics that it limits, by name. */
  limits: RegExp | null;
  /** Where it is the same for every producer. */
  fix?: string;
}

const EVERY_METRIC = /./;
const TOOL_METRICS = /tool_use|task_success|trajectory_quality/;
const RULE_METRICS = /tool_use|task_success|final_response_quality|hallucination|instruction_following/;
const PARTLY_LOST =
  "A trace with nothing left is rejected. In the others, nothing after the loss is held to be invented.";

export const CAUSES: Record<Cause, Consequence> = {
  no_content: { title: "No messages", effect: "These traces are rejected.", limits: EVERY_METRIC },
  no_model_call: {
    title: "No model call",
    effect: "These traces are rejected.",
    limits: EVERY_METRIC,
    fix: NO_MODEL_CALL.remedy,
  },
  not_understood: {
    title: "Content that lossmap cannot read",
    effect: "A trace with nothing else is rejected. The others make cases that are not scored.",
    limits: EVERY_METRIC,
    fix: NOT_UNDERSTOOD,
  },
  broken_reference: {
    title: "Uploads that cannot be read",
    effect: PARTLY_LOST,
    limits: EVERY_METRIC,
    fix: DAMAGE.broken_reference.remedy,
  },
  cut: { title: "Content cut short", effect: PARTLY_LOST, limits: EVERY_METRIC, fix: DAMAGE.cut.remedy },
  dropped_attributes: {
    title: "Attributes dropped by the SDK",
    effect: PARTLY_LOST,
    limits: EVERY_METRIC,
    fix: DAMAGE.dropped_attributes.remedy,
  },
  "gen_ai.input.messages": {
    title: "Input messages missing",
    effect: "What the agent was told is not all known, so nothing after that is held to be invented.",
    limits: EVERY_METRIC,
  },
  "gen_ai.output.messages": {
    title: "Output messages missing",
    effect: "An answer is judged only if a later call's history repeats it.",
    limits: EVERY_METRIC,
  },
  "gen_ai.conversation.id": {
    title: "No conversation id",
    effect: "Turns are joined on a guess from their histories, or judged one by one.",
    limits: /^multi_turn/,
  },
  "gen_ai.system_instructions": {
    title: "No instructions",
    effect:
      "The agent cannot be held to its own rules, and the checks call nothing invented, since its prompt may be the source. An empty system message says that it has none.",
    limits: RULE_METRICS,
  },
  "gen_ai.tool.definitions": {
    title: "No tool definitions",
    effect:
      "A call to a tool that the agent lacks goes unnoticed, as does a call that it left out. Arguments are checked only against definitions that the run is given. An agent that has no tools lacks nothing.",
    limits: TOOL_METRICS,
  },
  "gen_ai.tool.definitions.parameters": {
    title: "Tools without parameter schemas",
    effect: "Missing, unknown and mistyped parameters go unnoticed.",
    limits: TOOL_METRICS,
  },
  failed_call: {
    title: "Only failed model calls",
    effect: "These turns have no answer to judge, and are not counted against the agent.",
    limits: null,
    fix: "No setting changes this. Look at the model's errors and quota.",
  },
  "gen_ai.agent.name": {
    title: "No agent name",
    effect: "No filter by agent can select these cases, and a loss cannot name the agent at fault.",
    limits: null,
  },
  "gen_ai.agent.version": {
    title: "No agent version",
    effect: "No filter by version can select these cases, so versions cannot be told apart.",
    limits: null,
  },
  "gen_ai.agent.description": {
    title: "No agent description",
    effect: "The judge knows what the agent is for only from its instructions.",
    limits: null,
  },
};

/** Null if the producer has no way to record it. */
export function fixFor(cause: Cause, producer: ProducerId): string | null {
  const { capture, settings } = PRODUCERS[producer];
  const signal = requiredSignalSchema.safeParse(cause).data;
  const own = signal && settings[signal];
  return own === undefined ? (CAUSES[cause].fix ?? capture) : own;
}
