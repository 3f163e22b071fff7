import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { SCORE_BATCHES } from "../../../shared/core/catalog/rollups.js";
import { meanIntervalOf } from "../../../shared/core/stats/amounts.js";
import { forgetScores, publishScores } from "../../../shared/results/rollups/forget.js";
import { readRollups, seriesIn } from "../../../shared/results/rollups/read.js";
import { rollUp } from "../../../shared/results/rollups/roll-up.js";
import { batchesOf } from "../../../shared/results/rollups/score-batches.js";
import { seriesOf } from "../../../shared/results/rollups/series.js";
import { figuresOf, totalsOf } from "../../../shared/results/rollups/totals.js";
import { testApi } from "../../support/api.js";

const series = seriesOf({ scope: "session", metrics: ["latency"], judge: null });
const { catalog } = testApi().platform;

/** `values` has a score for each case id. */
function batches(agent: string, number: number, values: Record<number, number>, versionOf = (_id) => "v1") {
  const run = {
    id: `${agent}-${number}`,
    reported: 1,
    createdAt: `2026-06-0${number + 1}`,
    inputs: [],
    options: { filters: {} },
  };
  const placed = Object.entries(values).map(([id, value]) => ({
    agent,
    day: `2026-05-0${(id % 3) + 1}`,
    entry: { caseId: id, identities: [id], group: null, version: versionOf(id), time: null, marks: [{ value }] },
  }));
  return batchesOf(run, series, 0, placed);
}

async function totalOf(agent: string) {
  const { scored = 0, mean = 0 } = seriesIn(await readRollups(catalog, agent, {}, 10))[0]?.total ?? {};
  return { scored, sum: Math.round(scored * mean) };
}

test("whatever the order of adding, repeating and deleting runs, each case has its newest remaining score", async () => {
  let agents = 0;
  const scores = fc.dictionary(fc.nat(8).map(String), fc.nat(100));
  const steps = fc.array(fc.record({ number: fc.nat(3), adds: fc.boolean() }), { maxLength: 10 });
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.tuple(scores, scores, scores, scores), steps, async (runs, acts) => {
      const agent = `agent-${agents++}`;
      const present = new Set();
      for (const { number, adds } of acts) {
        if (adds) await catalog.put(SCORE_BATCHES, batches(agent, number, runs[number]));
        await (adds ? publishScores(catalog, `${agent}-${number}`, 1) : forgetScores(catalog, `${agent}-${number}`));
        present[adds ? "add" : "delete"](number);
      }
      const newest = Object.values(Object.assign({}, ...runs.filter((_, number) => present.has(number))));
      seen.add(present.size > 1 && newest.length > 0);
      expect(await totalOf(agent)).toEqual({ scored: newest.length, sum: newest.reduce((a, b) => a + b, 0) });
    }),
    { numRuns: 40 },
  );
  expect(seen).toContain(true);
});

test("a writer that was overtaken does not put back its older view", async () => {
  await catalog.put(SCORE_BATCHES, batches("race", 0, { 0: 1 }));
  let isFirst = true;
  const slow = Object.assign(Object.create(catalog), {
    async update(...given) {
      if (isFirst) {
        isFirst = false;
        await catalog.put(SCORE_BATCHES, batches("race", 1, { 3: 2 }));
        await publishScores(catalog, "race-1", 1);
      }
      return catalog.update(...given);
    },
  });
  await rollUp(slow, { agent: "race", day: "2026-05-01" });
  expect(await totalOf("race")).toEqual({ scored: 2, sum: 3 });
});

test("a version for every case loses no case, and keeps a day small", async () => {
  const values = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [index * 3, 1]));
  await catalog.put(
    SCORE_BATCHES,
    batches("many", 0, values, (id) => `build-${id}`),
  );
  await publishScores(catalog, "many-0", 1);
  expect(await totalOf("many")).toEqual({ scored: 3000, sum: 3000 });
  expect(JSON.stringify(await readRollups(catalog, "many", {}, 1)).length).toBeLessThan(20_000);
});

test("totals of days give the interval that the values themselves give", () => {
  const day = fc.array(fc.record({ value: fc.integer({ min: 1, max: 5 }), session: fc.nat(3) }), { minLength: 1 });
  fc.assert(
    fc.property(fc.array(day, { minLength: 2, maxLength: 4 }), fc.constantFrom(undefined, [1, 5]), (days, range) => {
      const marked = days.map((own, index) =>
        own.map(({ value, session }) => ({ mark: { value }, entry: { group: `${index}/${session}` } })),
      );
      const { meanInterval } = figuresOf(
        { range },
        marked.map((own) => ({ totals: totalsOf(own) })),
      );
      const direct = meanIntervalOf(
        marked.flat().map(({ mark }) => mark.value),
        marked.flat().map(({ entry }) => entry.group),
        range,
      );
      expect(meanInterval).toEqual(direct.map((end) => expect.closeTo(end, 8)));
    }),
  );
});
