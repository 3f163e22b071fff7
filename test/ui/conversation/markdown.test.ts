import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { splitAtMarks } from "../../../shared/ui/conversation/highlight.js";
import { layOutMarkdown } from "../../../shared/ui/conversation/markdown-layout.js";

const below = (nodes) => nodes.flatMap((node) => [node, ...below(node.children ?? [])]);
const textOf = (nodes): string => nodes.map((node) => node.text ?? textOf(node.children)).join("");
const squeezed = (text: string) => text.replace(/\s/g, "");

function markedIn(reply: string, start: number, end: number): string {
  const pieces = below(layOutMarkdown(reply)).filter(({ text }) => text);
  return textOf(
    pieces.flatMap((piece) => splitAtMarks(piece.text, [{ start, end }], piece.start)).filter(({ mark }) => mark),
  );
}

// A reply is made of stretches that are shown, and of syntax. So the test knows what is visible without a parser.
const syntax = (text: string) => ({ text, isShown: false });
const shown = (text: string) => ({ text, isShown: true });
const joined = (lists, between) => lists.flatMap((list, index) => (index > 0 ? [between, ...list] : list));
const word = fc.constantFrom("a", "1", "12", "x-ray", "1.5", "é", "返金", "🚲", "a_b", "f(x)y", "a:b").map(shown);
const around = (opening: string, closing = opening) => word.map((text) => [syntax(opening), text, syntax(closing)]);
const inline = fc.oneof(
  word.map((text) => [text]),
  ...["**", "*", "__", "~~", "`", "***"].map((mark) => around(mark)),
  word.map((text) => [syntax("["), text, syntax("]("), shown("https://a.example/1"), syntax(")")]),
  fc.constantFrom([syntax("\\"), shown("*")], [shown("-1")], [shown("#1")]),
);
const line = fc.array(inline, { minLength: 1, maxLength: 4 }).map((all) => joined(all, syntax(" ")));
const lines = (lead: string, tail = "") =>
  fc
    .array(line, { minLength: 1, maxLength: 3 })
    .map((all) => all.flatMap((each) => [syntax(lead), ...each, syntax(`${tail}\n`)]));
const block = fc.oneof(
  ...["", "- ", "* ", "1. ", "12) ", "> ", "## ", "> 1. - "].map((lead) => lines(lead)),
  fc.tuple(line, lines("| ", " |")).map(([head, rows]) => [syntax("| "), ...head, syntax(" |\n|:--|\n"), ...rows]),
  word.map((text) => [syntax("```"), shown("js"), syntax("\n"), shown("**"), text, syntax("\n```\n")]),
);
const replies = fc
  .tuple(fc.array(block, { minLength: 1, maxLength: 4 }), fc.constantFrom("\n", "\r\n"))
  .map(([all, end]) =>
    joined([[syntax("---\n")], ...all], syntax("\n")).map((each) => ({
      ...each,
      text: each.text.replaceAll("\n", end),
    })),
  );

test("what is marked is the visible text of the quote, wherever in the syntax it starts and ends", () => {
  const property = fc.property(replies, fc.nat(), fc.nat(), (stretches, from, length) => {
    const characters = stretches.flatMap(({ text, isShown }) => [...text].map((text) => ({ text, isShown })));
    const written = (some) => some.map(({ text }) => text).join("");
    const visible = (some) => written(some.filter(({ isShown }) => isShown));
    const first = from % characters.length;
    const quote = characters.slice(first, first + 1 + (length % 60));
    const [reply, start] = [written(characters), written(characters.slice(0, first)).length];
    expect(squeezed(textOf(layOutMarkdown(reply)))).toBe(visible(characters));
    expect(squeezed(markedIn(reply, start, start + written(quote).length))).toBe(visible(quote));
  });
  fc.assert(property, { seed: 19, numRuns: 400 });
});

test("whatever is typed, no word is lost, and nothing but a safe link leads elsewhere", () => {
  const bits =
    '* ** _ ` ``` ~~ [ ] ]( ) ![ < > | |-| # - \\ " &lt; <b> <img javascript:x https://a.example é 返 q ? $'.split(" ");
  const typed = fc.array(fc.constantFrom(...bits, " ", "\n", "\n\n", "\r", "\t", "\0"), { maxLength: 40, size: "max" });
  let formatted = 0;
  const property = fc.property(typed, (parts) => {
    const reply = parts.join("");
    const nodes = layOutMarkdown(reply);
    if (!nodes) return;
    formatted++;
    const wordsOf = (text: string) => text.replace(/[^\p{L}?$&]/gu, "");
    expect(wordsOf(textOf(nodes))).toBe(wordsOf(reply));
    expect(
      below(nodes).filter(({ tag, href }) => ["img", "b"].includes(tag) || (href && !href.startsWith("https:"))),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 19, numRuns: 1500 });
  expect(formatted).toBeGreaterThan(300);
});

test("HTML and unsafe links stay text, an image is named, and a list keeps its numbers", () => {
  const nodes = layOutMarkdown(
    '<b>x</b> [a](javascript:alert(1)) ![cat](https://a.example/c.png "Tom")\n\n3. one\n3. two',
  );
  const tagged = (...tags: string[]) => below(nodes).filter(({ tag }) => tags.includes(tag));
  expect(nodes[0].children[0].text).toBe("<b>x</b> [a](javascript:alert(1)) ");
  expect(tagged("image", "address", "a").map(({ children }) => textOf(children))).toEqual([
    "cat",
    "https://a.example/c.png Tom",
  ]);
  expect(tagged("li").map(({ number }) => number)).toEqual([3, 3]);
});

test.each([
  ["no Markdown", "Two lines\nof C:\\Users, 2 * 3 and a_b_c."],
  ["products", "**Total**: 2*50 + 3*20, or (1+2)*3*4"],
  ["a starred number", "Card 41****11****22"],
  ["a spare cell", "| a |\n|---|\n| b | lost |"],
  ["deep quotes", `${">".repeat(5000)} lost`],
  ["deep emphasis", `${"*a ".repeat(5000)}${" a*".repeat(5000)}`],
  ["open brackets", "![[".repeat(16_000)],
  ["a table that fills itself", `${"|a".repeat(5000)}\n${"|-".repeat(5000)}\n${"a\n".repeat(5000)}`],
  ["too many characters", "**a** ".repeat(1_000_000)],
])("a reply with %s is shown as it was written", (_, reply) => {
  expect(layOutMarkdown(reply)).toBeUndefined();
});
