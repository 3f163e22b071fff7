import { type Rollup, UNDATED } from "../../core/catalog/rollups.js";
import type { Dashboard } from "../../core/model/dashboard.js";
import { compareText, groupBy, sumBy } from "../../core/util/collections.js";

type Change = Dashboard["versionChanges"][number];

/** Oldest first. `firstSeen` has each version's earliest trace, scored or not and in whatever period. */
export function versionsOf(
  rollups: Rollup[],
  firstSeen: ReadonlyMap<string | null, string> = new Map(),
): Dashboard["versions"] {
  const byVersion = groupBy(
    rollups.flatMap(({ versions }) => versions),
    ({ version }) => version,
  );
  return [...byVersion]
    .map(([version, days]) => ({
      version,
      cases: sumBy(days, ({ cases }) => cases),
      firstTime: [firstSeen.get(version), ...days.map(({ firstTime }) => firstTime)].filter(Boolean).sort()[0] ?? null,
    }))
    .sort(
      (a, b) =>
        compareText(a.firstTime ?? "", b.firstTime ?? "") ||
        (a.version ?? "").localeCompare(b.version ?? "", "en", { numeric: true }),
    );
}

/** A version's first trace is a change. So is an older version's return once the latest has gone, as in a rollback. */
export function versionChangesOf(rollups: Rollup[], oldestFirst: Dashboard["versions"]): Change[] {
  const days = rollups.filter(({ day }) => day !== UNDATED);
  const scoredOn = groupBy(
    days.flatMap(({ day, versions }) => versions.map(({ version }) => ({ version, day }))),
    ({ version }) => version,
  );
  const named = oldestFirst.flatMap(({ version, firstTime: time }) => {
    const own = scoredOn.get(version)?.map(({ day }) => day);
    return version && time && own
      ? [{ version, time, days: new Set(own), from: own[0] ?? "", to: own.at(-1) ?? "" }]
      : [];
  });
  const start = days[0]?.day ?? "";
  // The oldest is new only after days that had no version.
  const changes = named
    .map(({ version, time }) => ({ day: time.slice(0, 10), time, version, returned: false }))
    .filter(({ day }, index) => (index === 0 ? day > start && scoredOn.get(null)?.[0].day === start : day >= start));

  let latest: (typeof named)[number] | undefined;
  for (const { day, versions } of days) {
    const newest = named.findLast((each) => each.days.has(day));
    if (!newest) continue;
    if (latest && named.indexOf(newest) < named.indexOf(latest)) {
      // Two versions that are live together need not both be scored on every day.
      if (latest.to > day || newest.from === day) continue;
      const time = versions.find(({ version }) => version === newest.version)?.firstTime ?? newest.time;
      changes.push({ day, time, version: newest.version, returned: true });
    }
    latest = newest;
  }
  return changes
    .sort((a, b) => compareText(a.time, b.time))
    .map((change, index) => ({
      ...change,
      previous:
        changes[index - 1]?.version ??
        named[named.findIndex(({ version }) => version === change.version) + (change.returned ? 1 : -1)]?.version ??
        null,
    }));
}
