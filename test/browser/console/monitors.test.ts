import { expect, test } from "@jest/globals";
import type { Page } from "playwright-core";
import { heading, useConsole } from "./harness.js";
import { reserving, sendSpans, spansOf } from "./otlp.js";

// The tests follow one monitor through its life.
const site = useConsole({ tokens: true });
const METRIC = "multi_turn_task_success";

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const shows = (page: Page, text: string | RegExp) => page.getByText(text, { exact: true }).first().waitFor();
const stored = async () => (await site.api("GET", "/monitors")).items[0];
const openMonitor = async (options = {}) => site.open(`#/monitors/${(await stored()).id}`, options);
const totalsOf = (page: Page) => page.locator(".monitor-totals .stat-value").allInnerTexts();

async function fill(page: Page, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
}

let sent = 0;
function sessions(count: number, turns: ReturnType<typeof reserving>[]) {
  return Array.from({ length: count }, () => spansOf({ id: `s-${sent++}`, turns })).flat();
}

async function settled(page: Page, label: string, count: number) {
  await page.locator(".stat", { hasText: label }).getByText(String(count), { exact: true }).waitFor();
}

test("a monitor is made with every setting, and a refusal stands at its field", async () => {
  const page = await site.open("#/monitors");
  await shows(page, "No monitors yet");
  await site.inspect(page, "monitors-empty");
  await page.goto(`${site.url}/#/new-monitor?agent=librarian&metrics=${METRIC}`);
  await page.getByLabel("Scope").selectOption("Each trace");
  await page.getByLabel("Unit of Idle time").selectOption("hours");
  await fill(page, {
    Name: "Night desk",
    "Duration in seconds, at most": "90.5",
    "Tokens, at least": "100",
    "Turns, at least": "5",
    "Turns, at most": "2",
    "Tool errors, at most": "0",
    "Sampling rate in percent": "7",
    "Cap per cycle": "25",
    "Idle time": "1.5",
    "Look every": "5",
    "Silence alert after": "48",
  });
  site.allow(/status of 400/);
  await button(page, "Start monitor").click();
  await shows(page, /The least is above the most/);
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Turns, at least");
  await site.inspect(page, "monitor-form");
  await fill(page, { "Turns, at most": "8" });
  await button(page, "Start monitor").click();
  await heading(page, "Night desk");
  expect(await stored()).toEqual(
    expect.objectContaining({
      agent: "librarian",
      cloudTrace: null,
      scope: "trace",
      metrics: [METRIC],
      filters: { seconds: { max: 90.5 }, tokens: { min: 100 }, turns: { min: 5, max: 8 }, toolErrors: { max: 0 } },
      samplingRate: 0.07,
      cap: 25,
      idleSeconds: 5400,
      everySeconds: 300,
      alertAfterSeconds: 172_800,
    }),
  );
  await shows(page, /^No cycle to show/);
  await site.inspect(page, "monitor-new");
});

test("saving without a change keeps every setting, and an edit can lift a filter", async () => {
  const { checkedAt: _, ...before } = await stored();
  const page = await openMonitor();
  await page.getByRole("link", { name: "Edit" }).click();
  await button(page, "Save").click();
  await heading(page, "Night desk");
  expect(await stored()).toEqual(expect.objectContaining(before));

  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByLabel("Scope").selectOption("Whole sessions");
  for (const label of ["Idle time", "Look every"]) await page.getByLabel(`Unit of ${label}`).selectOption("seconds");
  await fill(page, {
    Name: "Front desk",
    "Tokens, at least": "",
    "Turns, at least": "",
    "Turns, at most": "1",
    "Tool errors, at most": "",
    "Sampling rate in percent": "100",
    "Idle time": "1",
    "Look every": "1",
  });
  await button(page, "Save").click();
  await heading(page, "Front desk");
  expect((await stored()).filters).toEqual({ seconds: { max: 90.5 }, turns: { max: 1 } });
});

