/** One part of a run's index of cases: its rows, their words, and a head that is small enough to sort and filter by. */

import { LRUCache } from "lru-cache";
import { z } from "zod";
import { previewOf } from "../../core/conversation/preview.js";
import { type CaseRow, caseRowSchema, clusterIdsOf } from "../../core/model/report.js";
import type { Blobs } from "../../core/ports.js";
import { readDocument, writeDocument } from "../../core/storage/documents.js";
import { hashOf } from "../../core/util/hash.js";
import { oneLine } from "../../core/util/text.js";
import type { LocatedCase } from "./each-evaluated.js";

/** The heads in memory are those of this many cases, at about 40 bytes each. */
const CASES_IN_MEMORY = 2_000_000;

const ROOM_FOR_MARK = " ".repeat(',"deleted":true'.length);

const rangeSchema = z.object({ start: z.int(), end: z.int() });
const rowSchema = caseRowSchema.extend({ ranges: z.object({ case: rangeSchema, result: rangeSchema }) });
const numbers = z.array(z.number());

/** A place is a case's number within the part. */
const headSchema = z.object({
  /** Rows with all left out that does not decide their outcome. Thousands of cases share a few. */
  kinds: z.array(caseRowSchema),
  /** These three are by place. */
  kindAt: numbers,
  idHashes: numbers,
  rowEnds: numbers,
  /** The places of each cluster's cases, and of those that it explains. */
  clusters: z.array(z.object({ id: z.string(), members: numbers, explained: numbers })),
  versions: z.array(z.string()),
});

export type IndexRow = z.infer<typeof rowSchema>;
export type Head = z.infer<typeof headSchema>;

/** A head is never changed, so it never goes stale. */
const heads = new LRUCache<string, Head, Blobs>({
  maxSize: CASES_IN_MEMORY,
  sizeCalculation: ({ kindAt }) => kindAt.length + 100,
  ignoreFetchAbort: true,
  fetchMethod: (key, _stale, { context: blobs }) => readDocument(blobs, key, headSchema),
});

/** A part that is being filled. It holds text and numbers, which take far less memory than rows. */
export class PartDraft {
  readonly lines: string[] = [];
  readonly words: string[] = [];
  private readonly places = { kindAt: [] as number[], idHashes: [] as number[], rowEnds: [] as number[] };
  private readonly kinds = new Map<string, number>();
  private readonly clusters = new Map<string, Head["clusters"][number]>();
  private readonly versions = new Set<string>();

  /** Returns how many it has. */
  add(row: IndexRow): number {
    const { kindAt, idHashes, rowEnds } = this.places;
    for (const id of row.clusterIds) {
      const cluster = this.clusters.get(id) ?? { id, members: [], explained: [] };
      this.clusters.set(id, cluster);
      cluster.members.push(kindAt.length);
      if (row.diagnosis?.clusterId === id) cluster.explained.push(kindAt.length);
    }
    const kind = JSON.stringify(kindOf(row));
    const index = this.kinds.get(kind) ?? this.kinds.size;
    this.kinds.set(kind, index);
    kindAt.push(index);
    idHashes.push(idHashOf(row.id));
    if (row.agentVersion !== null) this.versions.add(row.agentVersion);
    const line = `${JSON.stringify(row)}${ROOM_FOR_MARK}\n`;
    rowEnds.push((rowEnds.at(-1) ?? 0) + Buffer.byteLength(line));
    this.words.push(wordsOf(row));
    return this.lines.push(line);
  }

  head(): Head {
    const kinds = [...this.kinds.keys()].map((kind) => JSON.parse(kind));
    return { ...this.places, kinds, clusters: [...this.clusters.values()], versions: [...this.versions] };
  }
}

export class IndexPart {
  constructor(
    private readonly blobs: Blobs,
    private readonly prefix: string,
  ) {}

  async exists(): Promise<boolean> {
    return this.blobs.exists(`${this.prefix}head.json`);
  }

