import { afterAll, expect, test } from "@jest/globals";
import { deskChats, deskModel } from "../../experiments/try/desk.js";
import { startJudgeServer } from "../../support/judge-server.js";
import { textOf } from "../../support/report-browser.js";
import { useConsole } from "./harness.js";
import { evaluate } from "./seed.js";

const model = await startJudgeServer(deskModel);
afterAll(() => model.close());
const site = useConsole({
  seed: () => evaluate(site, "desk", deskChats(18)),
  args: ["--model", "openai:desk", "--model-url", model.openaiUrl],
  judged: false,
});

test("the button tries a cluster's suggestion, which then reads as tested", async () => {
  const { summary, clusters } = await site.api("GET", "/runs/desk/report");
  const page = await site.open(`#/evaluations/${summary.runId}/cluster?id=${clusters[0].id}`);
  await page.getByRole("button", { name: "Try the fix…" }).click();
  await page.getByText("Model calls").waitFor();
  await site.inspect(page, "trial-dialog");
  await page.getByRole("button", { name: "Try it" }).click();
  const panel = await textOf(page.getByRole("region", { name: "The tested edit" }));
  expect(panel).toMatch(/JSON integer.*Before: the mistake.*"weeks":"2".*After: no mistake.*"weeks":2/s);
  expect(await textOf(page.getByRole("note", { name: "Suggested fix" }))).toContain("Tested: 18 of 18 → 0 of 18");
  await site.inspect(page, "trial");
  await page.getByRole("link", { name: "Causes" }).click();
  expect(await textOf(page.getByRole("table", { name: "Causes" }))).toContain("helps 18 of 18 → 0 of 18 failed");
  await page.getByRole("link", { name: "The suggested edit" }).click();
  await page.getByRole("region", { name: "The tested edit" }).waitFor();
});
