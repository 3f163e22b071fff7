import { z } from "zod";
import { formatVersionSchema } from "../../core/model/format.js";
import type { Blobs } from "../../core/ports.js";
import { splitLines } from "../../core/storage/documents.js";
import { compareText } from "../../core/util/collections.js";
import { parseJson } from "../../core/util/json.js";
import { readAhead } from "../../core/util/streams.js";
import { isOver, type Size } from "../../ingest/telemetry/size.js";
import { type Partition, readSlices } from "./partitions.js";

const PARALLEL_READS = 8;

export interface GroupLimit<Item> {
  limit: Size;
  /** Adds a record to its group's size. */
  measure(total: Size, record: Item): void;
}

export interface Group<Item> {
  /** In the order in which they were written. Of a group that is too large, only the first. */
  records: Item[];
  isTooLarge: boolean;
}

/**
 * A partition's records by key, in hash order. No cut can part the records of one key, so these are measured as they
 * are read, and let go once they pass the limit.
 */
export async function readGroups<Item>(
  blobs: Blobs,
  partition: Partition,
  schema: z.ZodType<Item>,
  bound?: GroupLimit<NoInfer<Item>>,
): Promise<Group<Item>[]> {
  const lineSchema = z.object({ formatVersion: formatVersionSchema, hash: z.string(), record: schema });
  const groups = new Map<string, Group<Item> & { size: Size }>();
  const slices = readAhead(await readSlices(blobs, partition), (slice) => blobs.read(slice.key, slice), PARALLEL_READS);
  for await (const bytes of slices) {
    for (const line of splitLines(bytes)) {
      const { hash, record } = lineSchema.parse(parseJson(String(line)));
      const group = groups.get(hash) ?? { records: [], isTooLarge: false, size: { length: 0, values: 0 } };
      groups.set(hash, group);
      if (group.isTooLarge) continue;
      group.records.push(record);
      bound?.measure(group.size, record);
      group.isTooLarge = bound !== undefined && isOver(group.size, bound.limit);
      if (group.isTooLarge) group.records.length = 1;
    }
  }

  // A sample can end inside a partition.
  let wanted = partition.records;
  return [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, { records, isTooLarge }]) => {
      const taken = records.slice(0, wanted);
      wanted -= taken.length;
      return taken.length > 0 ? [{ records: taken, isTooLarge }] : [];
    });
}
