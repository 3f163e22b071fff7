/**
 * Every run looks for secrets in every text, and most texts have none. One pass says so, several times as fast as a
 * regular expression of all the signs.
 */
import { squash } from "./digests.js";
import { mayHoldNumber, NUMBER_SIGNS } from "./numbers.js";
import { SECRET_SIGNS, secretFormOf } from "./secrets.js";
import { mayBeFrame } from "./structure.js";

/** Each is a pattern that opens with three plain characters. */
const SIGNS = [...SECRET_SIGNS, ...NUMBER_SIGNS];
const SIGN_HERE = new RegExp(SIGNS.join("|"), "iy");
/** In a row, apart from single separators. No number that its form gives away has fewer. */
const FEWEST_DIGITS = 8;

/** The last three characters as a number. Five bits of each leave out its letter case. */
function roll(three: number, char: number): number {
  return ((three << 5) | (char & 31)) & 0x7fff;
}

const OPENINGS = new Uint8Array(0x8000);
for (const sign of SIGNS) OPENINGS[Buffer.from(sign.slice(0, 3)).reduce(roll, 0)] = 1;

export function hasSign(text: string): boolean {
  // Plain locals, since this loop sees every character of a run's input.
  const openings = OPENINGS;
  const { length } = text;
  let three = 0;
  let digits = 0;
  let lastDigit = 0;
  let hasDigits = false;
  for (let at = 0; at < length; at++) {
    const char = text.charCodeAt(at);
    three = roll(three, char);
    if (openings[three] === 1) {
      SIGN_HERE.lastIndex = at - 2;
      if (SIGN_HERE.test(text)) return true;
    }
    if (char > 0x39 || char < 0x30) continue;
    digits = at - lastDigit > 2 ? 1 : digits + 1;
    lastDigit = at;
    hasDigits ||= digits === FEWEST_DIGITS;
  }
  return hasDigits && mayHoldNumber(text);
}

const SLOTS = 1024;
const [SHORTEST, LONGEST] = [24, 32_000];
const SMALLEST_CARD = 1e11;
const MOST_FIELDS = 5000;

/** What a field's name says of its value. */
interface Field {
  /** The name as words, to stand before the value. */
  lead: string;
  squashed: string;
  secretForm: RegExp | undefined;
  /** It may name a secret that the value alone would not give away. */
  hasSign: boolean;
  mayBeFrame: boolean;
  /** Only a name that is no plain one can itself be a value, as in a table by e-mail address. */
  mayBeValue: boolean;
}

/** Remembers what it has seen. Instructions, tools and keys come again with every case, and comparing beats searching. */
export class Signs {
  readonly #cleanTexts: (string | undefined)[] = new Array(SLOTS).fill(undefined);
  readonly #fields = new Map<string, Field>();

  areIn(text: string): boolean {
    if (text.length >= SHORTEST && this.#cleanTexts[slotOf(text)] === text) return false;
    if (hasSign(text)) return true;
    this.noteClean(text);
    return false;
  }

  noteClean(text: string): void {
    if (text.length >= SHORTEST && text.length <= LONGEST) this.#cleanTexts[slotOf(text)] = text;
  }

  /** The walk that most values end with, so it builds nothing. A schema's keys name no secret. */
  areBelow(value: unknown, isSchema: boolean): boolean {
    if (typeof value === "string") return this.areIn(value);
    if (typeof value !== "object") return typeof value !== "boolean" && Math.abs(Number(value)) >= SMALLEST_CARD;
    if (Array.isArray(value)) return value.some((item) => this.areBelow(item, isSchema));
    for (const key in value) {
      if (!isSchema && this.fieldOf(key).hasSign) return true;
      if (this.areBelow(value[key as keyof object], isSchema)) return true;
    }
    return false;
  }

  fieldOf(key: string): Field {
    let field = this.#fields.get(key);
    if (field) return field;
    const lead = key && `${key.slice(-40).replace(/[_.]|(?<=[a-z])(?=[A-Z])/g, " ")} `;
    const squashed = squash(key);
    field = {
      lead,
      squashed,
      secretForm: secretFormOf(squashed),
      hasSign: hasSign(key) || hasSign(lead),
      mayBeFrame: mayBeFrame(key),
      mayBeValue: /[\d@ ]/.test(key),
    };
    if (this.#fields.size >= MOST_FIELDS) this.#fields.clear();
    this.#fields.set(key, field);
    return field;
  }
}

/** A set would hash the whole text, which takes half as long as the search. */
function slotOf(text: string): number {
  return (text.length * 61 + text.charCodeAt(text.length >> 1) * 31 + text.charCodeAt(text.length >> 2)) % SLOTS;
}
