import type { Problem } from "../../core/model/rejection.js";
import type { Line } from "./conversations/join-lines.js";
import type { Signal } from "./signal.js";
import type { Fields } from "./values.js";

export type Item =
  ({ type: "conversation" } & Line) | { type: "signal"; signal: Signal } | { type: "problem"; problem: Problem };

/** Reads a JSON object of one format, and gives undefined for an object of any other. */
export type RecordFormat = (record: Fields) => Item[] | undefined;

export function problemItem(reason: string, remedy: string): Item {
  return { type: "problem", problem: { reason, remedy } };
}
