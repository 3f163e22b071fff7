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

/** Its key is new each time that an index is begun, so a head never goes stale. */
const heads = new LRUCache<string, Head, Blobs>({
  maxSize: CASES_IN_MEMORY,
  sizeCalculation: ({ kindAt }) => kindAt.length + 100,
  ignoreFetchAbort: true,
  fetchMethod: (key, _stale, { context: blobs }) => readDocument(blobs, key, headSchema),
});

export class IndexPart {
  constructor(
    private readonly blobs: Blobs,
    private readonly prefix: string,
  ) {}

  async exists(): Promise<boolean> {
    return heads.has(`${this.prefix}head.json`) || this.blobs.exists(`${this.prefix}head.json`);
  }

  /** The head comes last, so it marks a whole part. Two writers at once write the same. */
  async write(rows: IndexRow[]): Promise<void> {
    const lines = rows.map((row) => `${JSON.stringify(row)}\n`);
    await this.blobs.create(`${this.prefix}rows.jsonl`, lines.join(""));
    await this.blobs.create(`${this.prefix}words.txt`, rows.map(wordsOf).join("\n"));
    await writeDocument(this.blobs, `${this.prefix}head.json`, headOf(rows, lines));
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
  // A copy, since a cut string keeps the whole conversation alive that it was cut from.
  return structuredClone(rowSchema.parse({ ...subject, ...listed, ranges }));
}

function headOf(rows: IndexRow[], lines: string[]): Head {
  const kinds = new Map<string, number>();
  const clusters = new Map<string, Head["clusters"][number]>();
  const kindAt = rows.map((row, place) => {
    for (const id of row.clusterIds) {
      const cluster = clusters.get(id) ?? { id, members: [], explained: [] };
      clusters.set(id, cluster);
      cluster.members.push(place);
      if (row.diagnosis?.clusterId === id) cluster.explained.push(place);
    }
    const kind = JSON.stringify(kindOf(row));
    const index = kinds.get(kind) ?? kinds.size;
    kinds.set(kind, index);
    return index;
  });
  let end = 0;
  return {
    kinds: [...kinds.keys()].map((kind) => JSON.parse(kind)),
    kindAt,
    idHashes: rows.map(({ id }) => idHashOf(id)),
    rowEnds: lines.map((line) => {
      end += Buffer.byteLength(line);
      return end;
    }),
    clusters: [...clusters.values()],
    versions: [...new Set(rows.flatMap(({ agentVersion }) => agentVersion ?? []))],
  };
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
