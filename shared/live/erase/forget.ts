import { allRows } from "../../core/catalog/queries.js";
import { ERASURES } from "../../core/catalog/sessions.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Run } from "../../core/model/run.js";
import { hasResults } from "../../engine/files/result-files.js";
import type { Platform } from "../../engine/platform.js";
import { cancelRun } from "../../engine/runs/cancel-run.js";
import { discardSimulation, isBeingPlayed } from "../../experiments/simulate/stored.js";
import { forgetRatings } from "../store/ratings/erase.js";
import { clearRun, refreshHistory } from "./clear-run.js";
import { deleteRun } from "./delete-run.js";
import { deleteNoted, noteStored } from "./delete-stored.js";
import { findContent, type InRun } from "./find-content.js";
import { type EraseOptions, isBusy } from "./is-busy.js";
import { eraseFromRun } from "./runs.js";
import type { Subject } from "./subject.js";

export interface Forgotten {
  traces: number;
  /** Those that name the user or the conversation. The others of a session go with it too. */
  ratings: number;
  /** Simulations that were cut short before they became runs. Each goes whole. */
  simulations: number;
  runs: {
    id: string;
    name: string;
    cases: number;
    /** `sealed` has also lost its work files. `deleted` had nothing but those. */
    outcome: "erased" | "sealed" | "deleted";
    /** The folder that has a copy of its results. */
    output?: string;
  }[];
  /** Runs that are under way, and may have the content or be about to read it. */
  busy: Pick<Run, "id" | "name">[];
}

/** Removes a user's or a session's content. Asking again completes what was cut short. */
export async function forget(platform: Platform, subject: Subject, options: EraseOptions): Promise<Forgotten> {
  const { catalog, state, answers } = platform;
  const content = await findContent(platform, subject);
  const busy = new Map<string, Pick<Run, "id" | "name">>();
  for (const { head } of content.simulations)
    if (isBeingPlayed(platform, head)) busy.set(head.runId, { id: head.runId, name: "A simulation" });
  const simulations = content.simulations.filter(({ head }) => !busy.has(head.runId));
  for (const run of content.runs) if (await isBusy(platform, run, options)) busy.set(run.id, run);
  const holding = content.holding.filter(({ run }) => !busy.has(run.id));
  const ratings = await forgetRatings(platform, subject, options.dryRun);
  const told = (): Forgotten => ({
    traces: content.traces,
    ratings,
    simulations: simulations.length,
    runs: holding.map(describe),
    busy: [...busy.values()].map(({ id, name }) => ({ id, name })),
  });
  if (options.dryRun) return told();

  // Both are on record before anything goes, since what has gone no longer leads to the rest.
  await noteStored(platform, content);
  const erasures = content.holding.flatMap(({ run, caseIds }) =>
    [...caseIds].map((caseId) => ({ formatVersion: FORMAT_VERSION, runId: run.id, caseId }) as const),
  );
  await catalog.put(ERASURES, erasures);
  for (const each of holding) {
    const run = await cancelRun(state, each.run);
    if (hasResults(run)) await clearRun(platform, { ...each, run });
    else {
      await answers.delete(await answers.paidBy([run.id]));
      await deleteRun(platform, run);
    }
  }
  await deleteNoted(platform);
  for (const each of simulations) await discardSimulation(platform, each);

  const waiting = new Set((await allRows(catalog, ERASURES, { order: "runId" })).map(({ runId }) => runId));
  for (const run of content.runs) {
    if (waiting.has(run.id) && !(await eraseFromRun(platform, run.id))) busy.set(run.id, run);
  }
  for (const run of content.runs) if (!busy.has(run.id)) await refreshHistory(platform, run);
  await catalog.purge({ rebuild: true });
  return told();
}

function describe({ run, caseIds, inWork }: InRun): Forgotten["runs"][number] {
  const outcome = hasResults(run) ? (inWork ? "sealed" : "erased") : "deleted";
  return { id: run.id, name: run.name, cases: caseIds.size, outcome, output: run.output };
}
