import { type Cycle, type CycleCounts, cycleCountsSchema, type Monitor } from "../../core/model/monitor.js";

const NAMES = cycleCountsSchema.keyof().options;

function countsBy(count: (name: keyof CycleCounts) => number): CycleCounts {
  return cycleCountsSchema.parse(Object.fromEntries(NAMES.map((name) => [name, count(name)])));
}

export const NO_COUNTS: CycleCounts = countsBy(() => 0);

type Totals = Pick<Monitor, "scope" | "totals" | "totalsByScope">;

/** A monitor that has kept none apart is taken to have had its present scope all along. */
export function totalsByScopeOf({ scope, totals, totalsByScope }: Totals): Monitor["totalsByScope"] {
  return Object.keys(totalsByScope).length > 0 ? totalsByScope : { [scope]: totals };
}

/** The monitor's totals with a cycle's counts, in place of those that it had before. */
export function totalsWith(monitor: Totals, { scope, counts }: Cycle, before = NO_COUNTS): Omit<Totals, "scope"> {
  const add = (totals = NO_COUNTS): CycleCounts =>
    countsBy((name) => Math.max(0, totals[name] + counts[name] - before[name]));
  const byScope = totalsByScopeOf(monitor);
  return { totals: add(monitor.totals), totalsByScope: { ...byScope, [scope]: add(byScope[scope]) } };
}
