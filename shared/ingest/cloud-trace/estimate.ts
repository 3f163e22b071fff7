/** The Trace API gives no count, so the traces of a range are estimated from short windows of it. */

import { sumOf } from "../../core/util/collections.js";
import type { TimeRange } from "../sources/source-reader.js";
import type { Listing } from "./cursor.js";
import { PAGE_SIZE } from "./quotas.js";
import type { Reader } from "./reader.js";

export const PROBES = 12;
/** Of the range. At the limit of a survey, a window then holds a quarter of a page. */
const PROBE_SHARE = 1 / 2000;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** One in each twelfth of the range, at uneven places, so that they do not all meet a job that runs on the hour. */
function probeWindow({ from, to }: TimeRange, index: number): TimeRange {
  const place = index / PROBES + ((index * GOLDEN_RATIO) % 1) * (1 / PROBES - PROBE_SHARE);
  const start = from + Math.floor(place * (to - from));
  return { from: start, to: start + Math.floor(PROBE_SHARE * (to - from)) };
}

/** A window counts for at most a page, so that one burst cannot pass for the whole range's rate. */
export async function estimateTraces({ cursor: { probes }, requests }: Reader, listing: Listing): Promise<number> {
  while (probes.counts.length < PROBES) {
    const window = probeWindow(listing, probes.counts.length);
    const { pageToken } = probes;
    const page = await requests.listTraces({ view: "ROOTSPAN", filter: listing.filter, ...window, pageToken });
    probes.found = Math.min(probes.found + page.items.length, PAGE_SIZE.ROOTSPAN);
    probes.pageToken = probes.found < PAGE_SIZE.ROOTSPAN ? page.nextPageToken : null;
    if (probes.pageToken !== null) continue;
    probes.counts.push(probes.found);
    probes.found = 0;
  }
  const counted = sumOf(probes.counts);
  return Number((counted / PROBES / PROBE_SHARE).toPrecision(2));
}
