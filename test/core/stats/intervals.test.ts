import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { GroupedMean, unitMeanIntervalOf, wilsonInterval } from "../../../shared/core/stats/intervals.js";

function meanOf(values: number[], groupOf: (index: number) => string | null = () => null) {
  const mean = new GroupedMean();
  for (const [index, value] of values.entries()) mean.add(value, groupOf(index));
  return mean;
}

// Newcombe, "Two-sided confidence intervals for the single proportion" (1998), method 3.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %d of %d", (hits, size, low, high) => {
  expect(wilsonInterval(hits / size, size)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test("ten copies of each session's outcome are no surer than one", () => {
  const sessions = [1, 1, 0, 1, 0, 1, 1, 1];
  const traces = meanOf(
    sessions.flatMap((value) => Array(10).fill(value)),
    (index) => `s${Math.floor(index / 10)}`,
  );
  expect(traces.shareInterval()).toEqual(
    meanOf(sessions)
      .shareInterval()
      .map((end) => expect.closeTo(end, 9)),
  );
});

test("nothing scored gives no figure, and perfect scores still leave doubt", () => {
  expect([meanOf([]).mean(), meanOf([]).shareInterval(), unitMeanIntervalOf(meanOf([1]).sample())]).toEqual([
    null,
    null,
    null,
  ]);
  expect(unitMeanIntervalOf(meanOf([1, 1, 1, 1, 1]).sample())[0]).toBeLessThan(0.6);
});

test("a mean lies within its interval, which lies within the scale", () => {
  fc.assert(
    fc.property(
      fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 2 }),
      fc.integer({ min: 1, max: 4 }),
      (values, groups) => {
        const mean = meanOf(values, (index) => String(index % groups));
        const [low, high] = unitMeanIntervalOf(mean.sample());
        return low >= 0 && low <= mean.mean() && mean.mean() <= high && high <= 1;
      },
    ),
  );
});
