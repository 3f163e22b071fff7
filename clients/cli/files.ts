import { mkdir, readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { decodeText } from "../../shared/core/util/decode.js";
import { messageOf, UsageError } from "../../shared/core/util/errors.js";
import { assertReplaceable, writeWhole } from "../backends/own-files.js";
import { plainLines } from "./terminal/plain.js";

const MAX_MEBIBYTES = 64;

/** A small file that a person wrote. */
export async function readTextFile(path: string): Promise<string> {
  const { size } = await stat(path).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}`);
  });
  if (size > MAX_MEBIBYTES * 2 ** 20) throw new UsageError(`${path} is over the limit of ${MAX_MEBIBYTES} MiB.`);
  return decodeText(await readFile(path));
}

const OUTPUTS = ["junit", "markdown", "html"] as const;
type Output = (typeof OUTPUTS)[number];

/** Comes before the work whose results they are to hold. */
export async function checkOutputFiles(flags: Partial<Record<Output, string>>): Promise<void> {
  for (const kind of OUTPUTS) if (flags[kind] !== undefined) await assertReplaceable(`--${kind}`, flags[kind], kind);
}

export async function writeOutputFile(kind: Output, path: string, content: string): Promise<void> {
  await checkOutputFiles({ [kind]: path });
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeWhole(path, content);
  } catch (error) {
    throw new UsageError(`--${kind} ${path} cannot be written: ${messageOf(error)}`);
  }
}

export async function print(content: AsyncIterable<string> | string[]): Promise<void> {
  for await (const text of content) {
    // A trace's text must not act on a terminal, and a pipe must get it unchanged.
    const failure = await new Promise((done) =>
      process.stdout.write(process.stdout.isTTY ? plainLines(text) : text, done),
    );
    if (failure) return;
  }
}
