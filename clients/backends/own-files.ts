/**
 * lossmap replaces only files that it wrote. It knows them by their content, so that holds for one that another home,
 * machine or release wrote. The Python SDK has the same marks for the files that it saves.
 */
import { createReadStream } from "node:fs";
import { lstat, open, rm, stat, writeFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { messageOf, UsageError } from "../../shared/core/util/errors.js";
import { linesIn } from "../../shared/core/util/streams.js";

const HEAD_BYTES = 4096;

/** How each kind of file opens. */
const OPENINGS = {
  "summary.json": /^\{\s*"formatVersion": \d+,\s*"runId":/,
  "cases.jsonl": /^\{"formatVersion":\d+,"id":/,
  "results.jsonl": /^\{"formatVersion":\d+,"caseId":/,
  "clusters.json": /^\{\s*"formatVersion": \d+,\s*"clusters":/,
  "rejected.jsonl": /^\{"formatVersion":\d+,"(?:source|line|traceId|reason)":/,
  "report.html": /^<!doctype html>\n.*\n<title>lossmap report</s,
  html: /^<!doctype html>\n.*\n<title>lossmap comparison</s,
  markdown: /^## lossmap: /,
  junit: /^<\?xml .*\n<testsuites name="lossmap"/,
  export:
    /^\ufeffcase_id,metric,outcome,score,basis,|^\{"analysis_time":"[^"]*","results":\[\n|^\{"metadata":\{"candidate_names":.*"eval_case_results":\[\n|^\{"resourceLogs":.{0,99}"stringValue":"lossmap"/,
};

/** People add cases of their own to a regression set, so each of its lines must be one that an export has. */
const LINE_OF_SET = /"lossmap":\{|"invocation_id":"lossmap\/|"From the lossmap run |^\{"eval_cases":\[$|^(?:\]\})?$/;

type FileKind = keyof typeof OPENINGS;

/** Refuses unless nothing would be lost by writing such a file there. `option` is the flag that names the place. */
export async function assertReplaceable(option: string, path: string, kind: FileKind): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory()) throw new UsageError(`${option} ${path} cannot be written: it is a folder.`);
  // A device or a pipe, such as /dev/stdout, holds nothing.
  if (!found?.isFile() || found.size === 0) return;
  const isOurs = await isOwn(path, kind).catch((error: unknown) => {
    throw new UsageError(`${option} would replace ${path}, which cannot be read: ${messageOf(error)}`);
  });
  if (isOurs) return;
  throw new UsageError(
    `${option} would replace ${path}, which is not a file of that kind as lossmap wrote it. Move it, or choose another place.`,
  );
}

/** A stump could pass for the whole file, or not be known as lossmap's own and so block the next try. */
export async function writeWhole(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  // A file that cannot be opened is unharmed, and stays.
  const file = await open(path, "w");
  await writeFile(file, content)
    .finally(() => file.close())
    .catch(async (error: unknown) => {
      if ((await lstat(path).catch(() => undefined))?.isFile()) await rm(path);
      throw error;
    });
}

async function isOwn(path: string, kind: FileKind): Promise<boolean> {
  if (OPENINGS[kind].test(String(await buffer(createReadStream(path, { end: HEAD_BYTES }))))) return true;
  if (kind !== "export") return false;
  for await (const line of linesIn(createReadStream(path))) if (!LINE_OF_SET.test(line)) return false;
  return true;
}
