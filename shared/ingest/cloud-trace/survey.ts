/** The steps that find every trace around a window, and its session, reading as little content as they can. */

import { z } from "zod";
import { formatCount } from "../../core/wording/figures.js";
import { FetchRefused, MAX_TRACES } from "../sources/source-reader.js";
import { hexId } from "../telemetry/signals/ids.js";
import { cheapestRoute } from "./cheapest-route.js";
import { collect, planCollection } from "./collect.js";
import { estimateTraces, PROBES } from "./estimate.js";
import { hintsOf } from "./hints.js";
import { outlineOf } from "./outline.js";
import { CONVERSATION_LABEL, entriesOfConversations, GEN_AI_FILTERS } from "./query-filters.js";
import { LIST_UNITS, PAGE_SIZE, secondsFor, secondsForLogs, secondsToScanLogs } from "./quotas.js";
import { announceAndWait, type Reader, readListings, type Step } from "./reader.js";
import type { Sighting } from "./sightings.js";
import { SETTLE_MILLISECONDS } from "./window.js";

/** An estimate is rough, so nearer to the limit than this the count decides. */
const MAX_ESTIMATE = 1.2 * MAX_TRACES;
/** A smaller survey is over sooner than its estimate would be. */
const ESTIMATE_FROM = 5 * PAGE_SIZE.ROOTSPAN;

const entrySchema = z.object({ trace: z.string(), labels: z.object({ [CONVERSATION_LABEL]: z.string().min(1) }) });

/** A ROOTSPAN page holds 1,000 traces for the price of 100 whole ones. */
async function listRoots(reader: Reader): Promise<void> {
  const { cursor, sightings } = reader;
  cursor.listings ??= GEN_AI_FILTERS.map((filter) => ({ filter, ...cursor.range }));
  // The task before this one may have ended during the estimate.
  await sizeUp(reader);
  await readListings(reader, "ROOTSPAN", async (traces, { filter }) => {
    for (const { id, start, end, conversation } of traces.flatMap((trace) => outlineOf(trace) ?? [])) {
      if (!sightings.get(id)) sightings.note(id, { start, end, conversation, family: GEN_AI_FILTERS.indexOf(filter) });
    }
    if (sightings.size > MAX_TRACES) throw tooMany(reader, sightings.size);
    await sizeUp(reader);
  });
}

/** Once a survey proves large, says how long it will take, or refuses it before that time is spent. */
async function sizeUp(reader: Reader): Promise<void> {
  const { cursor, sightings, intake } = reader;
  const listing = cursor.listings?.[0];
  if (!listing || sightings.size < ESTIMATE_FROM || cursor.probes.counts.length === PROBES) return;
  const traces = await estimateTraces(reader, listing);
  if (traces > MAX_ESTIMATE) throw tooMany(reader, traces);
  // The windows have missed the traffic, or the listing is nearly done.
  if (traces <= sightings.size) return;
  const pages = Math.ceil((traces - sightings.size) / PAGE_SIZE.ROOTSPAN);
  const scan = unplaced(reader).length > sightings.size / 2 ? secondsToScanLogs(traces) : 0;
  intake.announce(traces, secondsFor("trace", pages * LIST_UNITS) + scan);
}

function tooMany({ project }: Reader, traces: number): FetchRefused {
  const [found, limit] = [traces, MAX_TRACES].map(formatCount);
  return new FetchRefused(
    `The project ${project} has about ${found} traces or more in the window and the time around it, and the limit is ${limit}, whatever the sample or filters. Choose a shorter window, name sessions by id, or read a Logging sink's files: see docs/google-cloud.md.`,
  );
}

function waitToSettle(reader: Reader): Promise<void> {
  return announceAndWait(reader, reader.cursor.range.to + SETTLE_MILLISECONDS);
}

async function listHints(reader: Reader): Promise<void> {
  const { cursor, sightings, options } = reader;
  if (sightings.size <= PAGE_SIZE.COMPLETE) return;
  cursor.listings ??= hintsOf(options.filters)
    .flat()
    .flatMap(({ subject, queries }) => queries.map((filter) => ({ filter, subject, ...cursor.range })));
  await readListings(reader, "ROOTSPAN", (traces, { subject = "" }) => {
    for (const trace of traces) {
      const sighting = sightings.get(outlineOf(trace)?.id ?? "");
      if (sighting) sightings.note(sighting.id, { hints: [...sighting.hints, subject] });
    }
  });
}

function unplaced({ sightings }: Reader): Sighting[] {
  return sightings.all().filter(({ conversation }) => conversation === null);
}

/** Where the root span does not name the conversation, the log events may, and their quota is far the larger. */
async function scanLogs(reader: Reader): Promise<void> {
  const { cursor, sightings, requests } = reader;
  if (cursor.pageToken === null) {
    const { units } = cheapestRoute(sightings.all(), new Set(unplaced(reader)), cursor.range);
    if (units <= LIST_UNITS || secondsFor("trace", units) <= secondsToScanLogs(sightings.size)) return;
  }
  do {
    const page = await requests.listEntries(entriesOfConversations(cursor.range), cursor.pageToken);
    for (const { trace, labels } of page.items.flatMap((entry) => entrySchema.safeParse(entry).data ?? [])) {
      const sighting = sightings.get(hexId(trace.split("/").at(-1), 16) ?? "");
      // Entries come oldest first, and a trace's first call is not that of a sub-agent with an id of its own.
      if (sighting?.conversation === null && sighting.start !== null) {
        sightings.note(sighting.id, { conversation: labels[CONVERSATION_LABEL] });
      }
    }
    cursor.pageToken = page.nextPageToken;
  } while (cursor.pageToken !== null);
}

/** Only their own spans can place the rest. They are stored, so none is paid for twice. */
async function readUnplaced(reader: Reader): Promise<void> {
  const wanted = unplaced(reader);
  if (reader.cursor.listings === null) {
    const seconds = planCollection(reader, wanted);
    if (wanted.length > PAGE_SIZE.COMPLETE)
      reader.intake.announce(wanted.length, seconds + secondsForLogs(wanted.length));
  }
  await collect(reader, wanted);
}

export const SURVEY: Step[] = [waitToSettle, listRoots, listHints, scanLogs, readUnplaced];
