import { z } from "zod";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";

type Issue = z.core.$ZodIssue;

const { localeError } = z.locales.en();

const TYPES: Partial<Record<string, string>> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
};

const FORMATS: Partial<Record<string, string>> = {
  url: "a whole link",
  datetime: "a time such as 2026-05-04T09:30:00Z",
};

/** What to give in place of a refused value: the schema's own sentence if it has one, and never the validator's. */
export function remedyFor(issue: Issue): string {
  // The message of a wrong type names the input's, which the issue no longer holds.
  const isValidators = issue.code === "invalid_type" || issue.message === localeError(issue as z.core.$ZodRawIssue);
  return isValidators ? inPlainWords(issue) : issue.message.replace(/\.?$/, ".");
}

function inPlainWords(issue: Issue): string {
  switch (issue.code) {
    case "invalid_type":
      return `Give ${TYPES[issue.expected] ?? "an object"}.`;
    case "invalid_value":
      return `Give ${issue.values.length > 1 ? "one of " : ""}${issue.values.map(String).join(", ")}.`;
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "It cannot be empty.";
      return `Give ${issue.inclusive ? "at least" : "more than"} ${amountOf(issue.minimum, issue.origin)}.`;
    case "too_big":
      return `Give ${issue.inclusive ? "at most" : "less than"} ${amountOf(issue.maximum, issue.origin)}.`;
    case "invalid_format":
      return FORMATS[issue.format] ? `Give ${FORMATS[issue.format]}.` : "It is not written as this field takes it.";
    default:
      return "This field does not take that value.";
  }
}

function amountOf(limit: number | bigint, origin: string): string {
  if (origin === "string") return countOf(Number(limit), "character");
  return origin === "array" ? countOf(Number(limit), "item") : formatCount(Number(limit));
}
