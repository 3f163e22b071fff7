import type { Case, Tool } from "../../core/model/case.js";
import type { Message, Part } from "../../core/model/message.js";
import type { Reference } from "../../core/model/reference.js";
import { OMITTED_MEDIA } from "../telemetry/content/read-media.js";
import type { EvalSet } from "../telemetry/references/eval-set.js";
import type { Session } from "../telemetry/sessions/session.js";
import type { Masker } from "./masker.js";

const ATTACHMENT_LEFT_OUT = "An image or a file was left out, since it cannot be masked.";

/** Masks a whole conversation, in which a value that is masked in one place is masked in all. */
export function maskCase(masker: Masker, subject: Case): Case {
  const masked = maskContent(masker, subject);
  const withValues = masker.withValuesOf(withoutTools(masked));
  return withValues ? maskContent(withValues, masked) : masked;
}

/** As `maskCase`, with what its turns hold of their own. */
export function maskSession(masker: Masker, { session, turns, ...rest }: Session): Session {
  const own = turns.map(({ attributes }) => masker.value(attributes));
  const masked = maskContent(masker, session);
  const withValues = masker.withValuesOf([withoutTools(masked), own]);
  const added = masked.gaps.slice(session.gaps.length);
  // A turn with no trace is named after its conversation.
  const maskId = (id: string): string =>
    id === session.id || id.startsWith(`${session.id}#`) ? masked.id + id.slice(session.id.length) : id;
  return {
    ...rest,
    chosen: rest.chosen?.map(maskId),
    session: withValues ? maskContent(withValues, masked) : masked,
    turns: turns.map((turn) => ({
      ...turn,
      id: maskId(turn.id),
      attributes: (withValues ?? masker).value(turn.attributes),
      timelines: maskTimelines(withValues ?? masker, turn.timelines),
      gaps: turn.gaps.concat(added.filter((gap) => gap.turn === session.messages[turn.start]?.turn)),
    })),
  };
}

/** A tool's definition is long, and holds no user's value. */
function withoutTools(subject: Case): unknown {
  return { ...subject, agents: Object.values(subject.agents).map(({ instructions }) => instructions) };
}

/** What can be masked by itself. The names of agents and tools stay, since results are grouped by them. */
export function maskContent(masker: Masker, subject: Case): Case {
  const { agents, messages, gaps, references, imported, timelines } = subject;
  const losingMedia = masker.isPersonal ? messages.filter(({ parts }) => parts.some(isMedia)) : [];
  const withMedia = new Set(losingMedia.map(({ turn }) => turn));
  const maskedAgents = Object.entries(agents).map(([name, agent]) => [
    name,
    {
      ...agent,
      ...masker.value({ description: agent.description, instructions: agent.instructions }),
      tools: agent.tools?.map((tool) => maskTool(masker, tool)) ?? null,
    },
  ]);
  return {
    ...subject,
    id: masker.id(subject.id),
    conversationId: subject.conversationId && masker.id(subject.conversationId),
    attributes: masker.value(subject.attributes),
    agents: Object.fromEntries(maskedAgents),
    messages: messages.map(
      (message): Message => ({ ...message, parts: message.parts.map((part) => maskPart(masker, part)) }),
    ),
    gaps: gaps.concat([...withMedia].map((turn) => ({ kind: "missing_media", turn, detail: ATTACHMENT_LEFT_OUT }))),
    ...(subject.suppliedTools && { suppliedTools: subject.suppliedTools.map((tool) => maskTool(masker, tool)) }),
    ...(references && { references: references.map((reference) => maskExpected(masker, reference)) }),
    ...(imported && { imported: maskImported(masker, imported) }),
    ...(timelines && { timelines: maskTimelines(masker, timelines) }),
  };
}

/** Masked as the conversations are, it still finds them and expects the same of them. */
export function maskEvalSet(masker: Masker, evalSet: EvalSet): EvalSet {
  return evalSet.map((each) => ({
    ...maskExpected(masker, each),
    id: masker.id(each.id),
    invocations: each.invocations.map((invocation) => ({
      ...maskExpected(masker, invocation),
      request: masker.value(invocation.request),
    })),
    references: each.references?.map((reference) => maskExpected(masker, reference)),
  }));
}

function maskExpected<Expected extends Omit<Reference, "turn">>(masker: Masker, expected: Expected): Expected {
  const { response, context, trajectory, rubrics } = expected;
  return {
    ...expected,
    ...(response && { response: masker.value(response) }),
    ...(context && { context: masker.value(context) }),
    ...(trajectory && {
      trajectory: trajectory.map((call) =>
        "arguments" in call ? { ...call, arguments: masker.value(call.arguments) } : call,
      ),
    }),
    ...(rubrics && { rubrics: rubrics.map((rubric) => ({ ...rubric, text: masker.text(rubric.text) })) }),
  };
}

function isMedia({ type }: Part): boolean {
  return type === "blob" || type === "uri" || type === "file";
}

function maskPart(masker: Masker, part: Part): Part {
  switch (part.type) {
    case "text":
    case "reasoning":
      return { ...part, content: masker.value(part.content, "framed") };
    case "tool_call":
      return { ...part, arguments: masker.value(part.arguments) };
    case "tool_call_response":
      return { ...part, response: masker.value(part.response) };
    case "opaque":
      return { ...part, value: masker.value(part.value) };
    default:
      if (masker.isPersonal) return OMITTED_MEDIA;
      return part.type === "uri" ? { ...part, uri: masker.value(part.uri) } : part;
  }
}

function maskTool(masker: Masker, tool: Tool): Tool {
  const { description, parameters } = tool;
  return {
    ...tool,
    description: masker.value(description),
    parameters: masker.value(parameters, "schema"),
  };
}

function maskTimelines(masker: Masker, timelines: Case["timelines"]): Case["timelines"] {
  return timelines?.map((timeline) => ({
    ...timeline,
    spans: timeline.spans.map((span) => ({ ...span, name: masker.text(span.name) })),
  }));
}

function maskImported(masker: Masker, imported: NonNullable<Case["imported"]>): Case["imported"] {
  const scores = Object.entries(imported).map(([metric, { score, explanation, error, verdicts }]) => [
    metric,
    {
      score,
      explanation: masker.text(explanation),
      error: error && masker.text(error),
      verdicts: verdicts.map((verdict) => ({
        ...verdict,
        rubric: masker.text(verdict.rubric),
        rationale: masker.text(verdict.rationale),
      })),
    },
  ]);
  return Object.fromEntries(scores);
}
