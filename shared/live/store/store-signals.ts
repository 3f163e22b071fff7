import pMap from "p-map";
import type { TraceRow } from "../../core/catalog/sessions.js";
import type { Problem } from "../../core/model/rejection.js";
import { groupBy } from "../../core/util/collections.js";
import type { Platform } from "../../engine/platform.js";
import { maskSignal } from "../../ingest/masking/mask-telemetry.js";
import { openMasker } from "../../ingest/masking/open-masker.js";
import { type TakenRatings, takeRatings } from "../../ingest/ratings/events.js";
import type { Signal } from "../../ingest/telemetry/signal.js";
import { openUploads, rejoin } from "./join-stored.js";
import { AT_ONCE } from "./limits.js";
import { noteAgents } from "./note-agents.js";
import { addPart } from "./parts.js";
import { storeRatings } from "./ratings/store.js";
import { refreshSessions } from "./refresh.js";
import { regroup } from "./regroup.js";
import { type Provenance, sessionIdsOf } from "./rows.js";

export interface Refusal {
  traceId: string;
  signals: Signal[];
  problem: Problem;
}

/**
 * Stores spans, logs and the ratings in them, and resolves once the lists show them. Each step can be repeated, so
 * sending the same signals again completes what a crash cut short.
 */
export async function storeSignals(
  platform: Platform,
  signals: Signal[],
  provenance: Provenance,
): Promise<{ rows: TraceRow[]; ratings: number; refusals: Refusal[] }> {
  const { catalog } = platform;
  const withUploads = await openUploads(platform);
  const masker = await openMasker(platform, platform.masking);
  const refusals: Refusal[] = [];
  const store = async ([traceId, own]: [string, Signal[]]): Promise<TraceRow> => {
    const { row, problem } = await addPart(platform, traceId, own, provenance);
    if (problem) refusals.push({ traceId, signals: own, problem });
    return rejoin(platform, row, withUploads);
  };
  const taken = takeRatings(masker ? signals.map((signal) => maskSignal(masker, signal)) : signals, masker);
  const rows = await pMap(
    groupBy(taken.signals, ({ traceId }) => traceId),
    store,
    { concurrency: AT_ONCE },
  );
  const groups = groupBy(
    rows.filter(({ grouping }) => grouping),
    ({ grouping }) => grouping?.key,
  );
  const placed = await pMap(groups.values(), (group) => regroup(catalog, group), { concurrency: AT_ONCE });
  await noteAgents(catalog, rows);
  await refreshSessions(platform, sessionIdsOf(rows.concat(placed.flat())));
  const unrated = taken.problems.concat(await storeRatings(platform, taken.ratings, masker));
  return { rows, ratings: taken.ratings.length, refusals: refusals.concat(unrated.map(refusalOfRating)) };
}

/** It stands for one log record. A span that held the event is stored all the same. */
function refusalOfRating({ signal, problem }: TakenRatings["problems"][number]): Refusal {
  const signals = signal.span ? [] : [{ ...signal, events: signal.events.slice(0, 1) }];
  return { traceId: signal.traceId, signals, problem };
}
