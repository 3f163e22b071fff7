import { expect, test } from "@jest/globals";
import { textOf } from "../../support/report-browser.js";
import { heading, useConsole } from "./harness.js";
import { deskChats, evaluate, HOSTILE, hostileChats } from "./seed.js";

const site = useConsole({
  async seed() {
    await evaluate(site, "before", deskChats("v1"), site.judgeArgs);
    await evaluate(site, "after", deskChats("v2"), site.judgeArgs);
    await evaluate(site, "unjudged", [...deskChats("v1", "kiosk"), ...deskChats("v2", "kiosk"), ...hostileChats()]);
  },
});

test("an agent's dashboard shows each metric by version and by day, to the keyboard too, and its clusters' trends", async () => {
  const page = await site.open();
  await page.getByText("120 sessions, checks only").first().waitFor();
  await site.inspect(page, "agents");
  await page.getByRole("link", { name: "desk", exact: true }).click();
  await page.getByText("120 sessions evaluated").waitFor();
  await site.inspect(page, "dashboard");

  expect(await textOf(page.getByRole("table", { name: "Task success by version" }))).toBe(
    "Version Pass rate (95% interval) Cases v2 87% (75–94%) 60 v1 47% (34–60%) 60",
  );
  const chart = page.getByRole("slider", { name: "Task success by day" });
  await chart.press("Home");
  expect(await chart.getAttribute("aria-valuetext")).toMatch(/: pass rate 50% \(23–77%\) in 10 sessions$/);
  for (let day = 0; day < 6; day++) await chart.press("ArrowRight");
  expect(await textOf(page.locator("figcaption").first())).toMatch(/pass rate 90% .* New version: v2$/);

  await page.getByRole("button", { name: "Mean score" }).click();
  await page.getByRole("button", { name: "7 days" }).click();
  await page.reload();
  await page.getByText(/^[67]0 sessions evaluated/).waitFor();
  expect(await chart.getAttribute("aria-valuetext")).toMatch(/: mean 0\.\d\d /);

  await page.getByRole("button", { name: "Latest" }).click();
  const cluster = page.getByRole("row", { name: /wrong type for weeks/ });
  await cluster.getByText("Falling").waitFor();
  expect(await textOf(cluster)).toContain("24 of 120, 20%");
  await cluster.getByRole("link").first().click();
  await heading(page, /wrong type for weeks/);
});

test("scores that rest on checks are shown as failures found, never as a rate", async () => {
  const page = await site.open("#/agents/kiosk?measure=mean");
  await page.getByText("120 sessions evaluated").waitFor();
  const text = await textOf(page.locator(".series-grid"));
  expect(text).toMatch(/at least \d+ failures found/i);
  expect(text).not.toMatch(/%|pass rate|mean/i);
  await site.inspect(page, "dashboard-checks");
  await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").click();
  expect(await textOf(page.getByRole("listitem").filter({ hasText: "kiosk" }))).not.toMatch(/%|pass rate/);
});

test("an agent with no monitor says what is not covered, until one is started", async () => {
  const page = await site.open("#/agents/kiosk");
  const notice = page.getByRole("note", { name: "No monitor is watching this agent" });
  expect(await textOf(notice)).toContain("Not covered: Task success, Tool use across turns, Hallucination and Safety.");
  await notice.getByRole("link", { name: "Start a monitor" }).click();
  expect(new URL(page.url()).hash).toBe("#/new-monitor?agent=kiosk");

  await site.api("POST", "/monitors", { agent: "kiosk", metrics: ["safety", "hallucination"] });
  await page.goBack();
  const partly = page.getByRole("note", { name: "Some metrics are not monitored" });
  expect(await textOf(partly)).toContain("Not covered: Task success and Tool use across turns.");
});

test("an agent's name and version stay text", async () => {
  const page = await site.open("#/agents");
  await page.getByRole("link", { name: HOSTILE }).click();
  await page.getByText("2 sessions evaluated").waitFor();
  await heading(page, HOSTILE);
  expect(await page.locator("img, b").count()).toBe(0);
  await site.inspect(page, "dashboard-hostile");
});

test("two versions are compared from the dashboard, and two runs from their list", async () => {
  const page = await site.open("#/agents/desk");
  await page.getByRole("link", { name: "Compare versions" }).click();
  const success = page.getByRole("row", { name: /^Task success/ }).first();
  expect(await textOf(success)).toMatch(/46.7% 86.7% .* better/);

  await page.getByRole("link", { name: "Evaluations" }).click();
  await page.getByLabel("Compare after").check();
  await page.getByLabel("Compare before").check();
  await page.getByRole("link", { name: "Compare these two" }).click();
  expect(await textOf(success)).toMatch(/46.7% 86.7% .* better/);
  await site.inspect(page, "compare");
  await page.getByRole("button", { name: "Swap" }).click();
  await success.getByText("worse", { exact: true }).waitFor();
  await page
    .getByRole("link", { name: /wrong type for weeks/ })
    .first()
    .click();
  await heading(page, /wrong type for weeks/);
});
