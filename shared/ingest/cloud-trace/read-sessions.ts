import { rankOf } from "../case-ids.js";
import { type Candidate, chooseSessions } from "../sources/choose-sessions.js";
import { collect, planCollection } from "./collect.js";
import type { Cursor } from "./cursor.js";
import { hintTest } from "./hints.js";
import { BATCH_TRACES, secondsForLogs } from "./quotas.js";
import { readBatch } from "./read-batch.js";
import type { Reader } from "./reader.js";
import type { Sighting } from "./sightings.js";

/** A round reads at most this many times what all rounds before it did. */
const MAX_GROWTH = 4;

interface Batch {
  traces: Sighting[];
  /** It holds only whole sessions, so its cases are those that the pipeline will build. */
  isWhole: boolean;
}

/**
 * Reads the chosen sessions. With a sample it does so in rounds, in the pipeline's hash order, until enough cases
 * pass the filters: the sample is then the one that reading everything would have given.
 */
export async function readSessions(reader: Reader): Promise<void> {
  const { cursor, options, sightings, intake } = reader;
  // A look-up has noted the ids that led nowhere, too.
  const found = sightings.all().filter(({ stored }) => stored || !options.filters.ids?.length);
  const { candidates, ruledOut } = chooseSessions(found, options, hintTest(found, options.filters));
  for (;;) {
    cursor.round ??= { first: 0, end: roundEnd(candidates, 0, cursor, options.sample), batch: 0 };
    const { round } = cursor;
    const chosen = candidates.slice(round.first, round.end);
    const traces = chosen.flatMap((candidate) => candidate.traces);
    if (cursor.listings === null) {
      intake.announce(traces.length, planCollection(reader, traces) + secondsForLogs(traces.length));
    }
    await collect(reader, traces);

    for (const batch of batchesOf(chosen).slice(round.batch)) {
      const signals = await readBatch(reader, batch.traces);
      const counts = batch.isWhole && round.end < candidates.length;
      if (counts) cursor.matched.push(...(await intake.matchingCases(signals)).map(rankOf));
      round.batch++;
    }

    const end = roundEnd(candidates, round.end, cursor, options.sample);
    if (end === round.end) {
      cursor.unread = candidates.slice(end).reduce((sum, { cases }) => sum + cases, ruledOut);
      return;
    }
    cursor.round = { first: round.end, end, batch: 0 };
    cursor.listings = null;
  }
}

/** Where the round that starts at `first` ends, going by the share of sessions that has matched so far. */
function roundEnd(
  candidates: Candidate<Sighting>[],
  first: number,
  { matched }: Cursor,
  sample: number | undefined,
): number {
  const next = candidates[first];
  if (sample === undefined || !next) return candidates.length;
  const unranked = candidates.filter(({ rank }) => rank === "").length;
  if (first === 0) return Math.min(unranked + sample, candidates.length);
  const certain = matched.filter((rank) => rank < next.rank).length;
  if (certain >= sample) return first;
  const more = Math.ceil((first - unranked) * Math.min((sample - certain) / certain, MAX_GROWTH));
  return Math.min(first + more, candidates.length);
}

function batchesOf(candidates: Candidate<Sighting>[]): Batch[] {
  const batches: Batch[] = [];
  for (const { traces, rank } of candidates) {
    const isWhole = rank !== "" && traces.length <= BATCH_TRACES;
    for (let first = 0; first < traces.length; first += BATCH_TRACES) {
      const part = traces.slice(first, first + BATCH_TRACES);
      const last = batches.at(-1);
      if (last?.isWhole === isWhole && last.traces.length + part.length <= BATCH_TRACES) last.traces.push(...part);
      else batches.push({ traces: part, isWhole });
    }
  }
  return batches;
}
