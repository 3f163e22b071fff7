import pMap from "p-map";
import { z } from "zod";
import type { CaseRow } from "../../../shared/core/model/report.js";
import { OUTCOMES } from "../../../shared/core/model/search.js";
import { readAhead } from "../../../shared/core/util/streams.js";
import { CASES_A_PART, openCaseIndex } from "../../../shared/engine/files/case-index.js";
import type { Head, IndexPart } from "../../../shared/engine/files/case-index-part.js";
import type { ReportedRun } from "../../../shared/engine/files/result-files.js";
import { readSummary } from "../../../shared/engine/files/summary.js";
import type { Platform } from "../../../shared/engine/platform.js";
import { chosenMetrics, SHOW_OPTIONS, tagsOf } from "../../../shared/ui/cases/filter.js";
import { metricsOf } from "../../../shared/ui/metric.js";
import { caseOutcome } from "../../../shared/ui/outcome.js";
import { fieldError } from "../http/errors.js";
import { type Page, slicePage } from "../http/paging.js";
import { currentClusters } from "./current-clusters.js";

const PARTS_AT_ONCE = 8;
const ROWS_AT_ONCE = 50;

export const caseFilterSchema = z.strictObject({
  search: z
    .string()
    .max(500)
    .optional()
    .describe("Words in the id, the request, the agent, the diagnosis or a cluster's title."),
  metric: z.string().optional().describe("Go by this metric alone."),
  show: z.enum(SHOW_OPTIONS.map(({ value }) => value)).optional(),
  cluster: z.string().optional().describe("The id of a cluster."),
});

type Query = z.infer<typeof caseFilterSchema> & { limit: number; cursor?: string };

/** A word of a search, with the clusters whose titles hold it. */
interface Word {
  text: string;
  clusterIds: Set<string>;
}

/** A page of the cases that the HTML report would list for the same filter, and in its order. */
export async function findCases(
  platform: Platform,
  run: ReportedRun,
  query: Query,
): Promise<Page<CaseRow> & { total: number; available: string[] }> {
  const { metric, search = "", show, cluster } = query;
  const chosen = chosenMetrics(metricsOf(await readSummary(platform.blobs, run), []), metric);
  if (chosen.length === 0) throw fieldError("metric", "The run did not score that metric.");

  const [parts, words] = await Promise.all([openCaseIndex(platform, run), wordsOf(platform, run, search)]);
  const available = new Set<string>();
  /** Cases by their number in the run: those that the cluster explains by outcome, and then the others by outcome. */
  const ranks = [...OUTCOMES, ...OUTCOMES].map((): number[] => []);
  const read = async (part: IndexPart) => ({ head: await part.head(), hasWords: await searchIn(part, words) });
  let first = 0;
  for await (const { head, hasWords } of readAhead(parts, read, PARTS_AT_ONCE)) {
    const rankOf = head.kinds.map((kind) => {
      const tags = tagsOf(kind, chosen, metric);
      for (const tag of tags) available.add(tag);
      return !show || tags.includes(show) ? OUTCOMES.indexOf(caseOutcome(kind, chosen)) : undefined;
    });
    const own = head.clusters.find(({ id }) => id === cluster);
    const explained = new Set(own?.explained);
    for (const place of cluster ? (own?.members ?? []) : head.kindAt.keys()) {
      const rank = rankOf[head.kindAt[place] ?? 0];
      if (rank === undefined || hasWords?.[place] === false) continue;
      ranks[explained.has(place) ? rank : OUTCOMES.length + rank]?.push(first + place);
    }
    first += CASES_A_PART;
  }

  const found = ([] as number[]).concat(...ranks);
  const { items, next } = slicePage(found, query);
  const rowOf = async (number: number) =>
    (await parts[Math.floor(number / CASES_A_PART)]?.row(number % CASES_A_PART)) ?? [];
  const rows = (await pMap(items, rowOf, { concurrency: ROWS_AT_ONCE })).flat();
  return { items: rows.map(({ ranges: _, ...row }) => row), next, total: found.length, available: [...available] };
}

async function wordsOf(platform: Platform, run: ReportedRun, search: string): Promise<Word[]> {
  const texts = search.toLowerCase().split(/\s+/).filter(Boolean);
  const clusters = texts.length > 0 ? await currentClusters(platform, run) : [];
  return texts.map((text) => {
    const titled = clusters.filter(({ title }) => title.toLowerCase().includes(text));
    return { text, clusterIds: new Set(titled.map(({ id }) => id)) };
  });
}

/** By place, whether a case has all the words. */
async function searchIn(part: IndexPart, words: Word[]): Promise<boolean[] | undefined> {
  if (words.length === 0) return undefined;
  const [head, texts] = await Promise.all([part.head(), part.words()]);
  const sought = words.map(({ text, clusterIds }) => ({ text, inTitle: membersOf(head, clusterIds) }));
  return texts.map((own, place) => sought.every(({ text, inTitle }) => own.includes(text) || inTitle.has(place)));
}

function membersOf({ clusters }: Head, ids: Set<string>): Set<number> {
  return new Set(clusters.flatMap(({ id, members }) => (ids.has(id) ? members : [])));
}
