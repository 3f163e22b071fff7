import { existsSync } from "node:fs";
import { mkdir, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Input, Run } from "../../shared/core/model/run.js";
import type { Blobs } from "../../shared/core/ports.js";
import { RESULT_FILES, resultKey } from "../../shared/core/storage/layout.js";
import { messageOf, UsageError } from "../../shared/core/util/errors.js";
import { assertReplaceable, writeWhole } from "./own-files.js";

export async function makeOutFolder(out: string): Promise<void> {
  if (out.startsWith("gs://")) {
    throw new UsageError("--out takes a folder on this machine. A run in the cloud writes to its output bucket too.");
  }
  await mkdir(out, { recursive: true }).catch((error: unknown) => {
    throw new UsageError(`--out ${out} cannot be used as a folder: ${messageOf(error)}`);
  });
}

/** Finds out before any work is done whether the results can go there. */
export async function prepareOutFolder(out: string, inputs: Input[]): Promise<void> {
  await makeOutFolder(out);
  const real = (paths: string[]): Promise<string[]> =>
    Promise.all(paths.filter(existsSync).map((path) => realpath(path)));
  const taken = new Set(await real(RESULT_FILES.map((file) => join(out, file))));
  const clash = taken.size > 0 && (await real(inputs.map(({ location }) => location))).find((path) => taken.has(path));
  if (clash) throw new UsageError(`--out ${out} would overwrite the input ${clash}. Choose another folder.`);
  await assertOwnResults(out);
}

async function assertOwnResults(out: string): Promise<void> {
  for (const file of RESULT_FILES) await assertReplaceable("--out", join(out, file), file);
}

/** The summary comes last, so a folder that has one is whole. A run that has not reported yet has only its summary. */
export async function fillOutFolder(out: string, blobs: Blobs, run: Run, json: string): Promise<void> {
  // A run can take hours, in which a file may have come.
  await assertOwnResults(out);
  const summary = join(out, "summary.json");
  await rm(summary, { force: true });
  for (const file of RESULT_FILES.filter((name) => name !== "summary.json")) {
    if (run.reported) await writeWhole(join(out, file), blobs.stream(resultKey(run.id, run.reported, file)));
    else await rm(join(out, file), { force: true });
  }
  await writeWhole(summary, json);
}
