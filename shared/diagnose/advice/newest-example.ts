import { agentOf, type Exchange, viewOf } from "../../core/conversation/view.js";
import type { Agent, Case, Tool } from "../../core/model/case.js";
import { sentencesOf } from "../../core/util/text.js";
import type { Example, Signature } from "../signature.js";
import { countCommonTerms, termsOf } from "../terms.js";

const LONGEST_SENTENCE = 600;

/** A cluster's newest loss, with the definition that the agent had when it happened. */
export interface ExampleInContext {
  signature: Signature;
  agent: Agent | undefined;
  tool: Tool | undefined;
  exchange: Exchange | undefined;
  /** The agent's words in which the loss was found, if it is in a reply. */
  sentence: string;
}

export function inContext(
  signature: Signature,
  { agent: name, step, quote }: Example,
  subject: Case,
): ExampleInContext {
  const { exchanges, replies } = viewOf(subject);
  const agent = agentOf(subject, name ?? "") ?? Object.values(subject.agents)[0];
  const exchange = exchanges.findLast(({ call, at }) => call.id === step?.toolCallId && at <= step.message);
  const reply = replies.find(({ at }) => at === step?.message)?.text ?? "";
  return {
    signature,
    agent,
    exchange,
    tool: exchange?.tool ?? agent?.tools?.find((tool) => tool.name === signature.tool),
    sentence: sentencesOf(reply).find((sentence) => quote !== null && sentence.includes(quote)) ?? "",
  };
}

export function instructionsIn({ agent }: ExampleInContext): string[] {
  return sentencesOf(agent?.instructions ?? "").filter(({ length }) => length <= LONGEST_SENTENCE);
}

/** The instruction that has most words in common with the text, if at least `least` and more than any other has. */
export function instructionNearest(context: ExampleInContext, text: string, least: number): string | undefined {
  const terms = termsOf(text);
  const [best, second] = instructionsIn(context)
    .map((sentence) => ({ sentence, shared: countCommonTerms(termsOf(sentence), terms) }))
    .sort((a, b) => b.shared - a.shared);
  return best && best.shared >= least && best.shared > (second?.shared ?? 0) ? best.sentence : undefined;
}
