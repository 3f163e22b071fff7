import { expect, test } from "@jest/globals";
import { failuresMayBeMore } from "../../../shared/core/wording/causes.js";

test.each([
  [{ not_applicable: 3 }, false],
  [{ not_applicable: 2, missing_data: 1 }, true],
  [{ needs_judge: 3 }, true],
])("a metric that scored nothing because of %j may hide failures: %s", (unscored, mayHide) => {
  const metrics = { tool_use_quality: { scored: 0, unscored } };
  const summary = { state: "succeeded", cases: 3, incompleteCases: 0, failedTasks: [], metrics };
  expect(failuresMayBeMore(summary)).toBe(mayHide);
});
