import type { ComponentChildren, JSX } from "preact";
import type { Part } from "../../core/model/message.js";
import { Badge } from "../components/badge.js";
import { Fold } from "../components/fold.js";
import { findInText, type Highlight, type Mark, marksOf } from "./highlight.js";
import { inlineFile } from "./inline-file.js";
import type { Node } from "./markdown-layout.js";
import { MarkdownView } from "./markdown-view.js";
import { MarkedText } from "./marked-text.js";
import { ValueView } from "./value-view.js";

interface Props {
  part: Part;
  /** The layout in which a text is shown. */
  markdown?: Node[];
  /** Those of the part's message. */
  highlights: Highlight[];
  /** The tool that each call id belongs to. */
  toolNames: ReadonlyMap<string, string>;
}

export function PartView({ part, markdown, highlights, toolNames }: Props): JSX.Element {
  const marksIn = (text: string, own = highlights): Mark[] => marksOf(own, (quote) => findInText(text, quote));
  const ofCall = (id: string): Highlight[] => highlights.filter(({ toolCallId }) => !toolCallId || toolCallId === id);
  switch (part.type) {
    case "text":
      if (markdown) return <MarkdownView nodes={markdown} marks={marksIn(part.content)} />;
      return <Prose text={part.content} marks={marksIn(part.content)} />;
    case "reasoning": {
      const marks = marksIn(part.content);
      return (
        <Fold class="reasoning" summary="Reasoning, which the user did not see" open={marks.length > 0}>
          {() => <Prose text={part.content} marks={marks} />}
        </Fold>
      );
    }
    case "tool_call": {
      const own = ofCall(part.id);
      return (
        <Box kind="Call" name={<MarkedText text={part.name} marks={marksIn(part.name, own)} />} blamed={isBlamed(own)}>
          <ValueView value={part.arguments} highlights={own} />
        </Box>
      );
    }
    case "tool_call_response": {
      const own = ofCall(part.id);
      return (
        <Box kind="Result" name={toolNames.get(part.id)} isError={part.isError} blamed={isBlamed(own)}>
          <ValueView value={part.response} highlights={own} />
        </Box>
      );
    }
    case "blob": {
      const file = inlineFile(part);
      if (!file) return <Box kind="Attachment" name={`${part.mime_type ?? part.modality}, not shown`} />;
      if (file.kind === "image") return <img class="attachment" src={file.address} alt="An attachment" />;
      return (
        <Box kind="Attachment" name="PDF">
          <p class="prose">
            <a href={file.address} download="attachment.pdf">
              Download the document
            </a>
          </p>
        </Box>
      );
    }
    case "uri":
    case "file":
      return (
        <Box kind="Attachment" name={`${part.mime_type ?? part.modality}, not loaded`}>
          <ValueView value={part.type === "uri" ? part.uri : part.file_id} />
        </Box>
      );
    case "opaque":
      return (
        <Box kind="Part" name={part.kind}>
          <ValueView value={part.value} highlights={highlights} />
        </Box>
      );
  }
}

function isBlamed(highlights: Highlight[]): boolean {
  return highlights.some(({ toolCallId, tone }) => toolCallId !== null && tone === "bad");
}

function Prose({ text, marks }: { text: string; marks: Mark[] }): JSX.Element {
  return (
    <p class="prose" dir="auto">
      <MarkedText text={text} marks={marks} />
    </p>
  );
}

interface BoxProps {
  kind: string;
  name: ComponentChildren;
  isError?: boolean;
  blamed?: boolean;
  children?: ComponentChildren;
}

function Box({ kind, name, isError, blamed, children }: BoxProps): JSX.Element {
  return (
    <div class={blamed ? "box blamed" : "box"}>
      <p class="box-title">
        <span class="muted">{kind}</span> <bdi class="mono">{name}</bdi> {isError && <Badge tone="bad">Error</Badge>}
      </p>
      {children}
    </div>
  );
}
