import { readFile } from "node:fs/promises";
import { expect, test } from "@jest/globals";
import { isOnScreen, textOf } from "../../support/report-browser.js";
import { heading, useConsole } from "./harness.js";
import { deskChats, evaluate, HOSTILE, hostileChats } from "./seed.js";

const ids: Record<string, string> = {};
const site = useConsole({
  tokens: true,
  async seed() {
    ids.before = await evaluate(site, "before", deskChats("v1"), site.judgeArgs);
    ids.hostile = await evaluate(site, HOSTILE, hostileChats());
  },
});

test("the list leads through summary, cluster and case to the failing step, whose link can be shared", async () => {
  const page = await site.open("#/evaluations");
  const rows = page.getByRole("table", { name: "Evaluations" }).getByRole("row");
  expect(await textOf(rows.nth(1))).toMatch(/Checks only Finished 2 at least 2/);
  expect(await textOf(rows.nth(2))).toMatch(/^before Sessions 4 metrics openai:gpt-4o-mini Finished 60 32 /);
  await site.inspect(page, "evaluations");

  await page.getByRole("link", { name: "before" }).click();
  expect(await textOf(page.getByRole("region", { name: "Task success" }))).toContain("47% pass rate");
  await site.inspect(page, "run-summary");
  await page.getByRole("link", { name: "All clusters" }).click();
  await heading(page, "Clusters");
  await site.inspect(page, "run-clusters");
  await page
    .getByRole("link", { name: /renew_loan.*weeks/ })
    .first()
    .click();
  await page.getByRole("region", { name: "Cases" }).waitFor();
  await site.inspect(page, "run-cluster");
  await page.getByRole("region", { name: "Cases" }).getByRole("link").first().click();
  const step = "[aria-current=step]";
  expect(await textOf(page.locator(step))).toMatch(/step 5 Call renew_loan.*weeks/);
  expect(await isOnScreen(page.locator(step))).toBe(true);
  await site.inspect(page, "run-case");

  const shared = await site.open(new URL(page.url()).hash, { as: "viewer" });
  expect(await textOf(shared.locator(step))).toBe(await textOf(page.locator(step)));
  await page.goBack();
  await heading(page, /renew_loan/);
});

test("cases are filtered and paged by the server, and the address keeps both", async () => {
  const page = await site.open(`#/evaluations/${ids.before}/cases?page=9`);
  await page.getByText("51–60 of 60").waitFor();
  expect(page.url()).toMatch(/page=2$/);
  await page.getByLabel("Outcome").selectOption("failed");
  await page.getByText("32 of 60 cases").waitFor();
  await site.inspect(page, "run-cases");
  await page.getByLabel("Search cases").pressSequentially("volume 41");
  await page.getByText("1 of 60 cases").waitFor();
  await page.reload();
  expect(await textOf(page.locator("tbody"))).toMatch(/^desk-v1-41 /);
});

test("agreeing and disagreeing with verdicts feeds the calibration, and can be taken back", async () => {
  const page = await site.open(`#/evaluations/${ids.before}/calibration`);
  await page.getByText("No verdict has a label yet").waitFor();
  await site.inspect(page, "calibration-empty");
  const opinion = page.getByRole("group", { name: "Your opinion of Task success" });
  async function press(index: number, name: string, pressed = true) {
    await page.goto(`${site.url}/#/evaluations/${ids.before}/case?id=desk-v1-${index}`);
    await heading(page, `desk-v1-${index}`);
    const folded = page.locator("details:not([open]) > summary", { hasText: "Task success" });
    if ((await folded.count()) > 0) await folded.click();
    await opinion.getByRole("button", { name, exact: true }).click();
    await opinion.getByRole("button", { name, exact: true, pressed }).waitFor();
  }
  await press(0, "Agree");
  await press(7, "Agree");
  await press(7, "Agree", false);
  await press(6, "Agree");
  await press(1, "Disagree");
  await opinion.getByRole("link", { name: "See the calibration" }).click();
  const figures = await textOf(page.getByRole("region", { name: "Task success" }));
  expect(figures).toMatch(/3 labels compared Agreement 67% .* desk-v1-1 .* False alarm/);
  await site.inspect(page, "calibration");

  const viewer = await site.open(`#/evaluations/${ids.before}/case?id=desk-v1-1`, { as: "viewer" });
  await viewer.getByText("operator token disagrees").waitFor();
  expect(await viewer.getByRole("button", { name: "Agree" }).count()).toBe(0);
});