test("each cycle shows its counts and leads to its run, and a fall raises an alert", async () => {
  const page = await openMonitor();
  const good = [reserving("Emma")];
  await sendSpans(site, [...sessions(20, good), ...sessions(2, [...good, ...good])]);
  await settled(page, "Judged", 20);
  expect(await totalsOf(page)).toEqual(["22", "2", "20", "20", "0"]);
  await sendSpans(site, sessions(20, good));
  await settled(page, "Judged", 40);
  await sendSpans(site, [...sessions(1, good), ...sessions(19, [reserving("Dune", true)])]);
  await settled(page, "Judged", 60);
  await shows(page, /has got worse$/);
  await shows(page, /^[A-Z][^_]+ fell to .* over the last \d+ sessions, from/);
  site.judge = () => ({ fault: "blocked" });
  await sendSpans(site, sessions(1, [reserving("Beloved")]));
  await settled(page, "Errored", 1);

  const { items } = await site.api("GET", `/monitors/${(await stored()).id}/cycles`);
  const [{ number, runId }] = items;
  const row = page.getByRole("row", { name: `Cycle ${number}` });
  await row.filter({ hasNotText: "Running" }).waitFor();
  expect((await row.getByRole("cell").allInnerTexts()).slice(1, 6)).toEqual(["1 session", "0", "1", "0", "1"]);
  const chart = page.getByRole("slider", { name: /by cycle/ });
  await chart.press("Home");
  expect(await chart.getAttribute("aria-valuetext")).toMatch(
    /cycle 1, pass rate 100% .*, mean 1\.00 .*over \d+ sessions?$/,
  );
  await site.inspect(page, "monitor-alert");
  await button(page, "Mean score").click();
  await shows(page, "Mean of each cycle's sessions");
  await row.getByRole("link").click();
  await page.waitForURL(`**/#/evaluations/${runId}`);

  await page.goto(`${site.url}/#/monitors`);
  await shows(page, "1 alert");
  await site.inspect(page, "monitors-full");
});

test("a problem is shown, and with no judge a chart gives the failures found and never a mean", async () => {
  const page = await site.open();
  await page.route("**/cycles?*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll('"basis":"judge"', '"basis":"checks"') });
  });
  const monitor = { ...(await stored()), problem: "No metric has that name." };
  await page.route(`**/monitors/${monitor.id}`, (route) => route.fulfill({ json: monitor }));
  await page.goto(`${site.url}/#/monitors/${monitor.id}`);
  await shows(page, monitor.problem);
  const chart = page.getByRole("slider", { name: /by cycle/ });
  await chart.press("Home");
  expect(await chart.getAttribute("aria-valuetext")).toMatch(/cycle 1, no failures found in \d+ sessions? checked$/);
  expect([await page.locator(".chart-point").count(), (await page.locator(".chart-failed").count()) > 0]).toEqual([
    0,
    true,
  ]);
  await site.inspect(page, "monitor-problem");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a viewer reads a monitor and can change nothing", async () => {
  const page = await openMonitor({ as: "viewer" });
  await shows(page, /has got worse$/);
  expect(
    await page
      .getByRole("main")
      .getByText(/^(Accept|Pause|Edit|Delete)/)
      .count(),
  ).toBe(0);
  await page.goto(`${page.url()}/edit`);
  await shows(page, "This takes an operator");
});

test("an operator accepts a fall, then pauses, resumes and deletes the monitor", async () => {
  const page = await openMonitor();
  const address = page.url();
  await button(page, "Accept as the new normal").click();
  await shows(page, /someone dismissed it/);
  await button(page, "Pause").click();
  await shows(page, "This monitor is paused");
  expect(await stored()).toMatchObject({ state: "paused", alerts: [] });
  await button(page, "Resume").click();
  await shows(page, "Active");
  site.allow(/status of 404/);
  await button(page, "Delete…").click();
  await button(page, "Delete").click();
  await shows(page, "No monitors yet");
  await page.goto(address);
  await shows(page, "Not found");
  await site.inspect(page, "monitor-missing");
});
