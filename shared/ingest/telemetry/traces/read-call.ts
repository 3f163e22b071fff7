import type { Tool } from "../../../core/model/case.js";
import { callsOf, type Draft, instructionsOf, resultsOf } from "../content/draft.js";
import { joinChunks } from "../content/join-chunks.js";
import { undoRelay } from "../content/relays.js";
import type { CallContent } from "../dialects/dialect.js";
import type { Instant } from "../time.js";
import { bestOf, firstOf, nameOf } from "../values.js";
import { errorOf, type Node } from "./span-tree.js";
import type { Step } from "./trace.js";

const MODEL_NAMES = ["gen_ai.request.model", "llm.model_name", "ai.model.id", "gen_ai.response.model"];

/** A model call, with its whole input. */
export interface Call extends Pick<Step, "lane" | "output" | "reply" | "responseId" | "model" | "failed" | "damage"> {
  /** The innermost of its spans. */
  node: Node;
  start: Instant;
  /** Without system messages. */
  input: Draft[] | null;
  instructions: string | null;
  tools: Tool[] | null;
}

/** Some copies of a call leave out media, and only some tell reasoning from the answer. */
function richnessOf(drafts: Draft[]): number {
  let richness = 0;
  for (const part of drafts.flatMap((draft) => draft.parts)) {
    if (part.type === "text") richness += part.content.length;
    else if (part.type === "reasoning") richness += part.content.length + 1;
    else if (part.type !== "opaque") richness += 2 ** 30;
  }
  return richness;
}

/** Results in the user's name, or beside the user's words, become a message of their own. */
function separateResults(draft: Draft): Draft[] {
  const results = draft.role === "tool" ? [] : resultsOf(draft);
  if (results.length === 0) return [draft];
  const rest: Draft = { ...draft, parts: draft.parts.filter((part) => part.type !== "tool_call_response") };
  return draft.role === "user" ? [{ role: "tool", parts: results }, rest] : [rest, { role: "tool", parts: results }];
}

function damageOf(nodes: Node[], contents: CallContent[], isWhole: boolean): Step["damage"] {
  if (nodes.some(({ span }) => span.brokenReference) && !isWhole) return "broken_reference";
  const hasDropped = nodes.some(({ span }) => span.droppedAttributes > 0);
  const isCut = contents.some((content) => content.isCut);
  if (hasDropped && (isCut || !isWhole)) return "dropped_attributes";
  return isCut && !isWhole ? "cut" : null;
}

/** Reads one call from all the spans that record it, innermost first, taking each field from the best of them. */
export function readCall(nodes: [Node, ...Node[]], start: Instant): Call {
  const contents = nodes.flatMap((node) => node.dialects.map((dialect) => dialect.readCall(node.span)));
  const whole = contents.filter((content) => !content.isCut).concat(contents.filter((content) => content.isCut));
  const input = bestOf(
    whole.flatMap((content) => (content.input ? [content.input] : [])),
    richnessOf,
  );
  const output = bestOf(
    whole.flatMap((content) => joinChunks(content.output ?? []) ?? []),
    (draft) => richnessOf([draft]),
  );
  const lists = whole.flatMap((content) => (content.tools ? [content.tools] : []));
  const tools = bestOf(lists, (list) => list.length + list.filter((tool) => tool.parameters).length) ?? null;
  const told = whole.map((content) => instructionsOf([...(content.instructions ?? []), ...(content.input ?? [])]));
  // With content capture off, a system message is as empty as all the others.
  const hadNone =
    told.includes("") && input?.some(({ parts }) => parts.length > 0) && !contents.some(({ isCut }) => isCut);
  const instructions = told.find(Boolean) ?? (hadNone ? "" : null);

  // A span's error can also come from a tool beneath it, or after the answer was complete.
  const isComplete = callsOf(output).length > 0 || (output?.finishReason ?? "error") !== "error";
  const spanFailed = nodes.some((node) => errorOf(node) !== null);
  const saysFailed = output
    ? output.finishReason === "error" && output.parts.length === 0
    : contents.some((content) => content.failed);
  const failed = saysFailed || (spanFailed && !isComplete);
  const isWhole = Boolean(input && (output || failed) && (instructions || !contents.some((content) => content.isCut)));
  const [node] = nodes;
  return {
    node,
    start,
    lane: node.tool?.span.id ?? null,
    input:
      input
        ?.filter((draft) => draft.role !== "system")
        .map(undoRelay)
        .flatMap(separateResults) ?? null,
    output: failed || !output ? null : { ...output, role: "assistant" },
    responseId: nodes.map(({ span }) => nameOf(span.attributes["gen_ai.response.id"])).find(Boolean),
    model: nodes.map(({ span }) => nameOf(firstOf(span.attributes, ...MODEL_NAMES))).find(Boolean),
    instructions,
    tools,
    failed,
    damage: damageOf(nodes, contents, isWhole),
  };
}
