import { bisect } from "../../core/util/collections.js";
import { TextIndex } from "./text-index.js";

const BETWEEN = "\0";

/** Finds the first of some texts that holds a value. */
export class SourceSearch<Source extends { text: string }> {
  private readonly index: TextIndex;
  /** Where each source ends in the joined text. */
  private readonly ends: number[];

  /** `fold` is applied to the texts and to each value. */
  constructor(
    private readonly sources: Source[],
    private readonly fold: (text: string) => string = String,
  ) {
    const texts = sources.map(({ text }) => fold(text));
    let end = 0;
    this.ends = texts.map((text) => {
      end += text.length + BETWEEN.length;
      return end;
    });
    this.index = new TextIndex(texts.join(BETWEEN));
  }

  firstWith(value: string): Source | undefined {
    const position = this.index.indexOf(this.fold(value));
    return position < 0 ? undefined : this.sources[bisect(this.ends, (end) => end > position)];
  }
}

/** A fold that ignores letter case and punctuation. */
export function squash(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .toLowerCase();
}
