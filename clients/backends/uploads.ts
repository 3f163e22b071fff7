import { dirname, relative, resolve, sep } from "node:path";
import pMap from "p-map";
import { FileSource, STANDARD_INPUT } from "../../shared/adapters/local/file-source.js";
import type { Input } from "../../shared/core/model/run.js";
import type { Blobs } from "../../shared/core/ports.js";
import { withoutResults } from "../../shared/engine/runs/start-run.js";
import { copyOf } from "../../shared/ingest/masking/copy-input.js";
import type { Masker } from "../../shared/ingest/masking/masker.js";

const PARALLEL_UPLOADS = 8;

export interface Upload {
  /** Its name in the run's folder of uploads. */
  key: string;
  /** Absent for standard input. */
  file?: Input;
}

/** Each input's files get its number, which keeps their order and keeps equal names apart. A file goes up once. */
export async function planUploads(inputs: string[], ignored: string[]): Promise<Upload[]> {
  const source = new FileSource({ ignored });
  const uploads = new Map<string, Upload>();
  for (const [index, input] of inputs.entries()) {
    const number = String(index + 1).padStart(String(inputs.length).length, "0");
    if (input === STANDARD_INPUT) uploads.set(input, { key: `${number}-standard-input` });
    else {
      for (const file of withoutResults(await source.list(input))) {
        const key = `${number}-${relative(dirname(resolve(input)), file.location).replaceAll(sep, "/")}`;
        if (!uploads.has(file.location)) uploads.set(file.location, { key, file });
      }
    }
  }
  return [...uploads.values()];
}

export async function sendUploads(blobs: Blobs, folder: string, uploads: Upload[], masker?: Masker): Promise<void> {
  const source = new FileSource();
  const send = ({ key, file }: Upload): Promise<unknown> =>
    blobs.create(folder + key, copyOf(file ? source.open(file.location) : process.stdin, masker));
  await pMap(uploads, send, { concurrency: PARALLEL_UPLOADS });
}
