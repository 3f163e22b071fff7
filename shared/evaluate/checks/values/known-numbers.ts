import { leavesOf } from "../../../core/conversation/text.js";
import { tryParseJson } from "../../../core/util/json.js";
import { type Figure, numbersIn } from "../../../ingest/finders/figures.js";
import { followsByArithmetic, followsByConversion, followsFromSeries, roundsTo } from "./derivation.js";

const FEW_NUMBERS = 20;
/** A number in words, in other digits or with an exponent. */
const UNREAD_NUMBER =
  /\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)(?:ty|teen)|hundred|thousand)\b|[^\P{Nd}0-9]|\.\d{1,17}e[+-]?\d/iu;
/** In characters of evidence, which a figure that is not copied exactly is held against from end to end. */
const SEARCH_BUDGET = 200_000_000;

/** The numbers that an agent has met so far in a conversation. */
export class KnownNumbers {
  private readonly values = new Set<number>();
  private readonly texts: string[] = [];
  /** Like values: those under one key of a JSON result. Only a figure that is not found needs them. */
  private readonly series = new Map<string, number[]>();
  private textsInSeries = 0;
  private characters = 0;
  private searched = 0;
  private hasUnreadNumbers = false;

  read(text: string): void {
    this.texts.push(text);
    this.hasUnreadNumbers ||= UNREAD_NUMBER.test(text);
    this.characters += text.length;
    for (const value of numbersIn(text)) this.values.add(value);
  }

  add({ readings, text }: Figure): void {
    this.characters += text.length;
    for (const { value } of readings) this.values.add(value);
  }

  areMany(): boolean {
    return this.values.size > FEW_NUMBERS;
  }

  hasExactly({ readings }: Figure): boolean {
    return readings.some(({ value }) => this.values.has(value));
  }

  /** Counts one more search. False once a case has had its share, which keeps the time linear in its size. */
  maySearch(): boolean {
    this.searched += this.characters;
    return this.searched <= SEARCH_BUDGET;
  }

  /** Whether the figure is one of them, perhaps rounded, or is the end of a longer number. */
  includes({ text, readings }: Figure): boolean {
    return (
      readings.some((reading) => [...this.values].some((known) => roundsTo(reading, known))) ||
      (/^\d{4,}$/.test(text) && this.texts.some((source) => source.includes(text)))
    );
  }

  /** Whether it is one of them in hundreds, thousands or any larger power of ten. */
  hasScaled({ readings }: Figure): boolean {
    return readings.some((reading) =>
      [...this.values].some((known) => {
        const power = Math.round(Math.log10(known / reading.value));
        return power >= 2 && roundsTo(reading, known / 10 ** power);
      }),
    );
  }

  /** Within a tenth of one of them. */
  isNear({ readings }: Figure): boolean {
    return readings.some(({ value }) => [...this.values].some((known) => Math.abs(known - value) <= value / 10));
  }

  /** `unit` is the text that follows the figure. */
  convertsTo({ readings }: Figure, unit: string): boolean {
    return readings.some((reading) => followsByConversion(reading, unit, [...this.values]));
  }

  /** Whether it is a total, mean, count or difference of like values. */
  summarises({ readings }: Figure): boolean {
    for (const text of this.texts.slice(this.textsInSeries)) {
      for (const { path, value } of leavesOf(tryParseJson(text))) {
        const key = path.findLast((step) => typeof step === "string") ?? "";
        const series = this.series.get(key) ?? [];
        series.push(typeof value === "number" ? value : 0);
        this.series.set(key, series);
      }
    }
    this.textsInSeries = this.texts.length;
    return readings.some((reading) => [...this.series.values()].some((series) => followsFromSeries(reading, series)));
  }

  canYield({ readings }: Figure): boolean {
    return this.hasUnreadNumbers || readings.some((reading) => followsByArithmetic(reading, [...this.values]));
  }
}
