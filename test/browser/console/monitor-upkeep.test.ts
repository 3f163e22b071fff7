import { expect, test } from "@jest/globals";
import type { Page } from "playwright-core";
import { answerTo, fail, isDiagnosis } from "../../support/scripted-judge.js";
import { heading, useConsole } from "./harness.js";
import { reserving, sendSpans, spansOf } from "./otlp.js";
import { deskChats, HOSTILE } from "./seed.js";

const METRIC = "multi_turn_task_success";
const PACE = { idleSeconds: 1, everySeconds: 1 };
const CAUSE = "It reserves the book without asking which branch.";
let id: string;

// The tests share one monitor, of the agent that sends OTLP. The other agent has only an upload.
const site = useConsole({
  args: ["--allow-project", "phoenix:shop"],
  async seed({ url, api }) {
    const body = deskChats("v1")
      .slice(0, 3)
      .map((chat) => JSON.stringify(chat));
    await fetch(`${url}/api/v1/uploads`, { method: "POST", body: body.join("\n") });
    ({ id } = await api("POST", "/monitors", { agent: "librarian", metrics: [METRIC], ...PACE }));
  },
});

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const shows = (page: Page, text: string | RegExp) => page.getByText(text, { exact: true }).first().waitFor();
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const stored = () => site.api("GET", `/monitors/${id}`);
const send = (ids: string[]) =>
  sendSpans(
    site,
    ids.flatMap((each) => spansOf({ id: each, turns: [reserving(each)] })),
  );
const total = (page: Page, label: string, count: number) =>
  page.locator(".stat", { hasText: label }).getByText(String(count), { exact: true }).first().waitFor();

async function save(page: Page, monitorId = id) {
  await button(page, "Save").click();
  await page.waitForURL(`**/#/monitors/${monitorId}`);
}

test("a failed cycle that is resumed leaves the monitor agreeing with its report", async () => {
  site.judge = () => ({ fault: "blocked" });
  await send(Array.from({ length: 12 }, (_, at) => `down-${at}`));
  const page = await site.open(`#/monitors/${id}`);
  await total(page, "Errored", 12);
  await shows(page, "Nothing is being judged");
  await shows(page, /^None of the last 12 sampled sessions/);

  site.judge = (request) => ({ answer: answerTo(request) });
  for (const { runId } of (await site.api("GET", `/monitors/${id}/cycles`)).items) {
    await page.goto(`${site.url}/#/evaluations/${runId}`);
    const resumed = page.waitForResponse("**/resume*");
    await button(page, "Resume").click();
    await resumed;
  }
  await page.goto(`${site.url}/#/monitors/${id}`);
  await total(page, "Judged", 12);
  await total(page, "Errored", 0);
  await shows(page, /it has recovered/);
  expect(await page.getByRole("note", { name: "Nothing is being judged" }).count()).toBe(0);
});

test("two operators edit one monitor, and each keeps what the other changed", async () => {
  const [ana, ben] = await Promise.all([site.open(`#/monitors/${id}/edit`), site.open(`#/monitors/${id}/edit`)]);
  await field(ana, "Name").fill("Front desk");
  await field(ana, "Turns, at most").fill("9");
  await field(ana, "Rating").fill("thumbs");
  await field(ana, "Bad values").fill("down, 0");
  await field(ben, "Cap per cycle").fill("20");
  await field(ben, "Tool errors, at most").fill("3");
  await save(ana);

  site.allow(/status of 400/);
  await field(ben, "Sampling rate in percent").fill("0");
  await field(ben, "Daily budget in US dollars").fill("0");
  await button(ben, "Save").click();
  await shows(ben, "Give more than 0, or nothing would be judged.");
  expect(await ben.getByRole("main").innerText()).not.toMatch(/expected|Too small|Invalid|samplingRate|dailyBudget/);
  await field(ben, "Sampling rate in percent").fill("100");
  await field(ben, "Daily budget in US dollars").fill("25");
  await save(ben);
  expect(await stored()).toMatchObject({
    name: "Front desk",
    cap: 20,
    filters: { turns: { max: 9 }, toolErrors: { max: 3 } },
    badRatings: { name: "thumbs", values: ["down", "0"] },
  });
});

test("where two operators change the same setting, the later is told, and both their ticks of metrics stay", async () => {
  const { id: own } = await site.api("POST", "/monitors", { agent: "other" });
  const [ana, ben] = await Promise.all([1, 2].map(() => site.open(`#/monitors/${own}/edit`)));
  for (const [page, cap, metric] of [
    [ana, "30", /^Tool use across turns/],
    [ben, "40", /^Task success/],
  ]) {
    await field(page, "Cap per cycle").fill(cap);
    await page.getByRole("checkbox", { name: metric }).uncheck();
  }
  await save(ana, own);
  await button(ben, "Save").click();
  await shows(ben, /^Someone else has changed the cap per cycle since/);
  await site.inspect(ben, "monitor-form-conflict");
  const first = await site.api("GET", `/monitors/${own}`);
  expect(first).toMatchObject({ cap: 30, metrics: expect.arrayContaining([METRIC]) });
  await save(ben, own);
  const metrics = first.metrics.filter((name) => name !== METRIC);
  expect(await site.api("GET", `/monitors/${own}`)).toMatchObject({ cap: 40, metrics });
  await Promise.all([ana.close(), ben.close()]);
  await site.api("DELETE", `/monitors/${own}`);
});

