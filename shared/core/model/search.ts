/** What sessions are searched by. It has no schema, so that the console's bundle can take it. */
import type { Run } from "./run.js";
import type { SessionFilter } from "./selection.js";

/** Gravest first. A case takes the gravest outcome of its scores. */
export const OUTCOMES = [
  "failed",
  "known_failure",
  "incomplete",
  "minor",
  "nothing_found",
  "passed",
  "measured",
  "skipped",
] as const;

export const NOT_EVALUATED = "not_evaluated";

export const SEARCH_FIELDS = ["search", "user", "attribute", "metric", "outcome", "cluster"] as const;

export function isSearch(filter: SessionFilter): boolean {
  return SEARCH_FIELDS.some((field) => filter[field]);
}

/** The input of a run whose sessions were named one by one, or found by a search. */
export const CHOSEN_SESSIONS = "chosen sessions";

/** Its cases are no fair sample of the agent's. */
export function isHandPicked({ inputs }: Pick<Run, "inputs">): boolean {
  return inputs.includes(CHOSEN_SESSIONS);
}
