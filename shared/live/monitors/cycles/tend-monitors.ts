/**
 * Monitors' background work. Any number of processes may do it at once, and each may die between any two steps:
 * a cycle is planned by reading, becomes real in one update of its monitor's row, and is then carried out by steps
 * that can be repeated.
 */

import type { Feed, MonitorRow } from "../../../core/catalog/monitors.js";
import { projectOf } from "../../../core/model/sources.js";
import { groupBy } from "../../../core/util/collections.js";
import { describeFault } from "../../../core/util/errors.js";
import type { Server } from "../../server.js";
import { tendFeed } from "../feed.js";
import { alertPoints } from "../gauges.js";
import { tendRated } from "../rated/tend.js";
import { allMonitors, changeMonitor, getMonitor } from "../rows.js";
import { noticeSilence } from "../silence.js";
import { carryOutCycle } from "./carry-out-cycle.js";
import { notify } from "./notify.js";
import { planCycle } from "./plan-cycle.js";

/** One monitor's fault stops no other. */
export async function tendMonitors(server: Server, signal: AbortSignal): Promise<void> {
  const { platform, settings } = server;
  const monitors = await allMonitors(platform.catalog);
  const logged = (error: unknown): undefined => {
    platform.log({ event: "delivery_failed", error: describeFault(error) });
  };

  const feeds = new Map<string | undefined, Feed | undefined>();
  for (const [project, own] of groupBy(monitors, (monitor) => projectOf(monitor)?.name)) {
    if (project && settings.traceProjects.includes(project)) {
      feeds.set(project, await tendFeed(platform, project, own).catch(logged));
    }
  }
  // Whoever has waited longest goes first, in case the time runs out.
  for (const monitor of monitors.toSorted((a, b) => lastLook(a) - lastLook(b))) {
    if (signal.aborted) return;
    // One cycle at a time: while a run is under way, finished sessions wait for the next.
    const free = monitor.plan ? await carryOutCycle(platform, monitor).catch(logged) : monitor;
    if (free) {
      await startCycle(server, free, feeds.get(projectOf(monitor)?.name), signal).catch(logged);
      await tendRated(server, free).catch(logged);
    }
    await alert(server, monitor.id).catch(logged);
  }
}

function lastLook({ checkedAt }: MonitorRow): number {
  return Date.parse(checkedAt ?? "") || 0;
}

async function startCycle(
  server: Server,
  monitor: MonitorRow,
  feed: Feed | undefined,
  signal: AbortSignal,
): Promise<void> {
  const planned = await planCycle(server, monitor, feed, signal);
  if (planned?.plan) await carryOutCycle(server.platform, planned);
}

async function alert(server: Server, id: string): Promise<void> {
  const { catalog, clock } = server.platform;
  const now = clock.now();
  const current = await getMonitor(catalog, id);
  if (!current) return;
  const raised = noticeSilence(current, now) && (await changeMonitor(catalog, id, (each) => noticeSilence(each, now)));
  await server.platform.gauges.write(alertPoints(raised ?? current));
  await notify(server, raised ?? current);
}
