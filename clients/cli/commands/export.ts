import { mkdir, realpath } from "node:fs/promises";
import { dirname } from "node:path";
import type { Input } from "../../../shared/core/model/run.js";
import { messageOf, UsageError } from "../../../shared/core/util/errors.js";
import { readInputs } from "../../../shared/engine/files/inputs.js";
import { findRun } from "../../../shared/engine/runs/find-run.js";
import { exportRun } from "../../../shared/results/export/export-run.js";
import type { ExportFormat } from "../../../shared/results/export/formats.js";
import type { BackendFlags } from "../../backends/backend.js";
import { assertReplaceable, writeWhole } from "../../backends/own-files.js";
import { print } from "../files.js";
import { plain } from "../terminal/plain.js";
import { withBackend } from "../with-backend.js";

type Flags = BackendFlags & { format: ExportFormat; cluster?: string[]; out?: string };

export function exportCommand(name: string, flags: Flags): Promise<void> {
  return withBackend(flags, async (backend) => {
    const run = await findRun(backend.state, name);
    const clusterIds = flags.cluster?.flatMap((list) => list.split(","));
    const { content } = await exportRun(backend, run, { format: flags.format, clusterIds });
    if (flags.out === undefined) return print(content);
    await save(flags.out, content, await readInputs(backend.blobs, run.id));
    process.stderr.write(`Wrote ${plain(flags.out)}\n`);
  });
}

async function save(out: string, content: AsyncIterable<string>, inputs: Input[]): Promise<void> {
  if (out.startsWith("gs://")) throw new UsageError("--out takes a file on this machine.");
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  const taken = await Promise.all(inputs.map(({ location }) => real(location)));
  if (taken.includes(await real(out)))
    throw new UsageError(`--out ${out} would overwrite an input of the run. Choose another file.`);
  await assertReplaceable("--out", out, "export");
  await mkdir(dirname(out), { recursive: true })
    .then(() => writeWhole(out, content))
    .catch((error: unknown) => {
      throw new UsageError(`--out ${out} cannot be written: ${messageOf(error)}`);
    });
}
