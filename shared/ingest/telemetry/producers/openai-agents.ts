import type { Span } from "../traces/span.js";
import { type Node, pathTo } from "../traces/span-tree.js";
import { openInference } from "./libraries.js";
import { isNamed, type Producer, SUPPLY_TOOLS } from "./producer.js";

const SCOPE = /^openinference\.instrumentation\.openai_agents( |$)/;

const isOwn = (node: Node | undefined): boolean => SCOPE.test(node?.span.producer ?? "");

/** A guardrail may run an agent of its own, whose verdict is for the application. */
export function isInGuardrail(node: Node): boolean {
  return pathTo(node).some(
    ({ span: { attributes } }) =>
      attributes["openinference.span.kind"] === "GUARDRAIL" ||
      attributes["gen_ai.operation.name"] === "guardrail_check",
  );
}

function mendSpan(node: Node): Partial<Span> | undefined {
  const { span, kind, parent } = node;
  if ((kind === "model" || kind === "tool") && isInGuardrail(node)) return { kind: "summary" };
  // From Phoenix, only its agents' spans name it.
  if (!isOwn(node) && span.producer !== null) return undefined;
  // The hand-over is in the messages, under the name of its tool.
  if (kind === "tool" && !("tool.name" in span.attributes) && span.name.startsWith("handoff"))
    return { kind: "summary" };
  const isOutermost = isOwn(node)
    ? !isOwn(parent)
    : !("agent.name" in span.attributes || "gen_ai.agent.name" in span.attributes);
  const isWorkflow = kind === "agent" && isOutermost && !("graph.node.id" in span.attributes);
  return isWorkflow ? { agent: null } : undefined;
}

export const openAiAgents: Producer = {
  name: "OpenAI Agents with OpenInference",
  capture: `Leave trace_include_sensitive_data on in the RunConfig. ${openInference.capture}`,
  settings: {
    ...openInference.settings,
    "gen_ai.tool.definitions": `Over Chat Completions, it records only the tools that run. ${SUPPLY_TOOLS}`,
  },
  wrote: (marks) => isNamed(marks, SCOPE),
  mendSpan,
};