test("an operator renames a cluster, sets its status and ticket and exports it", async () => {
  site.allow(/status of 400/);
  const page = await site.open(`#/evaluations/${ids.before}/clusters`);
  await page.getByRole("link", { name: /wrong type for weeks/ }).click();
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Edit…" }).click();
  await dialog.getByLabel("Name").fill("Weeks sent as text");
  await dialog.getByLabel("Status").selectOption("not a failure");
  await dialog.getByLabel("Ticket link").fill("tracker/7");
  await dialog.getByRole("button", { name: "Save" }).click();
  await dialog.getByText("Give a link that starts with http").waitFor();
  await site.inspect(page, "cluster-edit");
  await dialog.getByLabel("Ticket link").fill("https://tracker.example/7");
  await page.keyboard.press("Enter");
  await heading(page, "Weeks sent as text");
  await page.locator("button:focus", { hasText: "Edit…" }).waitFor();
  expect(await textOf(page.locator(".page-title"))).toContain("Status not a failure");
  expect(await page.getByRole("link", { name: "Ticket" }).getAttribute("href")).toBe("https://tracker.example/7");

  const viewer = await site.open(new URL(page.url()).hash, { as: "viewer" });
  await viewer.getByRole("region", { name: "History" }).waitFor();
  expect(await viewer.locator(".page-head").getByRole("button").allInnerTexts()).toEqual(["Export…"]);
  await viewer.getByRole("button", { name: "Export…" }).click();
  await viewer.getByLabel("Format").selectOption("Chat file");
  const download = viewer.waitForEvent("download");
  await viewer.getByRole("dialog").getByRole("link", { name: "Download" }).click();
  expect((await readFile(await (await download).path(), "utf8")).trim().split("\n")).toHaveLength(24);
});

test("a trace's text stays text on every page, and loads nothing", async () => {
  const page = await site.open(`#/evaluations/${ids.hostile}`);
  await heading(page, HOSTILE);
  await page.getByRole("navigation", { name: "Report" }).getByRole("link", { name: "Cases" }).click();
  await page.getByRole("link", { name: "../a/b?c#d" }).click();
  expect(await textOf(page.getByRole("article", { name: "Step 0" }))).toContain(HOSTILE);
  expect(await page.locator("img, b").count()).toBe(0);
  await site.inspect(page, "run-case-hostile");
});

test("a case leads to its stored session, and says so once that is deleted", async () => {
  const page = await site.open(`#/evaluations/${ids.before}/case?id=desk-v1-58`);
  await page.getByRole("link", { name: "Open in Traces" }).click();
  await page.getByRole("table", { name: "Sessions" }).getByText("Is volume 58 in?").waitFor();
  const { items } = await site.api("GET", "/sessions?id=desk-v1-58");
  await site.api("DELETE", `/sessions/${items[0].id}`);
  await page.goBack();
  await page.getByText("This conversation was deleted").waitFor();
  expect(await textOf(page.getByRole("main"))).not.toContain("volume 58");
});

test("a viewer can download the report, and is offered nothing that they cannot do", async () => {
  const page = await site.open(`#/evaluations/${ids.before}`, { as: "viewer" });
  await page.getByText("Actions").click();
  expect(await page.getByRole("button", { name: /Delete/ }).count()).toBe(0);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download report.html" }).click();
  expect((await download).suggestedFilename()).toBe("report.html");
  expect(await (await download).failure()).toBe(null);
  await page.getByRole("link", { name: "Evaluations" }).first().click();
  await page.getByRole("table").waitFor();
  expect(await page.getByRole("link", { name: "New evaluation" }).count()).toBe(0);
});
