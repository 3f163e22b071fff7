/** Deletes what monitors no longer need, so that nothing of theirs grows without bound. */

import { LABELS } from "../../../core/catalog/labels.js";
import { ALERTS, CYCLES, FEEDS, MARKS, type Mark, markKey, RATED, ratedKey } from "../../../core/catalog/monitors.js";
import { IMPORTS, SESSIONS, TRACES } from "../../../core/catalog/sessions.js";
import type { Cycle } from "../../../core/model/monitor.js";
import type { Run } from "../../../core/model/run.js";
import { projectOf } from "../../../core/model/sources.js";
import type { RowQuery, Table } from "../../../core/ports.js";
import { groupBy } from "../../../core/util/collections.js";
import { answersUsedBy } from "../../../engine/files/answer-keys.js";
import type { Platform } from "../../../engine/platform.js";
import { allRuns } from "../../../engine/runs/find-run.js";
import { discardRun } from "../../erase/delete-run.js";
import type { Server } from "../../server.js";
import { dropSession } from "../../store/delete.js";
import { deleteImport } from "../../store/imports.js";
import { planFolder } from "../plan.js";
import { allMonitors } from "../rows.js";
import { DAY, HOUR, isoOf, KEPT_MILLISECONDS } from "../times.js";

const SETTING = "monitors-pruned";
const PAGE_ROWS = 100;
const LATEST_CYCLES = 150;

/** Once an hour, and in each round until it has got through. */
export async function pruneMonitors({ platform }: Server, signal: AbortSignal): Promise<void> {
  const { catalog, state, clock } = platform;
  const now = clock.now();
  if (now - Number((await state.getSetting(SETTING)) ?? 0) < HOUR) return;
  const before = now - KEPT_MILLISECONDS;
  const monitors = await allMonitors(catalog);
  const ids = new Set(monitors.map(({ id }) => id));

  async function* pages<Row>(table: Table<Row>, query: RowQuery): AsyncGenerator<Row[]> {
    for (let after: string | null | undefined; after !== null && !signal.aborted; ) {
      const page = await catalog.list(table, query, { limit: PAGE_ROWS, after });
      yield page.rows;
      after = page.next;
    }
  }
  async function each<Row>(table: Table<Row>, query: RowQuery, act: (row: Row) => Promise<unknown>): Promise<void> {
    for await (const rows of pages(table, query)) for (const row of rows) if (!signal.aborted) await act(row);
  }

  let inUse: Promise<Set<string>> | undefined;
  const spared = (): Promise<Set<string>> => {
    inUse ??= answersInUse(platform, isoOf(before));
    return inUse;
  };
  await each(CYCLES, { order: "startedAt", below: isoOf(before) }, async (cycle) => {
    if (!monitors.some(({ plan, lastCycle }) => plan && lastCycle?.id === cycle.id))
      await dropCycle(platform, cycle, spared);
  });
  await each(RATED, { order: "foundAt", below: isoOf(before) }, async (row) => {
    const run = row.runId === null ? undefined : await state.getRun(row.runId);
    if (!run?.monitor?.rated || (await dropRun(platform, run, spared))) await catalog.delete(RATED, [ratedKey(row)]);
  });
  await each(ALERTS, { order: "raisedAt", below: isoOf(before) }, async ({ id, monitorId, cleared }) => {
    if (!ids.has(monitorId) || (cleared && Date.parse(cleared.at) < before)) await catalog.delete(ALERTS, [id]);
  });
  await each(FEEDS, { order: "project" }, async ({ project, readUntil }) => {
    const isWatched = monitors.some((monitor) => projectOf(monitor)?.name === project);
    if (!isWatched && readUntil < before) await catalog.delete(FEEDS, [project]);
  });
  // A feed deletes its own imports, unless it died just then.
  const imported = { where: { origin: "monitor" } };
  await each(IMPORTS, { ...imported, order: "createdAt", below: isoOf(now - DAY) }, async ({ id, state }) => {
    if (state !== "running") await deleteImport(platform, id);
  });
  await each(SESSIONS, { ...imported, order: "receivedAt", below: isoOf(before) }, ({ id }) =>
    dropSession(platform, id),
  );
  for await (const marks of pages(MARKS, { order: "checkedAt", below: before })) await checkMarks(platform, marks, ids);
  await catalog.purge();
  if (!signal.aborted) await state.setSetting(SETTING, String(now));
}

/**
 * Cycles share the answers that made their rulebooks and causes, and people's runs share verdicts with them too. A
 * monitor has thousands of cycles, so its latest have to speak for the rest.
 */
async function answersInUse(platform: Platform, since: string): Promise<Set<string>> {
  const judged = (await allRuns(platform.state)).filter(({ options }) => options.judge);
  const [own, ofCycles] = [
    judged.filter(({ monitor }) => !monitor),
    judged.filter((run) => run.monitor && run.createdAt >= since),
  ];
  const latest = [...groupBy(ofCycles, ({ monitor }) => monitor?.id).values()].flatMap((runs) =>
    runs.slice(0, LATEST_CYCLES),
  );
  return answersUsedBy(platform, [...own, ...latest]);
}

/** Says whether the run has ended. One that people have labelled stays, since calibration rests on it. */
async function dropRun(platform: Platform, run: Run, spared: () => Promise<Set<string>>): Promise<boolean> {
  if (run.state === "running") return false;
  if ((await platform.catalog.count(LABELS, { where: { runId: run.id }, order: "at" })) === 0)
    await discardRun(platform, run, run.options.judge ? await spared() : undefined);
  return true;
}

async function dropCycle(platform: Platform, cycle: Cycle, spared: () => Promise<Set<string>>): Promise<void> {
  const { catalog, state, blobs } = platform;
  const run = cycle.runId === null ? undefined : await state.getRun(cycle.runId);
  if (run && !(await dropRun(platform, run, spared))) return;
  await blobs.deleteFolder(planFolder(cycle));
  await catalog.delete(CYCLES, [cycle.id]);
}

/** A mark lasts as long as its trace is stored, so a session that goes on after months is still known. */
async function checkMarks({ catalog, clock }: Platform, marks: Mark[], monitorIds: Set<string>): Promise<void> {
  const traces = await catalog.get(
    TRACES,
    marks.map(({ traceId }) => traceId),
  );
  const needed = marks.filter(({ monitorId }, at) => monitorIds.has(monitorId) && traces[at]?.state === "listed");
  await catalog.put(
    MARKS,
    needed.map((mark) => ({ ...mark, checkedAt: clock.now() })),
  );
  await catalog.delete(MARKS, marks.filter((mark) => !needed.includes(mark)).map(markKey));
}
