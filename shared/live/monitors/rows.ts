import { ALERTS, CYCLES, MONITORS, type MonitorRow } from "../../core/catalog/monitors.js";
import { allRows } from "../../core/catalog/queries.js";
import { indexed } from "../../core/catalog/sessions.js";
import { type Alert, type Cycle, type Monitor, monitorSchema } from "../../core/model/monitor.js";
import type { Catalog, RowPage } from "../../core/ports.js";
import { totalsByScopeOf } from "./counts.js";

export interface Paging {
  limit: number;
  cursor?: string;
}

export function monitorOf(row: MonitorRow): Monitor {
  return monitorSchema.parse({ ...row, totalsByScope: totalsByScopeOf(row) });
}

export async function getMonitor(catalog: Catalog, id: string): Promise<MonitorRow | undefined> {
  return (await catalog.get(MONITORS, [id]))[0];
}

/** Newest first. */
export function allMonitors(catalog: Catalog): Promise<MonitorRow[]> {
  return allRows(catalog, MONITORS, { order: "createdAt" });
}

/** Returns the changed monitor; undefined if it is gone, or if `change` declined. */
export async function changeMonitor(
  catalog: Catalog,
  id: string,
  change: (monitor: MonitorRow) => MonitorRow | undefined,
): Promise<MonitorRow | undefined> {
  let changed: MonitorRow | undefined;
  await catalog.update(MONITORS, id, (current) => {
    changed = current && change(current);
    return changed;
  });
  return changed;
}

export async function listMonitors(
  catalog: Catalog,
  { agent, limit, cursor }: Paging & { agent?: string },
): Promise<RowPage<Monitor>> {
  const query = { where: { agent: agent && indexed(agent) }, order: "createdAt" };
  const { rows, next } = await catalog.list(MONITORS, query, { limit, after: cursor });
  return { rows: rows.map(monitorOf), next };
}

export function listCycles(catalog: Catalog, monitorId: string, { limit, cursor }: Paging): Promise<RowPage<Cycle>> {
  return catalog.list(CYCLES, { where: { monitorId }, order: "number" }, { limit, after: cursor });
}

export function listAlerts(catalog: Catalog, monitorId: string, { limit, cursor }: Paging): Promise<RowPage<Alert>> {
  return catalog.list(ALERTS, { where: { monitorId }, order: "raisedAt" }, { limit, after: cursor });
}
