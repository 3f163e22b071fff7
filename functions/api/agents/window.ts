import { millisecondsInDay } from "date-fns/constants";
import { z } from "zod";
import type { Rollup } from "../../../shared/core/catalog/rollups.js";
import { parseTime } from "../../../shared/core/util/time.js";
import type { Server } from "../../../shared/live/server.js";
import { type DayRange, readRollups } from "../../../shared/results/rollups/read.js";

const DAYS = { byDefault: 90, atMost: 366 };

export const windowQuery = {
  since: z
    .string()
    .optional()
    .describe(`An age such as 2w, or a date. By default, the last ${DAYS.byDefault} days that have cases.`),
  until: z.string().optional().describe("Exclusive. Every day that the window touches counts whole."),
};

export interface Window {
  since?: string;
  until?: string;
}

export function readWindow(server: Server, agent: string, window: Window): Promise<Rollup[]> {
  return readRollups(server.platform.catalog, agent, rangeOf(server, window), mostDaysOf(window));
}

/** The days that a window covers, once it is read: it starts later than was asked if it has too many. */
export function coveredBy(server: Server, window: Window, rollups: Rollup[]): DayRange {
  return { ...rangeOf(server, window), ...(rollups.length === mostDaysOf(window) && { from: rollups[0]?.day }) };
}

function mostDaysOf({ since }: Window): number {
  return since ? DAYS.atMost : DAYS.byDefault;
}

function rangeOf({ platform }: Server, window: Window): DayRange {
  const dayOf = (field: keyof Window, later: number): string | undefined => {
    const given = window[field];
    if (!given) return undefined;
    return new Date(Date.parse(parseTime(given, platform.clock.now(), field)) + later).toISOString().slice(0, 10);
  };
  return { from: dayOf("since", 0), below: dayOf("until", millisecondsInDay - 1) };
}
