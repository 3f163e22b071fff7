import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { courseIn, hitsIn, sizeOf } from "../../../shared/results/rollups/cause-counts.js";
import { cohortsOf } from "../../../shared/results/rollups/cohorts.js";
import { newestOf } from "../../../shared/results/rollups/newest.js";
import { batchesOf, placeEntries } from "../../../shared/results/rollups/score-batches.js";
import { seriesOf } from "../../../shared/results/rollups/series.js";
import { versionChangesOf, versionsOf } from "../../../shared/results/rollups/versions.js";

const METRICS = ["multi_turn_task_success", "safety"];
const JUDGE = { provider: "openai", model: "m" };
const seriesFor = ({ metrics = METRICS, judged = false }) =>
  seriesOf({ scope: "session", metrics, judge: judged ? JUDGE : null });

/** The cohorts of one day. A run's `cases` have each case's clusters, its diagnosis first. */
function dayOf(runs, day = "2026-05-01") {
  const batches = runs.flatMap(({ cases, filters = {}, formatVersion = 2, knownFailures, ...setup }, number) => {
    const series = seriesFor(setup);
    const placed = Object.entries(cases).flatMap(([id, clusters]) => {
      const score = { status: "scored", score: clusters.length > 0 ? 0 : 1, passed: clusters.length === 0 };
      const result = {
        scores: Object.fromEntries(series.map(({ metric }) => [metric, score])),
        diagnosis: clusters.length > 0 && formatVersion > 1 ? { clusterId: clusters[0] } : null,
        losses: clusters.map((clusterId) => ({ clusterId, metric: series[0].metric })),
      };
      const subject = { id, scope: "session", agent: "a", agentVersion: null, traceIds: [], messages: [] };
      return placeEntries({ case: { ...subject, startTime: `${day}T00:00:00Z` }, result }, series);
    });
    return batchesOf(
      { id: `r${number}`, reported: 1, createdAt: `${number}`, inputs: [], options: { filters, knownFailures } },
      series,
      0,
      placed,
    ).map((batch) => ({ ...batch, formatVersion }));
  });
  return cohortsOf(batches, newestOf(batches)).map((cohort) => ({ ...cohort, day }));
}

const sum = (cohorts, field) => cohorts.reduce((total, cohort) => total + (cohort.replaced ? 0 : cohort[field]), 0);
const many = (count, failing) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [at, at < failing ? ["x"] : []]));

test("whatever runs evaluated it, a case counts once and has one diagnosis, also in clusters that were merged", () => {
  const run = fc.record({
    metrics: fc.subarray(METRICS, { minLength: 1 }),
    judged: fc.boolean(),
    filters: fc.constantFrom({}, { where: [1] }, { ids: ["a"] }),
    cases: fc.dictionary(fc.nat(5).map(String), fc.shuffledSubarray(["x", "y", "z"])),
  });
  fc.assert(
    fc.property(fc.array(run, { minLength: 1, maxLength: 5 }), (runs) => {
      const bestFirst = runs.toReversed().sort((a, b) => b.judged - a.judged);
      const ids = [...new Set(runs.flatMap(({ cases }) => Object.keys(cases)))];
      const truth = ids.map((id) => {
        const own = bestFirst.filter(({ cases }) => Object.hasOwn(cases, id));
        const standing = own.filter((each) =>
          METRICS.some((m) => own.find(({ metrics }) => metrics.includes(m)) === each),
        );
        return standing.flatMap(({ cases }) => cases[id]);
      });
      const cohorts = dayOf(runs);
      expect([sum(cohorts, "cases"), sum(cohorts, "failed")]).toEqual([
        ids.length,
        truth.filter((own) => own[0]).length,
      ]);
      for (const group of [["x"], ["y"], ["x", "z"]]) {
        const hits = hitsIn(cohorts, (id) => (group.includes(id) ? "one" : id));
        expect(sizeOf(hits.get("one"))).toEqual({
          explains: truth.filter(([first]) => group.includes(first)).length,
          cases: truth.filter((own) => own.some((id) => group.includes(id))).length,
        });
      }
    }),
    { seed: 19, numRuns: 200 },
  );
});

