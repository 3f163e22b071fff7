import pMap from "p-map";
import { ROLLUPS, type Rollup, UNDATED } from "../../core/catalog/rollups.js";
import type { Dashboard, Series } from "../../core/model/dashboard.js";
import type { Catalog } from "../../core/ports.js";
import { compareText, groupBy, sumBy } from "../../core/util/collections.js";
import { hashOf } from "../../core/util/hash.js";
import { rollUp } from "./roll-up.js";
import { figuresOf } from "./totals.js";
import { versionsOf } from "./versions.js";

const PARALLEL_DAYS = 8;

export interface DayRange {
  from?: string;
  below?: string;
}

/** An agent's last `most` days that have cases, oldest first. Undated cases are in no range that has a bound. */
export async function readRollups(catalog: Catalog, agent: string, range: DayRange, most: number): Promise<Rollup[]> {
  const query = { where: { agent: hashOf(agent) }, order: "day", ...range };
  const { rows } = await catalog.list(ROLLUPS, query, { limit: most });
  const days = rows.filter(({ day }) => day !== UNDATED || (range.from ?? range.below) === undefined).reverse();
  return pMap(days, (day) => (day.cohorts ? day : rollUp(catalog, day)), { concurrency: PARALLEL_DAYS });
}

export function countCases(rollups: Rollup[]): number {
  return sumBy(
    rollups.flatMap(({ versions }) => versions),
    ({ cases }) => cases,
  );
}

/** Those of one metric stand together, and a judge's come first. */
export function seriesIn(rollups: Rollup[], oldestFirst = versionsOf(rollups)): Dashboard["series"] {
  const known = new Map<string, Series>(rollups.flatMap(({ series }) => series.map((each) => [each.id, each])));
  const metrics = [...known.values()].map(({ metric }) => metric);
  const cells = groupBy(
    rollups.flatMap(({ day, cells }) => cells.map((cell) => ({ ...cell, day }))),
    ({ series }) => series,
  );
  const order = oldestFirst.map(({ version }) => version);
  return [...known.values()]
    .sort((a, b) => metrics.indexOf(a.metric) - metrics.indexOf(b.metric) || compareText(b.basis, a.basis))
    .flatMap((series) => {
      const own = cells.get(series.id);
      if (!own) return [];
      const days = [...groupBy(own, ({ day }) => day)].filter(([day]) => day !== UNDATED);
      const versions = [...groupBy(own, ({ version }) => version)].sort(
        ([a], [b]) => order.indexOf(a) - order.indexOf(b),
      );
      return {
        ...series,
        total: figuresOf(series, own),
        days: days.map(([day, part]) => ({ day, ...figuresOf(series, part) })),
        versions: versions.map(([version, part]) => ({ version, ...figuresOf(series, part) })),
      };
    });
}
