import { z } from "zod";
import { FORMAT_VERSION, formatVersionSchema } from "../model/format.js";
import type { Blobs } from "../ports.js";
import { parseJson, toJson } from "../util/json.js";

const LINE_FEED = 0x0a;

const envelopeSchema = z.object({ formatVersion: formatVersionSchema, data: z.unknown() });

/** A value that only lossmap reads back, with its format version. */
export function documentOf(data: unknown): string {
  return toJson({ formatVersion: FORMAT_VERSION, data });
}

export function parseDocument<T>(bytes: Buffer, schema: z.ZodType<T>): T {
  return schema.parse(envelopeSchema.parse(parseJson(String(bytes))).data);
}

export async function writeDocument(blobs: Blobs, key: string, data: unknown): Promise<string> {
  await blobs.create(key, documentOf(data));
  return key;
}

/** Never for what a task writes, since every attempt must find the first content. */
export function replaceDocument(blobs: Blobs, key: string, data: unknown): Promise<void> {
  return blobs.replace(key, documentOf(data));
}

export async function readDocument<T>(blobs: Blobs, key: string, schema: z.ZodType<T>): Promise<T> {
  return parseDocument(await blobs.read(key), schema);
}

export function toJsonLines(values: unknown[]): string {
  return values.map((value) => `${toJson(value)}\n`).join("");
}

/** Decoded a line at a time, since one character beyond Latin-1 doubles the size of the string that holds it. */
export function parseJsonLines<T>(bytes: Buffer, schema: z.ZodType<T>): T[] {
  return splitLines(bytes).map((line) => schema.parse(parseJson(String(line))));
}

/** Views of the lines that are not empty. */
export function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(LINE_FEED, start);
    const end = found < 0 ? bytes.length : found;
    if (end > start) lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return lines;
}
