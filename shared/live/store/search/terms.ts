/** The terms that a session is found by. The index and a search both make them here, so they cannot differ. */
import { hashOf } from "../../../core/util/hash.js";

/** Scripts that do not set their words apart, or that join particles to them. Each character counts as a word. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{scx=${script}}`)
  .join("");
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
/** A bound on a word's length keeps the pattern's stack small. A longer one is a run of several. */
const WORD = new RegExp(
  String.raw`[${LETTER}&&[${UNSPACED}]]|\p{Extended_Pictographic}|[${LETTER}--[${UNSPACED}]]{1,1000}`,
  "gv",
);
const BETWEEN_RUNS = /[\s",;()[\]{}<>|、。「」“”]+/;
/** It would join a timestamp's day to its hour, so that the date could not be found. */
const TIME_MARK = /(?<=-\d\d)t(?=\d\d:)/g;
/** Accents, and what is not seen: soft hyphens, joiners and the selectors of an emoji's form. */
const IGNORED = /[\u0300-\u036f\p{Default_Ignorable_Code_Point}]/gu;
/** Words that stand together, as in ABC-123 or in Chinese, are also indexed in twos and threes. */
const LONGEST_PHRASE = 3;

export type Label = "agent" | "version" | "session" | "user" | "attribute" | "metric" | "outcome" | "cluster";

/** A hash, so that the database holds no more of a conversation in the clear than its start. */
export function termOf(kind: Label | "words", ...parts: string[]): string {
  return hashOf(kind, ...parts).slice(0, 12);
}

/** Without accents and letter case. Upper case comes first, since it turns ß into SS. */
export function fold(text: string): string {
  return text.normalize("NFKD").toUpperCase().replace(IGNORED, "").toLowerCase().replaceAll("ς", "σ").normalize("NFC");
}

/** The words of each distinct stretch that has no space in it. */
function* runsIn(text: string): Generator<string[]> {
  for (const run of new Set(fold(text).replace(TIME_MARK, "-").split(BETWEEN_RUNS))) yield run.match(WORD) ?? [];
}

function* phrasesOf(words: string[], length: number): Generator<string> {
  for (let end = length; end <= words.length; end++) yield words.slice(end - length, end).join(" ");
}

/** All that a text can be found by. A phrase may come more than once. */
export function* phrasesIn(text: string): Generator<string> {
  for (const words of runsIn(text)) {
    for (let length = 1; length <= LONGEST_PHRASE; length++) yield* phrasesOf(words, length);
  }
}

/** What a text must have to match a search. The longest comes first, since it is likely the rarest. */
export function phrasesWanted(search: string): string[] {
  const phrases = [...runsIn(search)].flatMap((words) =>
    words.length > 0 ? [...phrasesOf(words, Math.min(words.length, LONGEST_PHRASE))] : [],
  );
  return [...new Set(phrases)].sort((a, b) => b.length - a.length);
}
