import { describeProject, projectNamed } from "../model/sources.js";
import type { Summary } from "../model/summary.js";
import { countOf } from "./figures.js";

/** Undefined unless the run was asked to write its scores back. */
export function describeWriteBack({ writeBack }: Pick<Summary, "writeBack">): string | undefined {
  if (!writeBack) return undefined;
  const { written, notFound, unwritten, error } = writeBack;
  return [
    `Wrote ${countOf(written, "score")} to ${describeProject(projectNamed(writeBack.project))}.`,
    notFound > 0 && `Left out ${countOf(notFound, "score")} for traces that it does not have.`,
    error !== null &&
      `Could not ${unwritten > 0 ? `write ${countOf(unwritten, "score")}` : "update earlier scores"}. ${error}`,
  ]
    .filter(Boolean)
    .join(" ");
}
