import type { KnownCluster, Sighting, Standing } from "../../core/model/known-cluster.js";
import { compareText } from "../../core/util/collections.js";

/** Of people's runs, and as many again of monitors', which would otherwise push those out in hours. */
const MOST_SIGHTINGS = 40;
const FEWEST_CASES = 3;
const LEVEL = 0.1;

/** A resumed run replaces its own sighting. Of two at one time, the later run comes last. */
export function withSighting(history: Sighting[], sighting: Sighting): Sighting[] {
  const all = [...history.filter(({ runId }) => runId !== sighting.runId), sighting].sort((a, b) =>
    compareText(a.time, b.time),
  );
  const dropped = all.filter(({ byMonitor }) => byMonitor === sighting.byMonitor).slice(0, -MOST_SIGHTINGS);
  return all.filter((each) => !dropped.includes(each));
}

/**
 * Whether it has gone, and when it last came back. It has gone if, at an unchanged rate, all of its cases would hardly
 * have come before the runs that found none. Every gap between two sightings is one more chance to be fooled.
 */
export function courseOf({ history }: Pick<KnownCluster, "history">): { isGone: boolean; returnedAt: string | null } {
  let [found, among, since, gaps] = [0, 0, 0, 0];
  let returnedAt: string | null = null;
  const isGone = (): boolean => found >= FEWEST_CASES && (among / (among + since)) ** found <= LEVEL / gaps;
  for (const { fresh, time, ...all } of history) {
    const { caseCount, of } = fresh ?? all;
    // A run that finds it only in old cases says nothing of when it ended.
    if (of === 0 || (caseCount === 0 && all.caseCount > 0)) continue;
    if (caseCount === 0) {
      if (since === 0) gaps++;
      since += of;
      continue;
    }
    if (since > 0 && isGone()) [returnedAt, found, among, since, gaps] = [time, 0, 0, 0, 0];
    [found, among, since] = [found + caseCount, among + since + of, 0];
  }
  return { isGone: since > 0 && isGone(), returnedAt };
}

/** The last run that found it, and one of badly rated sessions only if no other did. */
export function lastRunOf({ history, rated }: KnownCluster): string | undefined {
  return (history.findLast(({ caseCount }) => caseCount > 0) ?? rated?.at(-1))?.runId;
}

export function standingOf(known: KnownCluster): Standing {
  if (known.mergedInto) return "merged";
  if (known.status !== "open") return known.status;
  if (courseOf(known).isGone) return "gone";
  return known.returnedAt ? "returned" : "open";
}
