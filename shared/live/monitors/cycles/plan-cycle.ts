import { randomUUID } from "node:crypto";
import type { Feed, MonitorRow } from "../../../core/catalog/monitors.js";
import { indexed, SESSIONS } from "../../../core/catalog/sessions.js";
import { FORMAT_VERSION } from "../../../core/model/format.js";
import type { Cycle, CycleCounts } from "../../../core/model/monitor.js";
import type { RunOptions } from "../../../core/model/run.js";
import { projectOf } from "../../../core/model/sources.js";
import type { Catalog } from "../../../core/ports.js";
import { writeDocument } from "../../../core/storage/documents.js";
import { FieldError } from "../../../core/util/errors.js";
import type { Server } from "../../server.js";
import { choose } from "../choose.js";
import { heardUntil, problemOf } from "../feed.js";
import { nextStep } from "../held.js";
import { cycleRunId, type Plan, planFolder } from "../plan.js";
import { changeMonitor } from "../rows.js";
import { survey } from "../survey.js";
import { isLaterPeriod, isoOf, SECOND } from "../times.js";
import { TELLING_SESSIONS, whyUnwatched } from "../watched.js";
import { capsOf, cycleOptions } from "./cycle-options.js";

/** Looks for finished sessions if it is time to. Returns the monitor if this look counted, with a plan if it found any. */
export async function planCycle(
  { platform, settings }: Server,
  monitor: MonitorRow,
  feed: Feed | undefined,
  signal: AbortSignal,
): Promise<MonitorRow | undefined> {
  const { catalog, blobs, clock } = platform;
  const now = clock.now();
  if (!isDue(monitor, now)) return undefined;
  // What was read holds only if no person and no other process has got in between.
  const commit = (change: Partial<MonitorRow>): Promise<MonitorRow | undefined> =>
    changeMonitor(catalog, monitor.id, (current) =>
      current.revision === monitor.revision &&
      current.checkedAt === monitor.checkedAt &&
      current.lastCycle?.id === monitor.lastCycle?.id
        ? { ...current, checkedAt: isoOf(now), ...change }
        : undefined,
    );

  let options: RunOptions;
  try {
    options = { ...cycleOptions(settings, monitor, now), dailyCaps: capsOf(settings, monitor) };
  } catch (error) {
    if (error instanceof FieldError) return commit({ problem: whyRefused(error), isBehind: false });
    throw error;
  }
  const project = projectOf(monitor);
  const heard = project ? Math.min(now, heardUntil(project, feed)) : now;
  const finishedBefore = heard - monitor.idleSeconds * SECOND;
  const { until, cap } = nextStep(monitor, finishedBefore);
  const found = await survey(catalog, monitor, until, signal);
  const looked = {
    seenUntil: Math.max(monitor.seenUntil, found.seenUntil),
    isBehind: found.isBehind || until < finishedBefore,
    problem: problemOf(feed, now),
  };
  if (found.traces.size === 0)
    return commit({ ...looked, problem: looked.problem ?? (await whyIdle(catalog, monitor, feed)) });

  const { chosen, counts } = choose(found.candidates, { ...monitor, cap });
  const lastCycle = newCycle(monitor, counts, chosen.length > 0, now);
  const plan: Plan = {
    options,
    filters: monitor.filters,
    chosen: chosen.map(({ figures, ...kept }) => kept),
    traceIds: [...found.traces.keys()],
    parts: [...found.traces.values()],
  };
  const key = await writeDocument(blobs, `${planFolder(lastCycle)}${randomUUID()}.json`, plan);
  return commit({ ...looked, lastCycle, plan: { key, isStarted: false } });
}

function isDue({ state, checkedAt, everySeconds, isBehind }: MonitorRow, now: number): boolean {
  return (
    state === "active" && (isBehind || checkedAt === null || isLaterPeriod(now, Date.parse(checkedAt), everySeconds))
  );
}

/** The refusal of a metric goes on to list every metric's id. */
function whyRefused({ field, problem }: FieldError): string {
  if (field !== "metrics") return problem;
  return problem.replace(
    / The metrics are: .*/s,
    " Edit the monitor's metrics, or put it back in the server's config.",
  );
}

/** A monitor that has seen nothing yet may be watching the wrong way in. A project gets the time to be read first. */
async function whyIdle(catalog: Catalog, monitor: MonitorRow, feed: Feed | undefined): Promise<string | null> {
  const project = projectOf(monitor);
  if (monitor.lastCycle || (project && (feed?.readUntil ?? 0) < Date.parse(monitor.createdAt))) return null;
  const query = { where: { agent: indexed(monitor.agent) }, order: "time" };
  return whyUnwatched(project, (await catalog.list(SESSIONS, query, { limit: TELLING_SESSIONS })).rows);
}

function newCycle(
  { id: monitorId, lastCycle, scope }: MonitorRow,
  counts: CycleCounts,
  hasRun: boolean,
  now: number,
): Cycle {
  const number = (lastCycle?.number ?? 0) + 1;
  const id = `${monitorId}.${number}`;
  return {
    ...{ formatVersion: FORMAT_VERSION, id, monitorId, number, scope, counts },
    ...{ startedAt: isoOf(now), endedAt: null, metrics: {}, reason: null },
    runId: hasRun ? cycleRunId(monitorId, number) : null,
  };
}
