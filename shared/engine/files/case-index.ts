/** A row for each case of a run, with the place of its lines, so that a list or one case needs no scan of the results. */

import { randomUUID } from "node:crypto";
import { CASE_INDEXES } from "../../core/catalog/rollups.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Run } from "../../core/model/run.js";
import type { Blobs } from "../../core/ports.js";
import { resultKey, runFolder } from "../../core/storage/layout.js";
import { ConflictError } from "../../core/util/errors.js";
import { readAhead } from "../../core/util/streams.js";
import type { Platform } from "../platform.js";
import { IndexPart, type IndexRow, indexRowOf, PartDraft } from "./case-index-part.js";
import { BEFORE_START, eachEvaluated, following, parseEvaluated } from "./each-evaluated.js";
import type { EvaluatedCase, ReportedRun } from "./result-files.js";
import type { ReportedRow } from "./shards.js";
import { readSummary } from "./summary.js";

/** An index is written and searched a part at a time, so neither needs more memory for a larger run. */
export const CASES_A_PART = 10_000;
/** A smaller run's index is made in a moment from its results, when somebody first opens it. */
export const INDEX_AHEAD_FROM = 500;

type Ports = Pick<Platform, "blobs" | "catalog">;

/** By an index's folder. Requests that come meanwhile wait for the same work. */
const underWay = new Map<string, Promise<void>>();

/** Writes a large run's index as the run is reported, so that nobody waits for it. It takes the rows in the files' order. */
export class IndexWriter {
  private draft = new PartDraft();
  private parts = 0;
  private ranges = { case: BEFORE_START, result: BEFORE_START };

  constructor(
    private readonly blobs: Blobs,
    private readonly run: Pick<Run, "id" | "generation">,
  ) {}

  async add(rows: ReportedRow[]): Promise<void> {
    for (const { id, agent, agentVersion, preview, scores, diagnosis, clusterIds, lineBytes } of rows) {
      const { case: subject, result } = this.ranges;
      this.ranges = { case: following(subject, lineBytes.case), result: following(result, lineBytes.result) };
      const row = { id, agent, agentVersion, preview, scores, diagnosis, clusterIds, ranges: this.ranges };
      if (this.draft.add(row) === CASES_A_PART) await this.writePart();
    }
  }

  async end(): Promise<void> {
    if (this.draft.lines.length >= (this.parts > 0 ? 1 : INDEX_AHEAD_FROM)) await this.writePart();
  }

  private async writePart(): Promise<void> {
    await partOf(this.blobs, reportedFolder(this.run.id, this.run.generation), this.parts++).write(this.draft);
    this.draft = new PartDraft();
  }
}

/** Its parts, in the order of the run's files. Those that are missing are written first. */
export async function openCaseIndex(ports: Ports, run: ReportedRun): Promise<IndexPart[]> {
  const { cases } = await readSummary(ports.blobs, run);
  for (;;) {
    const parts = await advance(ports, run, cases, () => false);
    if (parts) return parts;
  }
}

/** For a large run that was reported without one, as in format 1. False if it stopped short: the next call goes on. */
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

/** An index quotes each case's request. The one that came with the results is mended, and any other goes. */
export async function eraseFromCaseIndex(ports: Ports, run: Run, ids: ReadonlySet<string>): Promise<void> {
  const { blobs } = ports;
  await dropCaseIndex(ports, run.id);
  for (let generation = 1; generation <= run.generation; generation++) {
    const folder = reportedFolder(run.id, generation);
    if (generation !== run.reported) await blobs.deleteFolder(folder);
    else for (let at = 0; await partOf(blobs, folder, at).exists(); at++) await partOf(blobs, folder, at).erase(ids);
  }
}

/** Removes the index that was made from the run's results. */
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
  const partsIn = (folder: string): IndexPart[] =>
    Array.from({ length: Math.ceil(cases / CASES_A_PART) }, (_, at) => partOf(blobs, folder, at));
  const reported = partsIn(reportedFolder(run.id, run.reported));
  if (await isWhole(reported)) return reported;
  const folder = await folderOf(ports, run);
  const parts = partsIn(folder);
  if (!underWay.has(folder) && (await isWhole(parts))) return parts;

  const work = underWay.get(folder) ?? writeParts(blobs, run, parts, mustStop).finally(() => underWay.delete(folder));
  underWay.set(folder, work);
  await work;
  const [kept] = await catalog.get(CASE_INDEXES, [run.id]);
  if (kept?.key === folder) return (await isWhole(parts)) ? parts : undefined;
  // It was dropped meanwhile, and what has been written since may quote a deleted case.
  await remove(blobs, folder);
  return undefined;
}

/** They are written in order. */
async function isWhole(parts: IndexPart[]): Promise<boolean> {
  return (await parts.at(-1)?.exists()) ?? true;
}

function partOf(blobs: Blobs, folder: string, at: number): IndexPart {
  return new IndexPart(blobs, `${folder}${at}.`);
}

function reportedFolder(runId: string, generation: number): string {
  return `${runFolder(runId)}${generation}/index/`;
}

async function writeParts(blobs: Blobs, run: ReportedRun, parts: IndexPart[], mustStop: () => boolean): Promise<void> {
  let done = 0;
  while (await parts[done]?.exists()) done++;
  let draft = new PartDraft();
  for await (const evaluated of eachEvaluated(blobs, run, { skip: done * CASES_A_PART })) {
    if (draft.add(indexRowOf(evaluated)) < CASES_A_PART) continue;
    await parts[done++]?.write(draft);
    draft = new PartDraft();
    if (mustStop()) return;
  }
  if (draft.lines.length > 0) await parts[done++]?.write(draft);
  if (done < parts.length) throw new Error("Stored data is damaged: a run has fewer cases than its summary says.");
}

/** Of the index that is made from the run's current results. Format 1 kept one file, whose rows have no diagnosis. */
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
