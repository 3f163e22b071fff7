import pMap from "p-map";
import { type MonitorRow, RATED, type RatedRow } from "../../../core/catalog/monitors.js";
import { DIGESTS, newDigest } from "../../../core/catalog/rollups.js";
import { SESSIONS } from "../../../core/catalog/sessions.js";
import { attributesOfRating, type RatedSession } from "../../../core/model/feedback.js";
import type { Diagnosis } from "../../../core/model/result.js";
import type { Run } from "../../../core/model/run.js";
import type { RowPage } from "../../../core/ports.js";
import { unlessGone } from "../../../core/storage/gone.js";
import type { Platform } from "../../../engine/platform.js";
import { waitsUntil } from "../../../engine/runs/spending.js";
import { readEvaluation } from "../../store/from-runs.js";
import { AT_ONCE } from "../../store/limits.js";
import { evaluationsOf } from "../../store/rows.js";
import type { Paging } from "../rows.js";

/** Newest first, without those that have been deleted. All but the ids is read from the session and the run as they stand. */
export async function listRated(
  platform: Platform,
  monitor: MonitorRow,
  { limit, cursor }: Paging,
): Promise<RowPage<RatedSession>> {
  const query = { where: { monitorId: monitor.id }, order: "foundAt" };
  const { rows, next } = await platform.catalog.list(RATED, query, { limit, after: cursor });
  return { rows: (await pMap(rows, (row) => viewOf(platform, monitor, row), { concurrency: AT_ONCE })).flat(), next };
}

async function viewOf(
  platform: Platform,
  { badRatings }: MonitorRow,
  { sessionId, foundAt, runId }: RatedRow,
): Promise<RatedSession[]> {
  const { catalog, blobs } = platform;
  const [session] = await catalog.get(SESSIONS, [sessionId]);
  if (!session) return [];
  const [value, label] = badRatings ? attributesOfRating(badRatings.name).map((key) => session.feedback?.[key]) : [];
  const known = { sessionId, caseId: session.caseId, preview: session.preview, value: label ?? value ?? null, foundAt };
  if (runId === null) return [{ ...known, state: "waiting", runId, diagnosis: null }];

  const run = await platform.state.getRun(runId);
  // Before the evaluation is read, since it is there by the time that this is false.
  const isUnderWay = run !== undefined && (await isUnfinished(platform, run));
  const row = (await evaluationsOf(catalog, sessionId)).find((each) => each.runId === runId);
  const diagnosis = row && (await unlessGone(readEvaluation(blobs, row)))?.result.diagnosis;
  if (!row || !run || !diagnosis || !stands(diagnosis, run))
    return [{ ...known, state: isUnderWay ? "running" : "undiagnosed", runId: run?.id ?? null, diagnosis: null }];
  const { summary, blame, clusterId } = diagnosis;
  return [{ ...known, caseId: row.caseId, state: "diagnosed", runId, diagnosis: { summary, blame, clusterId } }];
}

async function isUnfinished({ catalog }: Platform, run: Run): Promise<boolean> {
  if (run.state === "running" || !run.settled || waitsUntil(run)) return true;
  if (run.reported === null) return false;
  return (await catalog.get(DIGESTS, [DIGESTS.keyOf(newDigest(run.id, run.reported))]))[0] !== undefined;
}

/** Where the judge was stopped or gave no answer, code says that it found no mistake. Nobody has looked for one then. */
function stands({ basis, clusterId }: Diagnosis, { options, monitor }: Run): boolean {
  return !monitor?.rated || !options.judge || basis === "judge" || clusterId !== null;
}
