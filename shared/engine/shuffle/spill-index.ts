import { z } from "zod";
import { formatVersionSchema } from "../../core/model/format.js";
import type { Blobs } from "../../core/ports.js";
import { parseJsonLines } from "../../core/storage/documents.js";
import { readAhead } from "../../core/util/streams.js";

/** A bucket holds the records whose hashes start with the same digits. */
export const BUCKET_DIGITS = 4;
export const BUCKETS = 16 ** BUCKET_DIGITS;

const spillSchema = z.object({
  formatVersion: formatVersionSchema,
  key: z.string(),
  buckets: z.array(z.object({ at: z.int(), bytes: z.int(), records: z.int() })),
});

/** A blob of records in hash order, and how much of it each bucket takes. An index has a line for each. */
export type Spill = z.infer<typeof spillSchema>;

export async function* readSpills(blobs: Blobs, indexKeys: string[]): AsyncGenerator<Spill> {
  // Indexes wait as bytes, which take a fraction of the memory of their objects.
  const stored = readAhead(indexKeys, (key) => blobs.read(key));
  for await (const bytes of stored) yield* parseJsonLines(bytes, spillSchema);
}
