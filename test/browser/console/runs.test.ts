import { linkSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import type { Page } from "playwright-core";
import { CASES_A_PART } from "../../../shared/engine/files/case-index.js";
import { chat, says, user } from "../../support/chats.js";
import { repeatRun, setCaseCount } from "../../support/repeat-run.js";
import { textOf } from "../../support/report-browser.js";
import { heading, useConsole } from "./harness.js";
import { reserving, sendSpans, spansOf } from "./otlp.js";
import { daysAgo, deskChats, evaluate } from "./seed.js";

const ids: Record<string, string> = {};
const [v1, v2] = [deskChats("v1"), deskChats("v2")];

// The price table lacks this judge.
const site = useConsole({
  tokens: true,
  args: ["--judge", "openai:unlisted"],
  async seed() {
    const shop = chat([user("Open?"), says("Yes.")], { id: "shop-1", agent: "shop", agent_version: "s1" });
    // Three sessions of v1 are 12 days old, and two are a day old.
    const lately = v1.slice(3, 5).map((each) => ({ ...each, start_time: daysAgo(1) }));
    ids.desk = await evaluate(site, "desk", [...v1.slice(0, 3), ...lately, ...v2.slice(30, 34)]);
    ids.shop = await evaluate(site, "shop", [shop]);
    await until(async () => (await site.api("GET", "/sessions")).total === 10);
    await until(async () => (await site.api("GET", "/dashboard?agent=desk")).pendingRuns === 0);
  },
});

async function until(holds: () => Promise<unknown>) {
  while (!(await holds())) await setTimeout(100);
}

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const runCount = async () => (await site.api("GET", "/runs")).items.length;

/** The server gets the next request that starts a run, and the page no reply. */
async function loseNextReply(page: Page) {
  site.allow(/ERR_FAILED/);
  const lose = async (route) => {
    await route.fetch();
    await route.abort();
  };
  await page.route((url) => url.pathname === "/api/v1/runs" && url.search === "", lose, { times: 1 });
}

test("the form of a new evaluation is as it was left, after a look at a session", async () => {
  const page = await site.open("#/new-evaluation?agent=desk");
  const typed = { Name: "a & b", "At most": "3", "Budget in US dollars": "0.5", "Price of input": "1" };
  await field(page, "Name").fill("");
  for (const [label, value] of Object.entries(typed)) await field(page, label).pressSequentially(value);
  await page.getByRole("checkbox", { name: /desk-v2-31/ }).check();
  await page
    .getByRole("row", { name: /desk-v2-32/ })
    .getByRole("link")
    .first()
    .click();
  await page.getByRole("button", { name: "Timeline" }).waitFor();
  await page.goBack();
  for (const [label, value] of Object.entries(typed)) expect(await field(page, label).inputValue()).toBe(value);
  expect(await page.getByRole("checkbox", { name: /desk-v2-31/ }).isChecked()).toBe(true);
});

test("Evaluate starts one run when it is pressed twice, and again after a lost reply, a new name and a reload", async () => {
  const before = await runCount();
  const page = await site.open("#/new-evaluation?id=shop-1");
  const start = page.getByRole("button", { name: "Evaluate 1 session" });
  await loseNextReply(page);
  await start.click();
  await page.getByText("The server does not answer").waitFor();
  await field(page, "Name").fill("again");
  await page.reload();
  await start.evaluate((button: HTMLElement) => [button.click(), button.click()]);
  await page.getByRole("navigation", { name: "Report" }).waitFor();
  expect(await runCount()).toBe(before + 1);

  await page.goBack();
  await start.click();
  await page.getByRole("navigation", { name: "Report" }).waitFor();
  expect(await runCount()).toBe(before + 2);
});

test("so does Evaluate on a session's page", async () => {
  const before = await runCount();
  const [{ id }] = (await site.api("GET", "/sessions?id=shop-1")).items;
  const page = await site.open(`#/traces/session/${id}?tab=evaluation&again=1`);
  const start = page.getByRole("button", { name: "Evaluate", exact: true });
  await loseNextReply(page);
  await start.click();
  await page.getByText("The server does not answer").waitFor();
  await start.click();
  await page.getByRole("link", { name: "Open its report" }).waitFor();
  expect(await runCount()).toBe(before + 1);
});

test("a budget takes the price in the form; the paused run's page follows a resume, and never shows the old report again", async () => {
  const page = await site.open("#/new-evaluation?id=desk-v2-30&name=capped&budget=0.0001");
  const start = page.getByRole("button", { name: "Evaluate 1 session" });
  await start.click();
  await page.locator("[name='judgePrice.input']:focus:invalid").waitFor();
  await field(page, "Price of input").fill("1");
  await field(page, "Price of output").fill("4");
  await page
    .getByRole("region", { name: "Estimate" })
    .getByText(/\$0\.\d\d/)
    .waitFor();
  await site.inspect(page, "new-evaluation-price");
  await start.click();
  const paused = page.getByRole("note", { name: "This run is paused" });
  await paused.waitFor();

  // While the new report is held back, only the old one could be shown.
  const held = [];
  await page.route("**/report", (route) => held.push(route));
  const ended = page.waitForResponse(
    async (reply) => /runs\/\w+$/.test(reply.url()) && (await reply.json()).state === "succeeded",
  );
  await site.api("POST", "/runs/capped/resume?budget=5");
  await ended;
  await page.getByRole("status", { name: "Loading" }).waitFor();
  expect(await paused.count()).toBe(0);
  await until(async () => held.length > 0);
  await page.unroute("**/report");
  await page.getByRole("region", { name: "Task success" }).getByText("1 scored").waitFor();
  expect((await site.api("GET", "/runs/capped")).summary.judge.costUsd).toBeGreaterThan(0);
});

test("a monitor's form says how its budget gets a price, and its run leads to the evaluations once it is deleted", async () => {
  site.allow(/status of 404/);
  const page = await site.open("#/new-monitor?agent=librarian");
  await page.getByText(/price of openai:unlisted is unknown.*--judge-price IN,OUT/).waitFor();
  const settings = { agent: "librarian", metrics: ["safety"], samplingRate: 1, idleSeconds: 1, everySeconds: 1 };
  const { id } = await site.api("POST", "/monitors", settings);
  await sendSpans(site, spansOf({ id: "watched", turns: [reserving("Emma")] }));
  const cycle = async () => (await site.api("GET", `/monitors/${id}/cycles`)).items[0];
  await until(async () => (await cycle())?.endedAt);
  await page.goto(`${site.url}/#/evaluations/${(await cycle()).runId}`);
  await page.locator("a.back", { hasText: "Monitor" }).waitFor();
  await site.api("DELETE", `/monitors/${id}`);
  await page.reload();
  await page.locator("a.back", { hasText: "Evaluations" }).click();
  await heading(page, "Evaluations");
});

test("versions are compared over the dashboard's period, and the page can be downloaded", async () => {
  const page = await site.open("#/agents/desk?since=7d");
  await page.getByRole("link", { name: "Compare versions" }).click();
  await page.getByRole("button", { name: "7 days", pressed: true }).waitFor();
  const [sizes] = /\d cases against \d/.exec(await textOf(page.locator(".comparison")));
  expect(sizes).toMatch(/2 cases against 4|4 cases against 2/);
  await site.inspect(page, "compare-period");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download this page" }).click();
  const saved = await readFile(await (await download).path(), "utf8");
  expect(saved).toContain(sizes);
  expect(saved).toMatch(/version v1 since \d{4}-\d\d-\d\d/);
  await page.getByRole("button", { name: "Latest" }).click();
  await page.getByText(/5 cases against 4|4 cases against 5/).waitFor();
});

test("runs of two agents are compared with a warning, and each side offers its own versions", async () => {
  const page = await site.open(`#/compare?base=${ids.desk}&new=${ids.shop}`);
  expect(await textOf(page.getByRole("note", { name: "Read with care" }))).toContain("different agents");
  const options = (label: string) => field(page, label).locator("option").allTextContents();
  for (const label of ["Base version", "New version"]) await until(async () => (await options(label)).length > 1);
  expect([await options("Base version"), await options("New version")]).toEqual([
    ["All", "v1", "v2"],
    ["All", "s1"],
  ]);
});

test("a range of one day lists that day", async () => {
  const day = daysAgo(12).slice(0, 10);
  const page = await site.open(`#/traces?since=${day}&until=${day}`);
  await page.getByText("3 sessions", { exact: true }).waitFor();
  expect(await field(page, "Until").inputValue()).toBe(day);
});

test("a download that is refused says why, and after a sign-out asks for the token", async () => {
  site.allow(/status of 40[14]/);
  const page = await site.open(`#/evaluations/${ids.desk}`);
  async function download() {
    await page.getByText("Actions").click();
    await page.getByRole("link", { name: "Download report.html" }).click();
  }
  const json = { error: { message: "No run has that id or name." } };
  await page.route("**/files/*", (route) => route.fulfill({ status: 404, json }), { times: 2 });
  await download();
  await page.getByRole("alert").getByText(json.error.message).waitFor();
  await page.context().clearCookies();
  await download();
  await page.getByLabel("Token").waitFor();
});

test("a run of 260,000 cases is paged, searched and opened", async () => {
  // The server indexes one part, and links stand for the other 25.
  const home = join(site.folder, ".lossmap");
  const id = await evaluate(site, "huge", [chat([user("Late?"), says("No.")], { id: "one", agent: "huge" })]);
  await until(async () => (await site.api("GET", "/dashboard?agent=huge").catch(() => ({}))).pendingRuns === 0);
  repeatRun(home, id, CASES_A_PART);
  await site.api("GET", `/runs/${id}/cases`);
  const folder = join(home, "runs", id, "1");
  const index = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith("index.")),
  );
  for (const file of readdirSync(index)) {
    for (let part = 1; part < 26; part++) linkSync(join(index, file), join(index, file.replace("0", String(part))));
  }
  setCaseCount(home, id, 26 * CASES_A_PART);

  const page = await site.open(`#/evaluations/${id}/cases?page=5199`);
  await page.getByText("259,901–259,950 of 260,000").waitFor();
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByText("259,951–260,000 of 260,000").waitFor();
  await page.getByLabel("Search cases").fill("case-9999");
  await page.getByText("26 of 260,000 cases").waitFor();
  await page.getByRole("link", { name: "case-9999" }).last().click();
  await heading(page, "case-9999");
});
