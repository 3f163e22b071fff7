import { createPatch } from "diff";
import type { Tool } from "../../core/model/case.js";
import type { Suggestion } from "../../core/model/cluster.js";
import { isRecord, parseJson, toJson } from "../../core/util/json.js";
import { schemaNamed } from "../../evaluate/checks/tool-schema/schema-at.js";
import type { Definition } from "./sites.js";

/** Puts `proposed` in the place of `current`, or with none adds it to its target. */
export interface Change extends Pick<Suggestion, "target" | "current"> {
  proposed: string;
  tool: string | null;
  parameter: string | null;
}

/** What is given of a definition takes the recorded one's place, and then the changes are made in order. */
export interface Edit extends Partial<Definition> {
  changes: Change[];
}

/** Undefined if the definition lacks the text or the tool that a change is for. */
export function applyEdit(recorded: Definition, edit: Edit): Definition | undefined {
  // A tool that lost its schema would pass every check.
  const tools = edit.tools?.map((tool) => ({
    ...tool,
    parameters: tool.parameters ?? recorded.tools.find(({ name }) => name === tool.name)?.parameters ?? null,
  }));
  return edit.changes.reduce<Definition | undefined>(
    (definition, change) => definition && applyChange(definition, change),
    { instructions: edit.instructions ?? recorded.instructions, tools: tools ?? recorded.tools },
  );
}

function applyChange(definition: Definition, change: Change): Definition | undefined {
  const { current, proposed, target } = change;
  const changed = (text: string, joint: string): string =>
    current === null ? [text.trimEnd(), proposed].filter(Boolean).join(joint) : text.replace(current, () => proposed);
  const isInInstructions = current === null ? target !== "tool_definition" : definition.instructions.includes(current);
  const inInstructions = (): Definition => ({ ...definition, instructions: changed(definition.instructions, "\n\n") });
  if (isInInstructions && target !== "tool_definition") return inInstructions();

  const tools = parseJson(toJson(definition.tools)) as Tool[];
  const tool = tools.find(({ name }) => name === change.tool);
  // Several tools and parameters may have the same description, so those at fault come first.
  const atFault = [schemaNamed(tool?.parameters, change.parameter), tool].filter(isRecord);
  const holder =
    current === null
      ? atFault[0]
      : [...atFault, ...objectsIn(tool), ...objectsIn(tools)].find(
          ({ description }) => typeof description === "string" && description.includes(current),
        );
  if (!holder) return isInInstructions ? inInstructions() : undefined;
  holder.description = changed(typeof holder.description === "string" ? holder.description : "", " ");
  return { ...definition, tools };
}

function objectsIn(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  return isRecord(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : [];
}

/** Empty if they are the same. */
export function diffOf(before: Definition, after: Definition): string {
  const textsOf = ({ instructions, tools }: Definition): Map<string, string> =>
    new Map([
      ["instructions", `${instructions.trimEnd()}\n`],
      ...tools.map(({ name, description, parameters }): [string, string] => [
        `tool ${name}`,
        `${JSON.stringify(JSON.parse(toJson({ description, parameters })), null, 2)}\n`,
      ]),
    ]);
  const [old, edited] = [textsOf(before), textsOf(after)];
  return [...new Set([...old.keys(), ...edited.keys()])]
    .filter((name) => old.get(name) !== edited.get(name))
    .map((name) => createPatch(name, old.get(name) ?? "", edited.get(name) ?? "", undefined, undefined, { context: 1 }))
    .map((patch) => patch.slice(patch.indexOf("\n--- ") + 1))
    .join("");
}
