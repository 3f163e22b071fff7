/** The terms that a session is found by. The index and a search both make them here, so they cannot differ. */

/** Raise it when the terms of a session change, and stored sessions are indexed again. */
export const TERMS_VERSION = 2;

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
/** A word is also indexed by its starts, which finds its other forms in most languages. Numbers and codes are not. */
const START = { shortest: 3, longest: 30 };
const HAS_DIGIT = /\p{N}/u;

export type Label = "agent" | "version" | "session" | "user" | "attribute" | "metric" | "outcome" | "cluster";

/**
 * A hash of 50 bits, so that the database holds no more of a conversation in the clear than its start. SHA-256 would
 * be slow for a thousand terms a session, and would hide a word no better, since words can be guessed.
 */
export function termOf(kind: Label | "words", ...parts: string[]): string {
  let [high, low] = [0x243f6a88, 0x13198a2e];
  for (const part of [kind, ...parts]) {
    for (let at = 0; at <= part.length; at++) {
      const code = at < part.length ? part.charCodeAt(at) : -1;
      high = stir(high ^ code) + low;
      low = stir(low + code) ^ high;
    }
  }
  return digitsOf(high) + digitsOf(low);
}

function stir(bits: number): number {
  const product = Math.imul(bits, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function digitsOf(bits: number): string {
  return (stir(bits) >>> 7).toString(36).padStart(5, "0");
}

/** Without accents and letter case. Upper case comes first, since it turns ß into SS. */
export function fold(text: string): string {
  return text.normalize("NFKD").toUpperCase().replace(IGNORED, "").toLowerCase().replaceAll("ς", "σ").normalize("NFC");
}

/** The words of each distinct stretch that has no space in it. Most stretches repeat, so they are folded only once. */
function runsIn(text: string): string[][] {
  const distinct = [...new Set(text.split(/[ \n"]/))].join(" ");
  return [...new Set(fold(distinct).replace(TIME_MARK, "-").split(BETWEEN_RUNS))].map((run) => run.match(WORD) ?? []);
}

function phrasesOf(words: string[], length: number): string[] {
  return length === 1 ? words : words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(" "));
}

/** All that a text can be found by, until there are `most`. Starts of words come last. */
export function phrasesIn(text: string, most = Number.POSITIVE_INFINITY): Set<string> {
  const phrases = new Set<string>();
  for (const words of runsIn(text)) {
    for (let length = 1; length <= Math.min(words.length, LONGEST_PHRASE); length++) {
      for (const phrase of phrasesOf(words, length)) if (phrases.add(phrase).size >= most) return phrases;
    }
  }
  for (const phrase of [...phrases].filter((each) => !HAS_DIGIT.test(each))) {
    const last = phrase.lastIndexOf(" ") + 1;
    for (let end = last + START.shortest; end < phrase.length && end <= last + START.longest; end++) {
      if (phrases.add(phrase.slice(0, end)).size >= most) return phrases;
    }
  }
  return phrases;
}

/** What a text must have to match a search. The longest comes first, since it is likely the rarest. */
export function phrasesWanted(search: string): string[] {
  const phrases = runsIn(search).flatMap((words) =>
    words.length > 0 ? phrasesOf(words, Math.min(words.length, LONGEST_PHRASE)) : [],
  );
  return [...new Set(phrases)].sort((a, b) => b.length - a.length);
}