test("a badly rated session is shown apart, leads to its diagnosis, and shows its rating on its own page", async () => {
  const cause = fail({ rationale: CAUSE, problem: "Skips the branch", pattern: "incomplete_execution" });
  site.judge = (request) => ({ answer: answerTo(request, isDiagnosis(request) ? { diagnosis: { cause } } : {}) });
  const page = await site.open(`#/monitors/${id}`);
  await shows(page, /^None so far\. A session comes here once its rating thumbs is down or 0/);
  const rating = { conversationId: "down-3", name: "thumbs", value: "down", comment: `Wrong branch! ${HOSTILE}` };
  await site.api("POST", "/feedback", rating);
  await site.api("POST", "/feedback", { conversationId: "down-3", name: "stars", value: 2 });
  await shows(page, CAUSE);
  expect(await page.locator(".monitor-totals .stat-value").allInnerTexts()).toEqual(["12", "0", "12", "12", "0"]);
  await site.inspect(page, "monitor-rated");
  await page.getByRole("link", { name: "Reserve down-3 for me." }).click();
  await page.getByRole("region", { name: "Why it failed" }).getByText(CAUSE).waitFor();

  const [{ sessionId }] = (await site.api("GET", `/monitors/${id}/rated`)).items;
  await page.goto(`${site.url}/#/traces/session/${sessionId}`);
  await page.getByRole("region", { name: "Ratings" }).getByText(rating.comment).waitFor();
  await site.inspect(page, "session-rated");
});

test("an agent's page resumes a paused monitor, and adds the metrics that it lacks to it", async () => {
  await site.api("POST", `/monitors/${id}/pause`);
  const page = await site.open("#/agents/librarian");
  await button(page, "Resume Front desk").click();
  await page.getByRole("link", { name: "Add to Front desk" }).waitFor();
  const ofTraces = await site.api("POST", "/monitors", { agent: "librarian", name: "A", scope: "trace" });
  await page.reload();
  await page.getByRole("link", { name: "Add to Front desk" }).waitFor();
  await site.api("DELETE", `/monitors/${ofTraces.id}`);
  await page.reload();
  await page.getByRole("link", { name: "Add to Front desk" }).click();
  await save(page);
  const { items } = await site.api("GET", "/monitors");
  expect(items).toMatchObject([{ state: "active", scope: "session" }]);
  expect(items[0].metrics).toContain(METRIC);
  expect((await site.api("GET", "/dashboard?agent=librarian")).uncovered).toEqual([]);
  await page.goto(`${site.url}/#/new-monitor?agent=librarian`);
  await page.getByRole("note", { name: "This agent has a monitor already" }).getByText("Front desk").waitFor();
});

test("sessions and traces are counted apart, and metrics go by their titles", async () => {
  await site.api("PATCH", `/monitors/${id}`, { scope: "trace", metrics: ["tool_use_quality"] });
  await sendSpans(site, spansOf({ id: "two", turns: [reserving("Emma"), reserving("Dune")] }));
  const page = await site.open("#/monitors");
  await shows(page, "2 traces");
  await shows(page, "12 sessions");
  await page.getByRole("link", { name: "Front desk" }).click();
  await shows(page, "traces in all cycles");
  await shows(page, "sessions in all cycles");
  await page.getByRole("table", { name: "Cycles" }).waitFor();
  expect(await page.getByRole("main").innerText()).not.toMatch(/\d (sampled )?cases?\b|[a-z]_[a-z]|lossmap |--[a-z]/);
});

test("a monitor of an agent that has only uploads warns that it scores nothing", async () => {
  const page = await site.open("#/agents/desk");
  await page.getByRole("link", { name: "Start a monitor" }).click();
  await shows(page, "It would score nothing so far");
  await site.inspect(page, "monitor-form-uploads");
  await button(page, "Start monitor").click();
  await heading(page, "desk");
  await shows(page, /^This agent's newest sessions were all uploaded/);
  await page.getByRole("link", { name: "Dashboard" }).click();
  await shows(page, "Monitor has a problem");
});

test("writing back is offered, and asked for, only with a source that takes scores", async () => {
  const page = await site.open("#/new-monitor?agent=shopper");
  const box = page.getByLabel("Write scores and diagnoses back to Phoenix");
  await field(page, "Source").selectOption("Phoenix in shop");
  await box.check();
  await site.inspect(page, "monitor-form-write-back");
  // The server never gets it, so nothing reads from Phoenix.
  await page.route("**/api/v1/monitors", (route) => route.fulfill({ status: 201, json: { id } }));
  const sent = page.waitForRequest((request) => request.method() === "POST");
  await button(page, "Start monitor").click();
  expect((await sent).postDataJSON()).toMatchObject({ phoenix: { project: "shop" }, writeBack: true });
  await heading(page, "Front desk");
  await expect(site.api("PATCH", `/monitors/${id}`, { writeBack: true })).rejects.toThrow(/Langfuse or Phoenix/);
});
