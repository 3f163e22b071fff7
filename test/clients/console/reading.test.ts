import { expect, test } from "@jest/globals";
import { describeFigures, measureOf } from "../../../clients/console/agents/reading.js";

const JUDGED = { scope: "session", basis: "judge", computed: false, threshold: 0.8, unit: null, range: [0, 1] };
const FIGURES = {
  scored: 10,
  skipped: 0,
  errors: 0,
  failed: 2,
  mean: 0.9,
  meanInterval: [0.8, 0.97],
  passRate: 0.8,
  passRateInterval: [0.49, 0.94],
};

function described(series, figures = {}, preferMean = false) {
  const whole = { ...JUDGED, ...series };
  return describeFigures(whole, measureOf(whole, preferMean), { ...FIGURES, ...figures });
}

test("a judged metric gives its pass rate or its mean, with the interval and what was left unscored", () => {
  expect(described({}, { skipped: 3, errors: 1 })).toBe("pass rate 80% (49–94%) in 10 sessions, 3 skipped, 1 error");
  expect(described({}, {}, true)).toBe("mean 0.90 (0.80–0.97) in 10 sessions");
});

test.each([false, true])("checks give neither, whichever is asked for (mean: %s)", (preferMean) => {
  expect(described({ basis: "checks" }, {}, preferMean)).toBe("at least 2 failures found in 10 sessions checked");
});

test("a computed amount with no threshold gives its mean in its unit", () => {
  const latency = { basis: "checks", computed: true, threshold: null, unit: "seconds", range: null };
  expect(described(latency, { mean: 2.31, meanInterval: [1.9, 2.75], passRate: null })).toBe(
    "mean 2.31 seconds (1.9–2.75) in 10 sessions",
  );
});

test("a day on which the judge only failed is no day without failures", () => {
  expect(described({}, { scored: 0, failed: 0, errors: 10, mean: null, passRate: null })).toBe(
    "nothing scored, 10 errors",
  );
});
