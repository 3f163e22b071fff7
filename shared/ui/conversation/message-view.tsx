import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Message, Part } from "../../core/model/message.js";
import { oncePer } from "../../core/util/collections.js";
import { Badge } from "../components/badge.js";
import { Sentence } from "../components/sentence.js";
import type { Highlight } from "./highlight.js";
import { layOutMarkdown } from "./markdown-layout.js";
import { PartView } from "./part-view.js";

interface Props {
  message: Message;
  index: number;
  /** Those of this message. */
  highlights: Highlight[];
  toolNames: ReadonlyMap<string, string>;
  lead?: ComponentChildren;
}

const markdownOf = oncePer((part: Part) => (part.type === "text" ? layOutMarkdown(part.content) : undefined));

export function MessageView({ message, index, highlights, toolNames, lead }: Props): JSX.Element {
  const { role, author, parts, context, internal, offeredTools } = message;
  const [isAsWritten, setAsWritten] = useState(false);
  const layouts = role === "assistant" ? parts.map(markdownOf) : [];
  const tone = highlights.some(({ tone }) => tone === "bad") ? "bad" : highlights[0]?.tone;
  const classes = ["message", `role-${role}`, (context || internal) && "aside", tone && `highlighted tone-${tone}`];
  return (
    <article
      class={classes.filter(Boolean).join(" ")}
      aria-label={`Step ${index}`}
      aria-current={highlights.some(({ focused }) => focused) && "step"}
      tabIndex={-1}
    >
      <header class="chips">
        <bdi class="author">{role === "assistant" ? author : role === "user" ? "User" : "Tool"}</bdi>
        {context && <Badge>Context, not judged</Badge>}
        {internal && <Badge>Internal, not shown to the user</Badge>}
        {offeredTools && <Badge title={offeredTools.join(", ")}>Tools offered: {offeredTools.length}</Badge>}
        <span class="step muted small" title={message.spanId ? `Span ${message.spanId}` : undefined}>
          step {index}
        </span>
        {layouts.some(Boolean) && (
          <button type="button" class="as-written small" onClick={() => setAsWritten(!isAsWritten)}>
            {isAsWritten ? "Show formatted" : "Show as written"}
          </button>
        )}
      </header>
      {lead}
      {parts.length === 0 && <p class="muted">No content</p>}
      {parts.map((part, position) => (
        <PartView
          key={position}
          part={part}
          markdown={isAsWritten ? undefined : layouts[position]}
          highlights={highlights}
          toolNames={toolNames}
        />
      ))}
      {distinct(highlights).map(({ label, note, tone }) => (
        <p key={label + note} class={`step-note tone-${tone}`}>
          <strong>{label}</strong>{" "}
          <bdi>
            <Sentence text={note} />
          </bdi>
        </p>
      ))}
    </article>
  );
}

/** The focused one first. Two metrics often find the same fault, which is then noted once. */
function distinct(highlights: Highlight[]): Highlight[] {
  const ordered = highlights.toSorted((a, b) => Number(b.focused) - Number(a.focused));
  return [...new Map(ordered.map((highlight) => [highlight.label + highlight.note, highlight])).values()];
}
