import { z } from "zod";
import { caseSchema } from "../../core/model/case.js";
import { caseResultSchema } from "../../core/model/result.js";
import type { Run, RunOptions } from "../../core/model/run.js";
import type { Summary } from "../../core/model/summary.js";
import type { Blobs } from "../../core/ports.js";
import { type ResultFile, resultKey } from "../../core/storage/layout.js";
import { UsageError } from "../../core/util/errors.js";
import { tryParseJson } from "../../core/util/json.js";
import { linesIn } from "../../core/util/streams.js";
import { readSummary } from "../../engine/files/summary.js";

/** A run's result files, wherever they are. */
export interface RunResults {
  summary: Summary;
  /** A folder of results does not hold them. */
  options?: RunOptions;
  /** Only so many cases are read. The files are in the order of the ids' hashes, so their start is a fair sample. */
  sample?: number;
  open(file: ResultFile): AsyncIterable<Buffer>;
}

export async function storedResults(blobs: Blobs, run: Run): Promise<RunResults> {
  const { id, name, reported, options } = run;
  if (reported === null) throw new UsageError(`The run ${name} has no results to compare: its state is ${run.state}.`);
  return {
    summary: await readSummary(blobs, run),
    options,
    open: (file) => blobs.stream(resultKey(id, reported, file)),
  };
}

const entrySchema = z.object({
  case: caseSchema
    .pick({
      id: true,
      scope: true,
      conversationId: true,
      traceIds: true,
      agent: true,
      agentVersion: true,
      attributes: true,
      messages: true,
      gaps: true,
    })
    .partial({ agent: true }),
  result: caseResultSchema,
});

export type Entry = z.infer<typeof entrySchema>;

/** Each case with its result. It is parsed only if it is asked for. */
export async function* entriesOf(run: RunResults): AsyncGenerator<() => Entry> {
  const results = linesOf(run, "results.jsonl");
  let count = 0;
  try {
    for await (const line of linesOf(run, "cases.jsonl")) {
      if (count === run.sample) return;
      const { value = "" } = await results.next();
      const number = ++count;
      yield () => {
        const { data } = entrySchema.safeParse({ case: tryParseJson(line), result: tryParseJson(value) });
        if (data && data.case.id === data.result.caseId) return data;
        throw damaged(run, `case ${number} of cases.jsonl and results.jsonl cannot be read as one case`);
      };
    }
  } finally {
    await results.return(undefined);
  }
  if (count !== run.summary.cases) throw damaged(run, `cases.jsonl has ${count} of its ${run.summary.cases} cases`);
}

export function damaged({ summary }: RunResults, what: string): UsageError {
  return new UsageError(
    `The result files of ${summary.name} are damaged: ${what}. Write them again with lossmap show RUN --out DIR.`,
  );
}

async function* linesOf(run: RunResults, file: ResultFile): AsyncGenerator<string, undefined> {
  for await (const line of linesIn(run.open(file))) {
    const trimmed = line.trim();
    if (trimmed) yield trimmed;
  }
}
