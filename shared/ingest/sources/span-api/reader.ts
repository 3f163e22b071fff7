import { ApiFault } from "../retries.js";
import type { Turn } from "../source-reader.js";
import type { Cursor } from "./cursor.js";
import type { Sighting } from "./sightings.js";
import { type Ask, type SpanApi, type SpanPage, type SpanQuery, TOO_LARGE } from "./span-api.js";

/** Their ids must fit in an address, which proxies limit to 8 KiB. */
export const BATCH_TRACES = 100;

export function inBatches(traceIds: string[]): string[][] {
  const length = Math.ceil(traceIds.length / BATCH_TRACES);
  return Array.from({ length }, (_, at) => traceIds.slice(at * BATCH_TRACES, (at + 1) * BATCH_TRACES));
}

/** What the steps of a reading work with. */
export interface Reader extends Omit<Turn, "cursor"> {
  api: SpanApi;
  ask: Ask;
  cursor: Cursor;
  settleMilliseconds: number;
  sightings: Map<string, Sighting>;
  /** What this turn has added to them. */
  newSightings: Sighting[];
}

/** Any request may end the turn. The next turn then calls the step again, and it goes on from the cursor. */
export type Step = (reader: Reader) => Promise<void>;

/** The query's page at the cursor. */
export async function readPage(reader: Reader, query: SpanQuery, withContent: boolean): Promise<SpanPage> {
  const { api, ask, cursor, project } = reader;
  try {
    const { pageSpans: limit, pageToken, longKeys } = cursor;
    const page = await api.list(ask, project, { query, withContent, limit, pageToken, longKeys });
    // A server passes over a parameter that it does not know, and would give the whole project for every batch.
    if ("traceIds" in query && page.spans.some(({ traceId }) => !query.traceIds.includes(traceId)))
      throw new ApiFault(200, "It cannot list spans by their trace.");
    if (pageToken !== null && page.nextPageToken === pageToken) throw new ApiFault(200, "It gives one page again.");
    return page;
  } catch (error) {
    if (!(error instanceof ApiFault) || error.status !== TOO_LARGE || cursor.pageSpans === 1) throw error;
    cursor.pageSpans = Math.ceil(cursor.pageSpans / 4);
    return readPage(reader, query, withContent);
  }
}
