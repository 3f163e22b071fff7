import { asText, textOf } from "../../../core/conversation/text.js";
import type { CaseView } from "../../../core/conversation/view.js";
import { toJson } from "../../../core/util/json.js";
import type { Unscored } from "../metric.js";
import { fence } from "../prompts/fence.js";
import { renderTranscript } from "../prompts/transcript.js";
import { comparisonsOf, contextsOf, noReference } from "../references.js";
import { skipWithoutReply } from "../skips.js";

/** `{name}` or `{{name}}`. Braces around anything else, such as an example of JSON, are only text. */
const PLACEHOLDER = /\{\{ *([A-Za-z_][\w.-]*) *\}\}|\{([A-Za-z_][\w.-]*)\}/g;
const ATTRIBUTE = "attributes.";

/** Gives fenced text, or why the case cannot be judged without it. */
type Filler = (view: CaseView, contextTokens: number) => string | Unscored;

function lastTurnOf({ replies, case: { messages } }: CaseView): number | undefined {
  return (replies.at(-1) ?? messages.at(-1))?.turn;
}

const conversation: Filler = (view, contextTokens) =>
  renderTranscript(view.case, contextTokens).opening.join("").trimEnd();

const FILLERS = new Map<string, Filler>(
  Object.entries({
    conversation,
    agent_data: conversation,
    prompt(view: CaseView): string | Unscored {
      const asked = view.case.messages.filter(({ role, turn }) => role === "user" && turn === lastTurnOf(view));
      const text = asked.map(textOf).join("\n");
      return text.trim() ? fence(text) : { code: "missing_data", reason: "No text of the user's is on record." };
    },
    response: (view: CaseView) => skipWithoutReply(view) ?? fence(view.replies.at(-1)?.text ?? ""),
    instructions: ({ case: { agents } }: CaseView) =>
      fence(
        Object.values(agents)
          .flatMap(({ instructions }) => instructions ?? [])
          .join("\n\n") || "(none on record)",
      ),
    tool_calls({ exchanges }: CaseView): string {
      const lines = exchanges.map(({ call, result }) => {
        const outcome = result
          ? `${result.part.isError ? "error: " : ""}${asText(result.part.response)}`
          : "(none on record)";
        return `${call.name}(${toJson(call.arguments)}) -> ${outcome}`;
      });
      return fence(lines.join("\n") || "(no calls)");
    },
    reference(view: CaseView): string | Unscored {
      const comparisons = comparisonsOf(view, "response");
      if (!Array.isArray(comparisons)) return comparisons;
      const response = comparisons.findLast(({ turn }) => (turn ?? 0) >= (lastTurnOf(view) ?? 0))?.expected;
      return response ? fence(response) : noReference("response");
    },
    context(view: CaseView): string | Unscored {
      const contexts = contextsOf(view);
      return contexts.length > 0 ? fence(contexts.join("\n\n")) : noReference("context");
    },
  }),
);

export const PLACEHOLDER_NAMES = [...FILLERS.keys(), `${ATTRIBUTE}KEY`];

export function fillerOf(name: string): Filler | undefined {
  if (!name.startsWith(ATTRIBUTE)) return FILLERS.get(name);
  const key = name.slice(ATTRIBUTE.length);
  return ({ case: { attributes } }) =>
    Object.hasOwn(attributes, key)
      ? fence(String(attributes[key]))
      : { code: "missing_data", reason: `The case has no attribute "${key}".` };
}

export function placeholdersOf(template: string): string[] {
  return [...new Set([...template.matchAll(PLACEHOLDER)].map(([, double, single]) => double ?? single ?? ""))];
}

export function showsConversation(template: string): boolean {
  return placeholdersOf(template).some((name) => FILLERS.get(name) === conversation);
}

/** Each value goes on lines of its own, where its fence holds. It is filled in once, so braces in a trace stay text. */
export function fillTemplate(template: string, view: CaseView, contextTokens: number): string | Unscored {
  const values = new Map(placeholdersOf(template).map((name) => [name, fillerOf(name)?.(view, contextTokens)]));
  const obstacle = [...values.values()].find((value) => typeof value === "object");
  return obstacle ?? template.replace(PLACEHOLDER, (_, double, single) => `\n${values.get(double ?? single)}\n`);
}
