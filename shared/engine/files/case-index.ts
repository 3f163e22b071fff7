/** A row for each case of a run, with the place of its lines, so that a list or one case needs no scan of the results. */

import { randomUUID } from "node:crypto";
import { CASE_INDEXES } from "../../core/catalog/rollups.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Blobs } from "../../core/ports.js";
import { resultKey, runFolder } from "../../core/storage/layout.js";
import { ConflictError } from "../../core/util/errors.js";
import { readAhead } from "../../core/util/streams.js";
import type { Platform } from "../platform.js";
import { IndexPart, type IndexRow, indexRowOf } from "./case-index-part.js";
import { eachEvaluated, parseEvaluated } from "./each-evaluated.js";
import type { EvaluatedCase, ReportedRun } from "./result-files.js";
import { readSummary } from "./summary.js";

/** An index is written and searched a part at a time, so neither needs more memory for a larger run. */
export const CASES_A_PART = 10_000;
/** A smaller run's index is made in a moment, when somebody first opens it. */
const INDEX_AHEAD_FROM = 500;

type Ports = Pick<Platform, "blobs" | "catalog">;

/** By an index's folder. Requests that come meanwhile wait for the same work. */
const underWay = new Map<string, Promise<void>>();

/** Its parts, in the order of the run's files. Those that are missing are written first. */
export async function openCaseIndex(ports: Ports, run: ReportedRun): Promise<IndexPart[]> {
  const { cases } = await readSummary(ports.blobs, run);
  for (;;) {
    const parts = await advance(ports, run, cases, () => false);
    if (parts) return parts;
  }
}

/** Makes a large run's index before anybody asks for it. False if it stopped short: the next call goes on from there. */
export async function indexAhead(ports: Ports, run: ReportedRun, mustStop: () => boolean): Promise<boolean> {
  const { cases } = await readSummary(ports.blobs, run);
  return cases < INDEX_AHEAD_FROM || (await advance(ports, run, cases, mustStop)) !== undefined;
}

export async function readIndexedCase(ports: Ports, run: ReportedRun, id: string): Promise<EvaluatedCase | undefined> {
  for await (const row of readAhead(await openCaseIndex(ports, run), (part) => part.find(id), 8)) {
    if (row) return readRow(ports.blobs, run, row);
  }
  return undefined;
}

/** It quotes each case's request, so it goes when content is taken out of the run's files. */
export async function dropCaseIndex({ blobs, catalog }: Ports, runId: string): Promise<void> {
  const [known] = await catalog.get(CASE_INDEXES, [runId]);
  if (!known) return;
  await catalog.delete(CASE_INDEXES, [runId]);
  await remove(blobs, known.key);
}

/** The parts, if they are all there now. */
async function advance(
  ports: Ports,
  run: ReportedRun,
  cases: number,
  mustStop: () => boolean,
): Promise<IndexPart[] | undefined> {
  const { blobs, catalog } = ports;
  const folder = await folderOf(ports, run);
  const length = Math.ceil(cases / CASES_A_PART);
  const parts = Array.from({ length }, (_, index) => new IndexPart(blobs, `${folder}${index}.`));
  // They are written in order.
  const isWhole = async (): Promise<boolean> => (await parts.at(-1)?.exists()) ?? true;
  if (!underWay.has(folder) && (await isWhole())) return parts;

  const work = underWay.get(folder) ?? writeParts(blobs, run, parts, mustStop).finally(() => underWay.delete(folder));
  underWay.set(folder, work);
  await work;
  const [kept] = await catalog.get(CASE_INDEXES, [run.id]);
  if (kept?.key === folder) return (await isWhole()) ? parts : undefined;
  // It was dropped meanwhile, and what has been written since may quote a deleted case.
  await remove(blobs, folder);
  return undefined;
}

async function writeParts(blobs: Blobs, run: ReportedRun, parts: IndexPart[], mustStop: () => boolean): Promise<void> {
  let done = 0;
  while (await parts[done]?.exists()) done++;
  const rows: IndexRow[] = [];
  for await (const evaluated of eachEvaluated(blobs, run, { skip: done * CASES_A_PART })) {
    if (rows.push(indexRowOf(evaluated)) < CASES_A_PART) continue;
    await parts[done++]?.write(rows.splice(0));
    if (mustStop()) return;
  }
  if (rows.length > 0) await parts[done++]?.write(rows);
  if (done < parts.length) throw new Error("Stored data is damaged: a run has fewer cases than its summary says.");
}

/** Of the index of the run's current results. Format 1 kept one file, whose rows have no diagnosis. */
async function folderOf({ blobs, catalog }: Ports, { id, reported }: ReportedRun): Promise<string> {
  const [known] = await catalog.get(CASE_INDEXES, [id]);
  const isCurrent = (row: typeof known): boolean => row?.generation === reported && isFolder(row.key);
  if (known && isCurrent(known)) return known.key;
  if (known && known.generation > reported) throw new ConflictError("The run has just got newer results. Try again.");
  const key = `${runFolder(id)}${reported}/index.${randomUUID()}/`;
  const made = { formatVersion: FORMAT_VERSION, runId: id, generation: reported, key } as const;
  const kept = await catalog.update(CASE_INDEXES, id, (row) => (isCurrent(row) ? undefined : made));
  if (known) await remove(blobs, known.key);
  return kept?.key ?? key;
}

function isFolder(key: string): boolean {
  return key.endsWith("/");
}

function remove(blobs: Blobs, key: string): Promise<void> {
  return isFolder(key) ? blobs.deleteFolder(key) : blobs.delete([key]);
}

async function readRow(blobs: Blobs, { id, reported }: ReportedRun, { ranges }: IndexRow): Promise<EvaluatedCase> {
  const [subject, result] = await Promise.all([
    blobs.read(resultKey(id, reported, "cases.jsonl"), ranges.case),
    blobs.read(resultKey(id, reported, "results.jsonl"), ranges.result),
  ]);
  return parseEvaluated(String(subject), String(result));
}
