/** Finds the spans and events that may hold a call or a result, and that no dialect read. */
import { callsOf, textOf } from "../content/draft.js";
import { readMessages } from "../content/read-message.js";
import { TYPE_NAME, unreadDetail } from "../content/unread-parts.js";
import { structured } from "../json-text.js";
import { fieldsOf, firstOf, nameOf } from "../values.js";
import { hasContent } from "./find-calls.js";
import type { Call } from "./read-call.js";
import { isUser } from "./rounds.js";
import { isLogged } from "./span.js";
import { errorOf, type Node } from "./span-tree.js";

const MOST_NAMES = 5;
const TYPE_KEYS = [
  "openinference.span.kind",
  "langsmith.span.kind",
  "langfuse.observation.type",
  "traceloop.span.kind",
  "ai.operationId",
  "gen_ai.operation.name",
];
const TOOL_KEY = /(?:^|[._])tool[._]?(?:call[._]?)?(?:name|args|arguments|input|result|output|response)$/i;
const CONTENT_KEY = /(?:messages?|prompts?|completions?|input|output|content|request|response)(?:\.value)?$/i;
const FLAT_MESSAGE_KEY = /\.\d+\.(?:message\.)?role$/;
const LABEL_KEY = /metadata|association/;
const MESSAGE = /["']role["']: ?["'](?:user|assistant|model|system|human|ai|tool)["']/;
/** Anything shorter is a placeholder or a setting. */
const SHORTEST_CONTENT = 20;

function named(what: string, type: unknown): string {
  const name = nameOf(type) ?? "";
  return TYPE_NAME.test(name) ? `${what} ${name}` : `${what} that cannot be shown`;
}

function holdsMessages([key, value]: [string, unknown]): boolean {
  if (typeof value === "string") return FLAT_MESSAGE_KEY.test(key) || MESSAGE.test(value);
  return Array.isArray(value) && value.some((item) => "role" in fieldsOf(item));
}

/** The spans above those of a kind. */
function above(nodes: Node[], kind: Node["kind"]): Set<Node> {
  const found = new Set<Node>();
  for (const node of nodes.filter((each) => each.kind === kind)) {
    for (let at = node.parent; at && !found.has(at); at = at.parent) found.add(at);
  }
  return found;
}

function unreadSpans(nodes: Node[], calls: Call[]): string[] {
  const unknown = nodes.filter(({ kind }) => !kind || kind === "other");
  if (unknown.length === 0) return [];
  const [aboveModels, aboveTools] = [above(nodes, "model"), above(nodes, "tool")];
  const called = new Set<unknown>(calls.flatMap(({ output }) => callsOf(output).map(({ name }) => name)));
  let said: Set<string> | undefined;
  // An application's own span may note the history that it loads or saves.
  const isRepeat = ([key, value]: [string, unknown]): boolean => {
    said ??= new Set(
      calls.flatMap(({ input, output }) => [...(input ?? []), output].map((draft) => textOf(draft?.parts ?? []))),
    );
    const given = structured(value);
    const drafts = readMessages(fieldsOf(given).messages ?? given, "user").filter(({ role }) => role !== "system");
    return !FLAT_MESSAGE_KEY.test(key) && drafts.length > 0 && drafts.every(({ parts }) => said?.has(textOf(parts)));
  };
  return unknown.flatMap((node) => {
    const { span, kind, dialects, tool, wrapper } = node;
    const entries = Object.entries(span.attributes).filter(([key]) => !LABEL_KEY.test(key));
    const ofTool = entries.filter(([key]) => TOOL_KEY.test(key));
    // The messages say all about an application's own run that they ask for, unless it failed or had a model at work inside it.
    const isAskedFor = !kind && ofTool.some(([, value]) => called.has(value)) && errorOf(node) === null;
    const hidesRun = ofTool.length > 0 && !tool && !aboveTools.has(node) && (aboveModels.has(node) || !isAskedFor);
    const isLeaf = !tool && !wrapper && !aboveModels.has(node) && !aboveTools.has(node);
    const mayBeCall = isLeaf && dialects.every(({ name }) => name === "gen-ai");
    const sign = hidesRun ? ofTool[0] : mayBeCall && entries.find((entry) => holdsMessages(entry) && !isRepeat(entry));
    if (!sign) return [];
    const type = firstOf(span.attributes, ...TYPE_KEYS);
    return type === undefined ? named("a span with the attribute", sign[0]) : named("a span of the type", type);
  });
}

/** Of a call in which no message was found, the attribute that seems to hold some. */
function unreadContent({ node: { span } }: Call): string[] {
  const sign =
    Object.entries(span.attributes).find(
      ([key, value]) =>
        !LABEL_KEY.test(key) && CONTENT_KEY.test(key) && typeof value === "string" && value.length > SHORTEST_CONTENT,
    ) ??
    Object.entries(span.attributes).find(([key, value]) => !FLAT_MESSAGE_KEY.test(key) && holdsMessages([key, value]));
  return sign ? [named("a model call's attribute", sign[0])] : [];
}

/** Much of an input never becomes a message of the case, so what is unread in its last turn is noted here. */
function unreadParts({ input }: Call): string[] {
  const turn = input?.slice(Math.max(0, input.findLastIndex(isUser))) ?? [];
  return turn.flatMap(({ parts }) =>
    parts.flatMap((part) =>
      part.type === "opaque" && unreadDetail(part) ? named("a part of the type", part.kind) : [],
    ),
  );
}

export function findUnread(nodes: Node[], calls: Call[]): string[] {
  // A stream's chunks and the like add nothing to a call that is whole on its span.
  const whole = new Set(
    calls.flatMap(({ node, input, output }) => (input && output && !isLogged(node.span) ? node : [])),
  );
  const events = nodes.flatMap((node) => (whole.has(node) || node.tool ? [] : (node.span.unknownEvents ?? [])));
  const names = [
    ...unreadSpans(nodes, calls),
    ...calls.filter((call) => !hasContent(call) && !call.damage && !call.failed).flatMap(unreadContent),
    ...calls.flatMap(unreadParts),
    ...events.map((name) => named("an event of the type", name)),
  ];
  return [...new Set(names)].sort().slice(0, MOST_NAMES);
}
