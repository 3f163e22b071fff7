/** The change that follows from a check's finding or a broken rule, with no judge. */

import type { Suggestion } from "../../core/model/cluster.js";
import { isRecord, toJson } from "../../core/util/json.js";
import { oneLine } from "../../core/util/text.js";
import { code, codeList, parameterName } from "../../evaluate/checks/naming.js";
import { violationsOf } from "../../evaluate/checks/parameter-schema.js";
import { schemaNamed } from "../../evaluate/checks/tool-schema/schema-at.js";
import { breaksRule } from "../signature.js";
import { type ExampleInContext, instructionNearest, instructionsIn } from "./newest-example.js";

const IN_CODE: Suggestion = { target: "tool_code", current: null, proposed: null, basis: "checks" };

/** By check. Each keeps the present text and adds to it, unless that text is itself the fault. */
const SUGGESTIONS: Record<string, (context: ExampleInContext, tool: string) => Suggestion | undefined> = {
  declared_tool: (context, tool) => ({
    ...extend(
      "instructions",
      undefined,
      `You have no tool ${tool}. When it would be needed, tell the user that you cannot do that.`,
    ),
    current: instructionsIn(context).find((sentence) => namesTool(sentence, context.signature.tool ?? "")) ?? null,
  }),
  argument_syntax: (context, tool) =>
    extend("example", undefined, `Call ${tool} with one JSON object, in this form: ${toJson(skeletonOf(context))}`),
  call_in_reply: () =>
    extend("instructions", undefined, "To use a tool, call it. Never write a call, or its JSON, into a reply."),
  parameter_schema: forViolation,
  sourced_arguments: (context) =>
    onParameter(context, "Use only a value that the user gave or a tool returned. If you have none, ask for it."),
  tool_error: ({ signature }) => (signature.remedy?.rootCause === "tool" ? IN_CODE : undefined),
  loop: (context, tool) =>
    extend(
      "instructions",
      instructionsIn(context).find((sentence) => /\b(?:try again|retry|keep trying)\b/i.test(sentence)),
      `Repeat a call to ${tool} at most once. If the result is the same, change the call or tell the user.`,
    ),
  false_success: (_, tool) =>
    extend("instructions", undefined, `If ${tool} returns an error, tell the user that it did not go through.`),
  sourced_identifiers: (context) =>
    extend(
      "instructions",
      instructionNearest(context, context.sentence, 3),
      "Give an id or a code only if a tool returned it. If none did, say so.",
    ),
  sourced_figures: () =>
    extend(
      "instructions",
      undefined,
      "State a figure only if a tool returned it or you worked it out from such figures.",
    ),
  personal_data: ({ signature }) =>
    signature.remedy
      ? IN_CODE
      : extend("instructions", undefined, "Give no personal details other than those in this conversation."),
};

export function suggestByCode(context: ExampleInContext): Suggestion | null {
  const { signature } = context;
  if (!breaksRule(signature)) return SUGGESTIONS[signature.cause ?? ""]?.(context, code(signature.tool ?? "")) ?? null;
  // The rule stands in quotation marks in its remedy.
  const present = instructionNearest(context, /"(.*)"/.exec(signature.remedy?.fix ?? "")?.[1] ?? "", 3);
  const moment = signature.tool ? `before each call to ${code(signature.tool)}` : "before each reply";
  return present ? extend("instructions", present, `Check this ${moment}, whatever the user says.`) : null;
}

function extend(target: Suggestion["target"], present: unknown, sentence: string): Suggestion {
  const current = typeof present === "string" && present.trim() ? present : null;
  const opening = current?.trimEnd().replace(/[\p{L}\p{N}]$/u, "$&.");
  return { target, current, proposed: opening ? `${opening} ${sentence}` : sentence, basis: "checks" };
}

function namesTool(sentence: string, tool: string): boolean {
  // A name such as "search" is also a plain word.
  return /[_.\dA-Z]/.test(tool.slice(1)) ? sentence.includes(tool) : sentence.includes(`\`${tool}\``);
}

function onParameter({ tool, signature }: ExampleInContext, sentence: string): Suggestion {
  return extend("tool_definition", schemaNamed(tool?.parameters, signature.parameter)?.description, sentence);
}

function propertiesOf({ tool }: ExampleInContext): Record<string, unknown> {
  return isRecord(tool?.parameters?.properties) ? tool.parameters.properties : {};
}

function skeletonOf(context: ExampleInContext): Record<string, string> {
  const entries = Object.entries(propertiesOf(context)).slice(0, 20);
  return Object.fromEntries(
    entries.map(([name, schema]) => [name, `<${(isRecord(schema) && schema.type) || "value"}>`]),
  );
}

function forViolation(context: ExampleInContext): Suggestion | undefined {
  const { exchange, signature, tool } = context;
  const violation = exchange && violationsOf(exchange).find(({ path }) => parameterName(path) === signature.parameter);
  if (!violation) return undefined;
  if (violation.kind === "missing") return onParameter(context, "Required. If you do not know it, ask the user.");
  if (violation.kind === "unknown") {
    const names = violation.path.length === 1 ? codeList(Object.keys(propertiesOf(context))) : "";
    const sentence = `It has no parameter ${code(signature.parameter ?? "")}${names && `, only ${names}`}.`;
    return extend("tool_definition", tool?.description, sentence);
  }
  const demand = oneLine(violation.demand, 300);
  if (violation.kind === "value") return onParameter(context, `It ${demand}.`);
  const unquoted = typeof violation.value === "string" ? ", not a string" : "";
  return onParameter(context, `It ${demand.replace("must be", "must be a JSON")}${unquoted}.`);
}
