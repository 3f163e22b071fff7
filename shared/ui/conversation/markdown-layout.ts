// Lays a reply's Markdown out as a tree whose every piece of text knows its place in the reply, so that a quote of the
// reply can be marked across any syntax.
import markdownIt, { type Token } from "markdown-it";

export interface Piece {
  text: string;
  /** Where it begins in the reply. */
  start: number;
}

export interface Element {
  /** An HTML tag that the parser or this file chose, or one of `heading`, `address` and `image`. */
  tag: string;
  children: Node[];
  href?: string;
  /** Of an item in a numbered list, as it was written. */
  number?: number;
}

export type Node = Piece | Element;

/** Past these a reply is shown as it was written. They bound the time of parsing and of drawing. */
const MOST = { characters: 50_000, elements: 5000, depth: 30 };
const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;
/** After these an asterisk multiplies or hides, and 3*4*5 must not read as 345. */
const JOINS_SIGN = /[A-Za-z\d)]/;
const ONLY_SYNTAX = /^[\s*_~`#>|:=+\-[\]()<!"'\\]*$/;

/** Definitions of links and character entities would hide what was written, so they stay text, as HTML does. */
const parser = markdownIt({ html: false, linkify: false, maxNesting: MOST.depth }).disable([
  "reference",
  "entity",
  "text_join",
]);
parser.validateLink = (address) => SAFE_LINK.test(address);
parser.normalizeLink = (address) => address;
parser.normalizeLinkText = (text) => text;

class NotShownWhole extends Error {}

/** Undefined if it has no Markdown, is too large, or would lose more than its syntax, such as a table's spare cell. */
export function layOutMarkdown(reply: string): Node[] | undefined {
  if (reply.length > MOST.characters) return undefined;
  const tokens = parser.parse(reply, {});
  if (tokens.every(isPlain)) return undefined;
  try {
    return new Layout(reply).of(tokens);
  } catch (error) {
    if (error instanceof NotShownWhole) return undefined;
    throw error;
  }
}

function isPlain({ type, children }: Token): boolean {
  return children?.every(isPlain) && type === "inline" ? true : /^(?:paragraph_|text|softbreak|hardbreak)/.test(type);
}

/** The parser gives no places within a line, so this reads the reply along with the tokens. */
class Layout {
  private readonly lineStarts: number[];
  private readonly root: Element = { tag: "", children: [] };
  private readonly open = [this.root];
  private readonly links: Token[] = [];
  private elements = 0;
  private cursor = 0;

  constructor(private readonly reply: string) {
    this.lineStarts = [0, ...Array.from(reply.matchAll(/\r\n?|\n/g), ({ 0: end, index }) => index + end.length)];
  }

  of(tokens: Token[]): Node[] {
    for (const token of tokens) this.add(token);
    this.moveTo(this.reply.length);
    return this.root.children;
  }

  private add(token: Token): void {
    const { type, tag, markup, content, info, children, map } = token;
    if (map) this.moveTo(Math.max(this.cursor, this.lineStarts[map[0]] ?? 0));
    switch (type) {
      case "inline":
        for (const child of children ?? []) this.add(child);
        break;
      case "text":
      case "text_special":
        if (markup.length > content.length) this.pass("\\");
        this.show(content);
        break;
      case "softbreak":
      case "hardbreak":
        this.show("\n");
        break;
      case "code_inline":
        this.pass(markup);
        this.within({ tag: "code" }, () => this.show(content));
        this.pass(markup);
        break;
      case "fence":
      case "code_block":
        this.pass(markup);
        if (info.trim()) this.within({ tag: "address" }, () => this.show(info.trim()));
        if (markup) this.moveTo(this.lineStarts[(map?.[0] ?? 0) + 1] ?? this.reply.length);
        this.within({ tag: "pre" }, () => this.show(content.replace(/\n$/, "")));
        break;
      case "hr":
        this.within({ tag }, () => {});
        break;
      case "image":
        this.pass("![");
        this.within({ tag: "image" }, () => this.add({ ...token, type: "inline" } as Token));
        this.showAddress(token, "src");
        break;
      case "link_open":
        this.pass(markup ? "<" : "[");
        this.links.push(token);
        this.enter({ tag, href: String(token.attrGet("href")) });
        break;
      case "link_close":
        this.open.pop();
        this.showAddress(this.links.pop() ?? token, "href");
        break;
      case "list_item_open":
        this.pass(info + markup);
        this.enter({ tag, number: info ? Number(info) : undefined });
        break;
      default:
        this.addPlain(token);
    }
  }

  private addPlain({ type, tag, markup, nesting, block }: Token): void {
    const isLed = type === "blockquote_open" || (type === "heading_open" && markup.startsWith("#"));
    if (!block || isLed) this.pass(markup);
    if (!block && nesting > 0 && JOINS_SIGN.test(this.reply.charAt(this.cursor - markup.length - 1))) {
      throw new NotShownWhole();
    }
    if (nesting < 0) this.open.pop();
    else this.enter({ tag: type === "heading_open" ? "heading" : tag });
  }

  /** Where a link leads is part of what the agent said. */
  private showAddress(link: Token, attribute: string): void {
    if (link.markup === "autolink") {
      this.pass(">");
      return;
    }
    const title = link.attrGet("title");
    this.pass("](");
    this.within({ tag: "address" }, () => this.show(`${link.attrGet(attribute)}${title ? ` ${title}` : ""}`));
    this.pass(")");
  }

  private enter(given: Omit<Element, "children">): void {
    if (++this.elements > MOST.elements || this.open.length > MOST.depth) throw new NotShownWhole();
    const element = { ...given, children: [] };
    this.open.at(-1)?.children.push(element);
    this.open.push(element);
  }

  private within(element: Omit<Element, "children">, fill: () => void): void {
    this.enter(element);
    fill();
    this.open.pop();
  }

  /** The parser may have rewritten white space, so that is not looked for. */
  private show(text: string): void {
    const { children } = this.open.at(-1) ?? this.root;
    for (const character of text) {
      if (/\S/.test(character)) this.moveTo(this.reply.indexOf(character, this.cursor));
      const last = children.at(-1);
      if (last && "text" in last && last.start + last.text.length === this.cursor) last.text += character;
      else children.push({ text: character, start: this.cursor });
      if (this.reply.startsWith(character, this.cursor)) this.cursor += character.length;
    }
  }

  private pass(syntax: string): void {
    for (const character of syntax) {
      this.moveTo(this.reply.indexOf(character, this.cursor));
      this.cursor++;
    }
  }

  private moveTo(position: number): void {
    if (position < 0 || !ONLY_SYNTAX.test(this.reply.slice(this.cursor, position))) throw new NotShownWhole();
    this.cursor = position;
  }
}
