import { h, type JSX } from "preact";
import type { Mark } from "./highlight.js";
import type { Element, Node } from "./markdown-layout.js";
import { MarkedText } from "./marked-text.js";

export function MarkdownView({ nodes, marks }: { nodes: Node[]; marks: Mark[] }): JSX.Element {
  const view = (node: Node): JSX.Element =>
    "text" in node ? (
      <MarkedText text={node.text} marks={marks} offset={node.start} />
    ) : (
      wrap(node, node.children.map(view))
    );
  return (
    <div class="markdown" dir="auto">
      {nodes.map(view)}
    </div>
  );
}

function wrap({ tag, href, number }: Element, children: JSX.Element[]): JSX.Element {
  switch (tag) {
    case "a":
      return href ? (
        <a href={href} target="_blank" rel="noopener noreferrer nofollow">
          {children}
        </a>
      ) : (
        <span>{children}</span>
      );
    // A reply's headings are no part of the page's outline.
    case "heading":
      return <p class="heading">{children}</p>;
    case "address":
    case "image":
      return <bdi class={tag}>{children}</bdi>;
    case "li":
      return <li value={number}>{children}</li>;
    case "hr":
      return <hr />;
    default:
      return h(tag, null, children);
  }
}
