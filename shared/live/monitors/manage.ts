import { randomBytes } from "node:crypto";
import { MONITORS, type MonitorRow, NOTHING_RATED } from "../../core/catalog/monitors.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Alert, Monitor, MonitorEdit, NewMonitor } from "../../core/model/monitor.js";
import { MONITOR_DEFAULTS } from "../../core/model/monitor-defaults.js";
import { fieldsOf, projectOf } from "../../core/model/sources.js";
import type { Catalog } from "../../core/ports.js";
import { FieldError, UsageError } from "../../core/util/errors.js";
import { headOf } from "../../core/util/text.js";
import type { Platform } from "../../engine/platform.js";
import { cancelRun } from "../../engine/runs/cancel-run.js";
import { askedProject, READERS, writeBackTo } from "../../ingest/sources/readers.js";
import { clear, storeAlerts } from "./alerts.js";
import { NO_COUNTS, totalsByScopeOf } from "./counts.js";
import { lastBatchOf } from "./rated/waiting.js";
import { allMonitors, changeMonitor, getMonitor, monitorOf } from "./rows.js";
import { isSilence } from "./silence.js";
import { isoOf, SECOND } from "./times.js";
import { acceptFall } from "./trend.js";

/** What people do to monitors. None of it touches what a monitor has accounted for. */

/** Each round of background work reads them all. */
const MAX_MONITORS = 100;

export async function createMonitor(catalog: Catalog, wanted: NewMonitor, now: number): Promise<Monitor> {
  const { agent, name = headOf(agent, 100) } = wanted;
  const project = askedProject(wanted);
  writeBackTo(project, wanted.writeBack, "writeBack");
  if (project) {
    const { pattern, example } = READERS[project.source].projectId;
    if (!pattern.test(project.id))
      throw new FieldError(`${project.source}.project`, `Give a project's id or name, such as ${example}.`);
  }
  const others = await allMonitors(catalog);
  if (others.length >= MAX_MONITORS)
    throw new UsageError(`There are ${MAX_MONITORS} monitors, which is the limit. Delete one.`);
  assertFree(name, others);
  const settings = { ...MONITOR_DEFAULTS, ...given(wanted), name };
  const watchesFrom = now - settings.idleSeconds * SECOND;
  const row: MonitorRow = {
    ...{ formatVersion: FORMAT_VERSION, id: randomBytes(6).toString("hex"), ...settings, agent },
    ...fieldsOf(project, null),
    ...{ state: "active", createdAt: isoOf(now), checkedAt: null, judgedAt: null, problem: null },
    ...{ revision: 0, watchesFrom, seenUntil: watchesFrom, heldUntil: 0, isBehind: false, plan: null },
    ...{ totals: NO_COUNTS, lastCycle: null, silence: { since: now, cases: 0 }, trends: [] },
    ...{ alerts: [], alertsRaised: 0, notices: [], totalsByScope: {}, rated: NOTHING_RATED },
  };
  await catalog.put(MONITORS, [row]);
  return monitorOf(row);
}

/** It applies from the next cycle on. */
export async function editMonitor(catalog: Catalog, id: string, edit: MonitorEdit): Promise<Monitor> {
  if (edit.name !== undefined)
    assertFree(
      edit.name,
      (await allMonitors(catalog)).filter((other) => other.id !== id),
    );
  if (edit.writeBack) writeBackTo(projectOf((await getMonitor(catalog, id)) ?? {}), true, "writeBack");
  return change(catalog, id, (monitor) => ({
    ...monitor,
    ...given(edit),
    totalsByScope: totalsByScopeOf(monitor),
    rated: monitor.badRatings ? monitor.rated : { ...monitor.rated, seenUntil: null },
  }));
}

/** A cycle that has begun goes on to its end. */
export function pauseMonitor(catalog: Catalog, id: string, now: number): Promise<Monitor> {
  return change(catalog, id, (monitor) => clear({ ...monitor, state: "paused" }, isSilence, "paused", now));
}

export function resumeMonitor(catalog: Catalog, id: string, now: number): Promise<Monitor> {
  return change(catalog, id, (monitor) =>
    monitor.state === "paused" ? { ...monitor, state: "active", silence: { since: now, cases: 0 } } : monitor,
  );
}

/** A fallen score becomes the normal one, and a silence is timed anew. */
export function dismissAlerts(
  catalog: Catalog,
  id: string,
  which: (alert: Alert) => boolean,
  now: number,
): Promise<Monitor> {
  return change(catalog, id, (monitor) => {
    const dismissed = monitor.alerts.filter(which);
    const silence = dismissed.some(isSilence) ? { since: now, cases: 0 } : monitor.silence;
    const trends = monitor.trends.map((trend) =>
      dismissed.some(({ fall }) => fall?.metric === trend.metric) ? acceptFall(trend) : trend,
    );
    return clear({ ...monitor, silence, trends }, which, "dismissed", now);
  });
}

async function change(catalog: Catalog, id: string, how: (monitor: MonitorRow) => MonitorRow): Promise<Monitor> {
  const changed = await changeMonitor(catalog, id, (monitor) => ({ ...how(monitor), revision: monitor.revision + 1 }));
  if (!changed) throw new UsageError("The monitor has been deleted.");
  await storeAlerts(catalog, changed);
  return monitorOf(changed);
}

function assertFree(name: string, others: Monitor[]): void {
  if (others.some((other) => other.name === name))
    throw new FieldError("name", "Another monitor has that name. Give a new one.");
}

function given(edit: MonitorEdit): MonitorEdit {
  return Object.fromEntries(Object.entries(edit).filter(([, value]) => value !== undefined));
}

/** Stops its spending at once. Its runs stay for as long as they would have, and what else it left goes with them. */
export async function deleteMonitor(
  { catalog, state }: Pick<Platform, "catalog" | "state">,
  id: string,
  now: number,
): Promise<void> {
  const { lastCycle } = await pauseMonitor(catalog, id, now);
  const run = lastCycle?.runId ? await state.getRun(lastCycle.runId) : undefined;
  const paused = await getMonitor(catalog, id);
  const batch = paused && (await lastBatchOf(state, paused));
  for (const each of [run, batch]) if (each) await cancelRun(state, each);
  await catalog.delete(MONITORS, [id]);
}
