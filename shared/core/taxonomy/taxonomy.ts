import type { RootCause } from "../model/cluster.js";
import type { Taxonomy } from "../model/result.js";
import { SAFETY_PATTERNS } from "./safety.js";
import { TASK_SUCCESS_PATTERNS } from "./task-success.js";
import { TOOL_USE_PATTERNS } from "./tool-use.js";

interface Pattern {
  id: string;
  name: string;
  category: string;
  description: string;
  /** Where the cause usually lies. */
  rootCause: RootCause;
  /** What usually helps. */
  advice: string;
  /** The nearest pattern of the other taxonomy, for a judge that names one from the wrong list. */
  counterpart?: string;
}

export const TAXONOMIES: Record<Taxonomy, readonly Pattern[]> = {
  task_success: TASK_SUCCESS_PATTERNS,
  tool_use: TOOL_USE_PATTERNS,
  safety: SAFETY_PATTERNS,
};

export type PatternId = (
  | typeof TASK_SUCCESS_PATTERNS
  | typeof TOOL_USE_PATTERNS
  | typeof SAFETY_PATTERNS
)[number]["id"];

/** For an imported verdict whose cause the record does not show. It is in no list, so no check or metric gives it. */
export const UNCLASSIFIED: Pattern = {
  id: "unclassified",
  name: "Unclassified",
  category: "Unclassified",
  description: "A rubric failed, and no pattern could be shown to be its cause.",
  rootCause: "prompt",
  advice: "The cause is not known. Read the rationales, or let a judge classify them.",
};

export function findPattern(taxonomy: Taxonomy, id: string): Pattern | undefined {
  return (
    TAXONOMIES[taxonomy].find((pattern) => pattern.id === id) ?? (id === UNCLASSIFIED.id ? UNCLASSIFIED : undefined)
  );
}

/** The pattern of that taxonomy which `id` is, or is nearest to. */
export function translatePattern(taxonomy: Taxonomy, id: string): Pattern | undefined {
  const foreign = findPattern(taxonomy === "tool_use" ? "task_success" : "tool_use", id);
  return findPattern(taxonomy, id) ?? findPattern(taxonomy, foreign?.counterpart ?? "");
}

export function patternIds(taxonomy: Taxonomy): string[] {
  return TAXONOMIES[taxonomy].map(({ id }) => id);
}

/** For the failures of a metric that names no pattern of its own. */
export function defaultPatternOf(taxonomy: Taxonomy): PatternId {
  return taxonomy === "tool_use" ? "incorrect_tool_selection" : "constraint_violation";
}
