import { expect, test } from "@jest/globals";
import { throughDay } from "../../../clients/console/api/through-day.js";
import { testApi } from "../../support/api.js";

const api = testApi();

test.each([
  [{ budget: 0 }, "Give more than 0."],
  [{ budget: "five" }, "Give a number."],
  [{ sample: 1.5 }, "Give a whole number."],
  [{ name: " " }, "It cannot be empty."],
  [{ name: "n".repeat(201) }, "Give at most 200 characters."],
  [{ metrics: [] }, "Give at least 1 item."],
  [{ scope: "turn" }, "Give one of session, trace."],
  [{ id: "a.b" }, "Give 1 to 100 letters, digits, - or _, the first a letter or digit."],
])("%j is refused in plain words", async (fields, message) => {
  const { body } = await api.post("/runs", { source: { stored: { filter: {} } }, ...fields });
  expect(body.error.fields).toEqual([{ field: Object.keys(fields)[0], message }]);
});

test.each([
  ["2026-05-04", "2026-05-05"],
  [" 2026/12/31 ", "2027-01-01"],
  ["2026-02-30", "2026-02-30"],
  ["2026-05-04T09:30", "2026-05-04T09:30"],
  ["2d", "2d"],
  [undefined, undefined],
])("a range that ends on %j is sent as until %j", (typed, sent) => {
  expect(throughDay(typed)).toBe(sent);
});
