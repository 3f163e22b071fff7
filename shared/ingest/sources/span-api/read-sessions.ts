import { sumBy } from "../../../core/util/collections.js";
import { rankOf } from "../../case-ids.js";
import { type Candidate, chooseSessions } from "../choose-sessions.js";
import { LOOK_BACK_MILLISECONDS } from "../source-reader.js";
import { BATCH_TRACES, type Reader, readPage } from "./reader.js";
import { type Sighting, signalsOf } from "./sightings.js";
import type { ListedSpan } from "./span-api.js";

/** Half a page, so that a batch is nearly always read in one request although its traces have grown. */
const BATCH_SPANS = 500;

const UNFINISHED = {
  reason: "The trace is still under way: it has spans of the last minutes, and no root span yet.",
  remedy: "Run again when it has ended.",
};
const LOST_TRACE = {
  reason: "The trace was listed, and then not found.",
  remedy: "It was deleted meanwhile. If not, run again.",
};

interface Batch {
  traces: Sighting[];
  /** The place of its first session among the candidates. */
  first: number;
  /** It holds only whole sessions, so its cases are those that the pipeline will build. */
  isWhole: boolean;
}

/**
 * Reads the chosen sessions by their traces' ids, so a trace comes whole wherever the window or a page ends. With a
 * sample it goes in the pipeline's hash order until enough cases pass the filters: the sample is then the one that
 * reading everything would have given.
 */
export async function readSessions(reader: Reader): Promise<void> {
  const { cursor, options, sightings, intake } = reader;
  const { candidates } = chooseSessions([...sightings.values()], options);
  const batches = batchesOf(candidates);
  if (cursor.queries === null && options.sample === undefined) {
    intake.announce(
      sumBy(candidates, ({ traces }) => traces.length),
      0,
    );
  }
  cursor.queries = [];
  for (const batch of batches.slice(cursor.batch)) {
    const rank = candidates[batch.first]?.rank ?? "";
    if (options.sample !== undefined && cursor.matched.filter((each) => each < rank).length >= options.sample) {
      cursor.unread = sumBy(candidates.slice(batch.first), ({ cases }) => cases);
      return;
    }
    await readBatch(reader, batch);
    cursor.batch++;
  }
}

async function readBatch(reader: Reader, { traces, isWhole }: Batch): Promise<void> {
  const { intake, options, cursor } = reader;
  const unfinished = traces.filter((trace) => isUnfinished(reader, trace));
  const wanted = traces.filter((trace) => !unfinished.includes(trace));
  const spans = wanted.length > 0 ? await readTraces(reader, wanted) : [];
  if (spans) {
    const found = new Set(spans.map(({ traceId }) => traceId));
    for (const { id } of wanted) if (!found.has(id)) await intake.reject(LOST_TRACE, id);
    if (isWhole && options.sample !== undefined)
      cursor.matched.push(...(await intake.matchingCases(signalsOf(spans))).map(rankOf));
  }
  for (const { id } of unfinished) await intake.reject(UNFINISHED, id);
}

/** Hands the intake their spans, and returns them unless that took several goes, for their number or a turn's end. */
async function readTraces(reader: Reader, traces: Sighting[]): Promise<ListedSpan[] | undefined> {
  const { cursor, intake } = reader;
  // Nothing is known of when a trace began until its root has been seen.
  const starts = traces.map(({ start, hasRoot }) => (hasRoot && start ? start - LOOK_BACK_MILLISECONDS : 0));
  const query = { traceIds: traces.map(({ id }) => id), notBefore: Math.min(...starts) };
  const handOver = async (spans: ListedSpan[]): Promise<void> => {
    for (const { items, traceId } of spans) {
      for (const item of items) if (item.type === "problem") await intake.reject(item.problem, traceId);
    }
    if (spans.length > 0) await intake.add(signalsOf(spans));
  };
  const held: ListedSpan[] = [];
  let holdsAll = cursor.pageToken === null;
  try {
    do {
      if (held.length >= cursor.pageSpans) {
        await handOver(held.splice(0));
        holdsAll = false;
      }
      const page = await readPage(reader, query, true);
      held.push(...page.spans);
      cursor.pageToken = page.nextPageToken;
    } while (cursor.pageToken !== null);
  } finally {
    await handOver(held);
  }
  return holdsAll ? held : undefined;
}

/** A span is sent when it ends, so the root comes last. Without the rest, the agent would seem to have given no reply. */
function isUnfinished({ cursor, settleMilliseconds }: Reader, { hasRoot, end }: Sighting): boolean {
  const settled = cursor.startedAt - settleMilliseconds;
  return !hasRoot && cursor.range.to > settled && end !== null && end > settled;
}

function batchesOf(candidates: Candidate<Sighting>[]): Batch[] {
  const fits = (traces: Sighting[]): boolean =>
    traces.length <= BATCH_TRACES && sumBy(traces, ({ spans }) => spans) <= BATCH_SPANS;
  const batches: Batch[] = [];
  for (const [first, { traces, rank }] of candidates.entries()) {
    const isWhole = rank !== "" && fits(traces);
    for (const part of isWhole ? [traces] : traces.map((trace) => [trace])) {
      const last = batches.at(-1);
      if (last?.isWhole === isWhole && fits([...last.traces, ...part])) last.traces.push(...part);
      else batches.push({ traces: [...part], first, isWhole });
    }
  }
  return batches;
}
