import { groupBy, sumBy } from "../../core/util/collections.js";
import type { TimeRange } from "../sources/source-reader.js";
import type { Listing } from "./cursor.js";
import { GEN_AI_FILTERS } from "./query-filters.js";
import { GET_UNITS, LIST_UNITS, PAGE_SIZE } from "./quotas.js";
import type { Sighting } from "./sightings.js";

/** The wanted traces that no listing brings are got one by one. `units` counts both. */
interface Route {
  listings: Listing[];
  units: number;
}

/** A page of 100 whole traces costs as much as 25 gets, so a stretch of time is listed if over a quarter is wanted. */
export function cheapestRoute(all: Sighting[], wanted: ReadonlySet<Sighting>, range: TimeRange): Route {
  const routes = [...groupBy(all, ({ family }) => family)].map(([family, members]): Route => {
    const filter = GEN_AI_FILTERS[family ?? -1];
    if (filter === undefined) return { listings: [], units: countIn(members, wanted) * GET_UNITS };
    const inStretches = byStretches(members, wanted, filter);
    const whole = {
      listings: [{ filter, ...range }],
      units: Math.ceil(members.length / PAGE_SIZE.COMPLETE) * LIST_UNITS,
    };
    return whole.units < inStretches.units ? whole : inStretches;
  });
  return {
    listings: routes.flatMap(({ listings }) => listings),
    units: sumBy(routes, ({ units }) => units),
  };
}

function countIn(sightings: Sighting[], wanted: ReadonlySet<Sighting>): number {
  return sightings.filter((sighting) => wanted.has(sighting)).length;
}

function byStretches(members: Sighting[], wanted: ReadonlySet<Sighting>, filter: string): Route {
  const inOrder = members.filter(({ start }) => start !== null).sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const route: Route = { listings: [], units: countIn(members, wanted) * GET_UNITS };
  let listedUpTo = 0;
  for (const [index, first] of inOrder.entries()) {
    if (index < listedUpTo || !wanted.has(first)) continue;
    const page = inOrder.slice(index, index + PAGE_SIZE.COMPLETE);
    const saving = countIn(page, wanted) * GET_UNITS - LIST_UNITS;
    if (saving <= 0) continue;
    // Times here are cut to milliseconds, and the API may hold a whole trace against the interval.
    const to = Math.max(...page.map(({ end }) => end ?? 0)) + 1;
    const last = route.listings.at(-1);
    if (last && index === listedUpTo) last.to = Math.max(last.to, to);
    else route.listings.push({ filter, from: first.start ?? 0, to });
    route.units -= saving;
    listedUpTo = index + page.length;
  }
  return route;
}
