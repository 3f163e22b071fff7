import { expect, test } from "@jest/globals";
import { textOf } from "../../support/report-browser.js";
import { answerTo, fail, isDiagnosis } from "../../support/scripted-judge.js";
import { useConsole } from "./harness.js";
import { reserving, sendSpans, spansOf } from "./otlp.js";

const site = useConsole({
  async seed({ api }) {
    const wanted = { metrics: ["multi_turn_task_success"], badRatings: { name: "thumbs", values: ["down"] } };
    await api("POST", "/monitors", { agent: "librarian", idleSeconds: 1, everySeconds: 1, ...wanted });
  },
});

test("a cause that only a badly rated session shows is marked apart, and can be triaged", async () => {
  const cause = fail({ rationale: "It never asks.", problem: "Skips the branch", pattern: "incomplete_execution" });
  site.judge = (request) => ({ answer: answerTo(request, isDiagnosis(request) ? { diagnosis: { cause } } : {}) });
  await site.api("POST", "/feedback", { conversationId: "one", name: "thumbs", value: "down" });
  await sendSpans(site, spansOf({ id: "one", turns: [reserving("one")] }));
  const [{ id }] = (await site.api("GET", "/monitors")).items;
  const page = await site.open(`#/monitors/${id}`);
  await page.getByText("It never asks.").waitFor();

  await page.getByRole("link", { name: "Causes", exact: true }).click();
  await page.getByText(/^No failure was found in the 1 scored session/).waitFor();
  await page.getByRole("button", { name: "Badly rated only (1)" }).click();
  await page.getByRole("button", { name: "Edit…" }).click();
  await page.getByRole("dialog").getByLabel("Status").selectOption("investigating");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "To do (1)" }).click();
  expect(await textOf(page.getByRole("row").nth(1))).toMatch(
    /Skips the branch Only in badly rated sessions.* not counted 1 badly rated session investigating/,
  );
  await site.inspect(page, "causes-rated");
  await page.getByRole("link", { name: "Skips the branch" }).click();
  await page.getByText(/^No run counts in its history/).waitFor();
});