test("a day with a mix of clusters for every case stays small, and keeps each cluster's counts", () => {
  const cases = Array.from({ length: 2500 }, (_, at) => [at, ["x", `a${at % 50}`, `b${Math.floor(at / 50)}`]]);
  const cohorts = dayOf([{ cases: Object.fromEntries(cases) }]);
  expect(cohorts[0].mixes.length).toBeLessThan(500);
  expect(["x", "a7"].map((id) => sizeOf(hitsIn(cohorts).get(id)))).toEqual([
    { explains: 2500, cases: 2500 },
    { explains: 0, cases: 50 },
  ]);
});

const few = { cases: many(60, 3) };
const picked = (count, failing) => ({ cases: many(count, failing), filters: { ids: ["a"] }, judged: true });
test.each([
  ["it became commoner", [few], [{ cases: many(60, 30) }], "rising"],
  ["it became rarer", [{ cases: many(60, 30) }], [few], "falling"],
  ["there are few cases", [{ cases: many(4, 1) }], [{ cases: many(4, 3) }], "unclear"],
  ["a judge began to look", [{ cases: many(60, 0) }], [{ cases: many(60, 30), judged: true }], "unclear"],
  ["format 1 could not find it", [{ cases: many(60, 0), formatVersion: 1 }], [{ cases: many(60, 30) }], "unclear"],
  ["failures were picked by an attribute", [few], [{ cases: many(30, 30), filters: { where: [1] } }], "unclear"],
  ["every run picks alike", ...[3, 30].map((n) => [{ cases: many(60, n), filters: { where: [1] } }]), "rising"],
  ["all were picked by hand", ...[3, 30].map((n) => [{ cases: many(60, n), filters: { ids: ["a"] } }]), "unclear"],
  [
    "a fair run's failures were picked for a second look",
    [{ cases: many(60, 30) }],
    [{ cases: many(60, 30) }, { cases: many(30, 30), filters: { ids: ["a"] } }],
    "unclear",
  ],
  [
    "a judge looked at the later failures",
    [{ cases: many(60, 30) }],
    [{ cases: many(60, 30) }, picked(28, 28)],
    "unclear",
  ],
  ["they became commoner, and a judge looked at them", [few], [{ cases: many(60, 30) }, picked(30, 30)], "rising"],
  [
    "a judge found it in more of the cases that were picked",
    [{ cases: many(60, 0) }, picked(30, 1)],
    [{ cases: many(60, 0) }, picked(30, 30)],
    "unclear",
  ],
  ["it was told of known failures", [few], [{ cases: many(60, 30), knownFailures: { when: [1] } }], "unclear"],
])("the trend where %s", (_, earlier, later, trend) => {
  const cohorts = [...dayOf(earlier), ...dayOf(later, "2026-05-02")];
  const series = [true, false].flatMap((judged) => seriesFor({ judged }));
  expect(courseIn(cohorts, hitsIn(cohorts).get("x"), series).trend).toBe(trend);
});

test.each([
  ["v2 is scored first", ["v2", "v1 v2"], { v1: "04-01", v2: "05-01" }, ["05-01 v2"]],
  ["v1 is scored only later", ["v2", "v1"], { v1: "04-01", v2: "04-20" }, []],
  ["v2 goes unscored for a day", ["v1", "v2", "v1", "v2"], {}, ["05-02 v2"]],
  ["v2 is withdrawn", ["v1", "v1 v2", "v1"], {}, ["05-02 v2", "05-03 back v1"]],
])("versions go by when each was first seen, where %s", (_, days, seen, changes) => {
  const rollups = days.map((names, at) => ({
    day: `2026-05-0${at + 1}`,
    versions: names.split(" ").map((version) => ({ version, cases: 1, firstTime: `2026-05-0${at + 1}T12:00:00Z` })),
  }));
  const versions = versionsOf(
    rollups,
    new Map(Object.entries(seen).map(([name, day]) => [name, `2026-${day}T01:00:00Z`])),
  );
  expect(versions.map(({ version }) => version)).toEqual(["v1", "v2"]);
  const found = versionChangesOf(rollups, versions);
  expect(found.map(({ day, version, returned }) => `${day.slice(5)} ${returned ? "back " : ""}${version}`)).toEqual(
    changes,
  );
});
