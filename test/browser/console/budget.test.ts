import { expect, test } from "@jest/globals";
import { textOf } from "../../support/report-browser.js";
import { useConsole } from "./harness.js";
import { deskChats, evaluate } from "./seed.js";

const site = useConsole({ seed: () => evaluate(site, "checked", deskChats("v1").slice(0, 2)) });

test("a budget pauses a run, and a higher one finishes it", async () => {
  site.allow(/status of 400/);
  const page = await site.open("#/new-evaluation");
  const budget = page.getByLabel("Budget in US dollars");
  const start = page.getByRole("button", { name: "Evaluate 2 sessions" });
  await page.getByLabel("Name", { exact: true }).fill("capped");
  await budget.fill("0");
  await start.click();
  await page.locator("[name=budget][aria-invalid=true]:focus").waitFor();

  await budget.fill("0.0001");
  await start.click();
  const notice = page.getByRole("note", { name: "This run is paused" });
  expect(await textOf(notice)).toMatch(/budget of \$0\.0001 .* press Resume\.$/);
  expect((await site.api("GET", "/runs/capped")).summary.judge.calls).toBe(0);

  await page.getByRole("button", { name: "Resume…" }).click();
  await budget.fill("5");
  await site.inspect(page, "run-over-budget");
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await page.getByRole("region", { name: "Task success" }).getByText("2 scored").waitFor();
  expect(await site.api("GET", "/runs/capped")).toMatchObject({ state: "succeeded", resumable: false });
});