  /** The head comes last, so it marks a whole part. Two writers at once write the same. */
  async write(draft: PartDraft): Promise<void> {
    await this.blobs.create(`${this.prefix}rows.jsonl`, draft.lines.join(""));
    await this.blobs.create(`${this.prefix}words.txt`, draft.words.join("\n"));
    await writeDocument(this.blobs, `${this.prefix}head.json`, draft.head());
  }

  /** Takes out what these cases' rows quote. Each row keeps its length, so the head stays as it is. */
  async erase(ids: ReadonlySet<string>): Promise<void> {
    const { idHashes, rowEnds } = await this.head();
    const hashes = new Set([...ids].map(idHashOf));
    const places = idHashes.flatMap((hash, place) => (hashes.has(hash) ? place : []));
    if (places.length === 0) return;
    const [rows, words] = await Promise.all([this.blobs.read(`${this.prefix}rows.jsonl`), this.words()]);
    for (const place of places) {
      const line = rows.subarray(rowEnds[place - 1] ?? 0, (rowEnds[place] ?? 0) - 1);
      const row = rowSchema.parse(JSON.parse(String(line)));
      if (!ids.has(row.id)) continue;
      const diagnosis = row.diagnosis && { ...row.diagnosis, summary: "" };
      const stub: IndexRow = { ...row, preview: "", diagnosis, deleted: true };
      line.fill(" ").write(JSON.stringify(stub));
      words[place] = wordsOf(stub);
    }
    await this.blobs.replace(`${this.prefix}rows.jsonl`, rows);
    await this.blobs.replace(`${this.prefix}words.txt`, words.join("\n"));
  }

  head(): Promise<Head> {
    return heads.forceFetch(`${this.prefix}head.json`, { context: this.blobs });
  }

  /** By place, what a search looks through, in lower case. */
  async words(): Promise<string[]> {
    return String(await this.blobs.read(`${this.prefix}words.txt`)).split("\n");
  }

  async row(place: number): Promise<IndexRow> {
    const { rowEnds } = await this.head();
    const range = { start: rowEnds[place - 1] ?? 0, end: rowEnds[place] ?? 0 };
    return rowSchema.parse(JSON.parse(String(await this.blobs.read(`${this.prefix}rows.jsonl`, range))));
  }

  async find(id: string): Promise<IndexRow | undefined> {
    const [{ idHashes }, hash] = [await this.head(), idHashOf(id)];
    for (let place = idHashes.indexOf(hash); place >= 0; place = idHashes.indexOf(hash, place + 1)) {
      const row = await this.row(place);
      if (row.id === id) return row;
    }
    return undefined;
  }
}

export function indexRowOf({ case: subject, result, ranges }: LocatedCase): IndexRow {
  const diagnosis = result.diagnosis && { ...result.diagnosis, summary: oneLine(result.diagnosis.summary, 300) };
  const listed = { preview: previewOf(subject), scores: result.scores, diagnosis, clusterIds: clusterIdsOf(result) };
  return rowSchema.parse({ ...subject, ...listed, ranges });
}

/** Of a score's value only whether it is perfect counts, and of a diagnosis only whether it has a cluster. */
function kindOf({ ranges: _, scores, diagnosis, ...row }: IndexRow): CaseRow {
  const plain = Object.entries(scores).map(([name, score]) => [name, { ...score, score: Number(score.score === 1) }]);
  return {
    ...row,
    ...{ id: "", agent: null, agentVersion: null, preview: "", clusterIds: [] },
    scores: Object.fromEntries(plain),
    diagnosis: diagnosis && { summary: "", blame: "unknown", clusterId: diagnosis.clusterId && "some" },
  };
}

function wordsOf({ id, preview, agent, agentVersion, diagnosis }: CaseRow): string {
  return [id, preview, agent, agentVersion, diagnosis?.summary].join(" ").replaceAll("\n", " ").toLowerCase();
}

function idHashOf(id: string): number {
  return Number.parseInt(hashOf(id).slice(0, 7), 16);
}
