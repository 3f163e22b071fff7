import pMap from "p-map";
import { allRows } from "../../../shared/core/catalog/queries.js";
import { agentDayKey, SCORE_BATCHES, type ScoreBatch } from "../../../shared/core/catalog/rollups.js";
import { compareText, groupBy } from "../../../shared/core/util/collections.js";
import type { Server } from "../../../shared/live/server.js";
import type { SideChoice } from "../../../shared/results/compare/compare.js";
import { unreplaced } from "../../../shared/results/rollups/newest.js";
import { shortHash } from "../../../shared/results/rollups/score-batches.js";
import { coveredBy, readWindow, type Window } from "../agents/window.js";
import { ApiError, fieldError } from "../http/errors.js";

/** Each is read while the caller waits. */
const MOST_RUNS = 200;
const PARALLEL_READS = 16;
const SIMULATED = "simulated ";

type Versions = Record<"baseVersion" | "newVersion", string>;

/**
 * Each version's cases, once each, from the newest runs of one scope and judge. Where both versions have them, those
 * are of real users, and a judge's.
 */
export async function versionSides(
  server: Server,
  agent: string,
  versions: Versions,
  window: Window,
): Promise<[SideChoice, SideChoice]> {
  const [base, next] = await Promise.all([batchesOf("baseVersion"), batchesOf("newVersion")]);
  const shared = [...groupBy(next, setupOf).keys()].filter((setup) => base.some((batch) => setupOf(batch) === setup));
  const real = shared.filter((each) => !each.startsWith(SIMULATED));
  const setups = real.length > 0 ? real : shared;
  const setup = setups.find((each) => !each.endsWith(" ")) ?? setups[0];
  if (setup === undefined) {
    throw new ApiError(409, "No judge has scored both versions at one scope. Evaluate them in one run.");
  }
  const alike = (batches: ScoreBatch[]): ScoreBatch[] => batches.filter((batch) => setupOf(batch) === setup);
  // A downloaded page has nothing else to say which days it covers.
  const { from, below } = coveredBy(server, window, []);
  const days = `${from ? ` since ${from}` : ""}${below ? ` before ${below}` : ""}`;
  return [sideOf(alike(base), versions.baseVersion, days), sideOf(alike(next), versions.newVersion, days)];

  async function batchesOf(field: keyof Versions): Promise<ScoreBatch[]> {
    const batches = await readBatches(server, agent, versions[field], window);
    const period = window.since || window.until ? " in this period" : "";
    if (batches.length === 0)
      throw fieldError(field, `No run that is still kept has a case of this agent and version${period}.`);
    return batches;
  }
}

/** Newest first, with that version's entries alone, and only of runs whose results still exist. */
async function readBatches(server: Server, agent: string, version: string, window: Window): Promise<ScoreBatch[]> {
  const { catalog, state } = server.platform;
  const days = (await readWindow(server, agent, window)).filter(({ versions }) =>
    versions.some((each) => each.version === version),
  );
  const all = await pMap(
    days,
    (day) => allRows(catalog, SCORE_BATCHES, { where: { agentDay: agentDayKey(day) }, order: "runCreatedAt" }),
    { concurrency: PARALLEL_READS },
  );
  const batches = all
    .flat()
    .map((batch) => ({ ...batch, entries: batch.entries.filter((entry) => entry.version === version) }))
    .filter(({ entries }) => entries.length > 0)
    .sort((a, b) => compareText(b.runCreatedAt, a.runCreatedAt));
  const newest = [...new Set(batches.map(({ runId }) => runId))].slice(0, MOST_RUNS);
  const runs = await pMap(newest, (id) => state.getRun(id), { concurrency: PARALLEL_READS });
  const kept = new Set(runs.flatMap((run) => (run?.reported ? [run.id] : [])));
  return batches.filter(({ runId }) => kept.has(runId));
}

function setupOf({ series }: ScoreBatch): string {
  const users = series[0]?.simulated ? SIMULATED : "";
  return `${users}${series[0]?.scope} ${series.find(({ judge }) => judge !== null)?.judge ?? ""}`;
}

function sideOf(newestFirst: ScoreBatch[], agentVersion: string, days: string): SideChoice {
  const newest = unreplaced(
    newestFirst
      .toReversed()
      .flatMap(({ runId, generation, entries }) => entries.map((entry) => ({ runId, generation, entry }))),
  );
  const chosen = new Set(newest.map(({ runId, entry }) => `${runId} ${entry.caseId}`));
  return {
    runs: [...new Set(newest.map(({ runId }) => runId))],
    agentVersion,
    label: `version ${agentVersion}${days}${newestFirst[0]?.series[0]?.simulated ? " with simulated users" : ""}`,
    keep: (runId, caseId) => chosen.has(`${runId} ${shortHash(caseId)}`),
  };
}
