import { caseSchema } from "../../core/model/case.js";
import { caseResultSchema } from "../../core/model/result.js";
import type { Blobs, ByteRange } from "../../core/ports.js";
import { parseJson } from "../../core/util/json.js";
import { caseIdOf, type EvaluatedCase, linesOf, type ReportedRun } from "./result-files.js";

export interface LocatedCase extends EvaluatedCase {
  /** Where its lines are in cases.jsonl and results.jsonl. */
  ranges: { case: ByteRange; result: ByteRange };
}

interface Wanted {
  /** How many to pass over at the start. */
  skip?: number;
  ids?: ReadonlySet<string>;
}

/** A run's cases with their results, which the two files hold in one order. Only the wanted ones are parsed. */
export async function* eachEvaluated(
  blobs: Blobs,
  run: ReportedRun,
  { skip = 0, ids }: Wanted = {},
): AsyncGenerator<LocatedCase> {
  const results = linesOf(blobs, run, "results.jsonl");
  let [caseRange, resultRange] = [BEFORE_START, BEFORE_START];
  let seen = 0;
  try {
    for await (const caseLine of linesOf(blobs, run, "cases.jsonl")) {
      const { done, value: resultLine } = await results.next();
      if (done) throw new Error("Stored data is damaged: a run has fewer results than cases.");
      caseRange = following(caseRange, Buffer.byteLength(caseLine));
      resultRange = following(resultRange, Buffer.byteLength(resultLine));
      if (seen++ >= skip && (!ids || ids.has(caseIdOf(resultLine))))
        yield { ...parseEvaluated(caseLine, resultLine), ranges: { case: caseRange, result: resultRange } };
    }
  } finally {
    await results.return(undefined);
  }
}

export function parseEvaluated(caseLine: string, resultLine: string): EvaluatedCase {
  return { case: caseSchema.parse(parseJson(caseLine)), result: caseResultSchema.parse(parseJson(resultLine)) };
}

export const BEFORE_START: ByteRange = { start: -1, end: -1 };

/** A range leaves out its line's break. */
export function following({ end }: ByteRange, bytes: number): ByteRange {
  return { start: end + 1, end: end + 1 + bytes };
}
