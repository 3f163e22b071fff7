import { z } from "zod";
import type { MonitorRow } from "../../../shared/core/catalog/monitors.js";
import { type Monitor, monitorSchema } from "../../../shared/core/model/monitor.js";
import type { Catalog } from "../../../shared/core/ports.js";
import { getMonitor, monitorOf } from "../../../shared/live/monitors/rows.js";
import { ApiError } from "../http/errors.js";

export const tags = ["Monitors"];
export const params = z.object({ id: z.string().max(100) });
export const monitorView = monitorSchema.meta({ id: "Monitor" });

export async function findRow(catalog: Catalog, id: string): Promise<MonitorRow> {
  const row = await getMonitor(catalog, id);
  if (!row) throw new ApiError(404, "No monitor has that id. It may have been deleted.");
  return row;
}

export async function findMonitor(catalog: Catalog, id: string): Promise<Monitor> {
  return monitorOf(await findRow(catalog, id));
}
