import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import type { Page } from "playwright-core";
import { BUILT_IN_METRICS } from "../../../shared/evaluate/metrics/registry.js";
import { chat, says, user } from "../../support/chats.js";
import { useConsole } from "./harness.js";
import { deskChats, evaluate, judgeDesk } from "./seed.js";

const ids: Record<string, string> = {};
let serverFlags: string[];

async function start(id: string, request = {}) {
  await site.api("POST", "/runs", { id, source: { stored: { filter: { agent: "desk" } } }, ...request });
  while ((await site.api("GET", `/runs/${id}`)).state === "running") await setTimeout(100);
}

const site = useConsole({
  args: ["--judge", "openai:unlisted", "--judge-price", "1,4"],
  async seed() {
    serverFlags = (await site.lossmap("serve", "--help")).stdout.match(/--[a-z-]+/g);
    const bare = chat([user("Open?"), says("Yes.")], { id: "bare" });
    const chats = [...deskChats("v1").slice(2, 4), ...deskChats("v2").slice(0, 2), bare, { messages: "none" }];
    ids.checked = await evaluate(site, "checked", chats);
    while ((await site.api("GET", "/sessions")).total < 5) await setTimeout(100);
    await start("judged", { metrics: ["multi_turn_task_success", "final_response_match"] });
    await start("paused", { budget: 0.0001 });
    site.judge = () => ({ fault: "bad_key" });
    await start("failed", { scope: "trace" });
    site.judge = judgeDesk;
    ids.monitor = (await site.api("POST", "/monitors", { agent: "desk" })).id;
    while ((await site.api("GET", "/dashboard?agent=desk")).pendingRuns > 0) await setTimeout(100);
  },
});

const METRIC_IDS = BUILT_IN_METRICS.map(({ name }) => name).filter((name) => name.includes("_"));

const FOREIGN = {
  "a command": /lossmap (resume|run|show|clusters|doctor|forget|compare|monitors|try)\b/g,
  "a flag": /(?<![\w-])--[a-z][a-z-]+/g,
  "a route": /(?<![\w/])\/(api|sessions|traces|runs|uploads|monitors|clusters)\b\S*/g,
  "a validator's message": /Too (small|big)|Invalid (input|option|string)|expected \w+ to|received (undefined|NaN)/g,
  "a field's path": /\b(source|filters)\.[a-z]+|\b[a-z]+[A-Z]\w+:/g,
  "a metric's id": new RegExp(`\\b(${METRIC_IDS.join("|")})\\b`, "g"),
  "sessions and traces as one sum": /\d cases evaluated/g,
};

/** A flag may be named if it is the server's own, or in a sentence that sends the reader to a terminal. */
async function foreignWordsOn(page: Page) {
  await page.getByRole("status", { name: "Loading" }).first().waitFor({ state: "detached" });
  const tips = await page.evaluate(async () => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return [...document.querySelectorAll("[title]")].map((each) => each.getAttribute("title"));
  });
  const shown = [...(await page.locator("body").allInnerTexts()), ...tips].join("\n");
  const text = shown.replace(/At a terminal,.*?\.(\s|$)/gi, "");
  return Object.entries(FOREIGN).flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)]
      .filter(([found]) => !serverFlags.includes(found))
      .map(({ index }) => `${kind} at ${new URL(page.url()).hash}: ${text.slice(Math.max(0, index - 40), index + 50)}`),
  );
}

async function walk(stops: [address: string, shows: string | RegExp][]) {
  const page = await site.open();
  const found = [];
  for (const [address, shows] of stops) {
    await page.goto(`${site.url}/#/${address}`);
    await page.getByRole("main").getByText(shows).filter({ visible: true }).first().waitFor();
    found.push(...(await foreignWordsOn(page)));
  }
  return found;
}

test("the console's pages speak in its own words", async () => {
  const [cluster] = (await site.api("GET", "/runs/judged/clusters")).items;
  const [session] = (await site.api("GET", "/sessions?id=desk-v1-3")).items;
  const found = await walk([
    ["agents", "desk"],
    ["agents/desk", "evaluated"],
    ["causes/desk", "Status"],
    ["traces", "5 sessions"],
    [`traces/session/${session.id}?tab=evaluation`, "Open its report"],
    ["evaluations", "Paused"],
    [`evaluations/${ids.checked}`, "This server has a judge"],
    [`evaluations/${ids.checked}/case?id=bare`, "Open?"],
    ["evaluations/judged", "no reference"],
    ["evaluations/judged/clusters", "Clusters"],
    [`evaluations/judged/cluster?id=${cluster.id}`, "Export…"],
    ["evaluations/judged/cases", "5 cases"],
    ["evaluations/judged/case?id=desk-v1-3", "Is volume 3 in?"],
    ["evaluations/judged/calibration", "label"],
    ["evaluations/paused", "press Resume"],
    ["evaluations/failed", "This run failed"],
    ["compare?base=judged&new=paused", "Resuming a run"],
    ["compare?base=judged&new=failed", "both as sessions"],
    ["compare?agent=desk&baseVersion=v1&newVersion=v2", "cases against"],
    ["new-evaluation", "Estimated cost"],
    ["monitors", "desk"],
    [`monitors/${ids.monitor}`, "Metrics"],
    ["new-monitor", "Daily budget"],
  ]);
  expect(found).toEqual([]);
});

test("and so do its refusals", async () => {
  site.allow(/status of 40[049]/);
  const found = await walk([
    ["traces/session/none", "No stored session"],
    ["traces/trace/none", "No stored trace"],
    ["traces?since=soon", "cannot read"],
    ["traces?since=1d&until=2d", "later than"],
    [`traces?id=${"x".repeat(1100)}`, "at most 1,024 characters"],
    ["evaluations/none", "No run has"],
    ["evaluations/judged/case?id=none", "no case with"],
    ["evaluations/judged/cases?metric=none", "did not score"],
    ["compare?agent=desk&baseVersion=v1&newVersion=v2&since=7d", "in this period"],
    ["new-evaluation?sample=1.5", "Give a whole number"],
    ["monitors/none", "No monitor has"],
  ]);
  const page = await site.open("#/new-evaluation?budget=0");
  await page.getByRole("button", { name: "Evaluate 5 sessions" }).click();
  await page.getByText("Give more than 0.").waitFor();
  expect([...found, ...(await foreignWordsOn(page))]).toEqual([]);
});

test("sides that faced different rubrics lead to an evaluation with the base's", async () => {
  // Another language makes other prompts, so no stored answer is used.
  site.judge = (request) =>
    JSON.parse(JSON.stringify(judgeDesk(request)).replace("The loan is renewed.", "Renouvelé."));
  await start("reworded", { metrics: ["multi_turn_task_success"], language: "French" });
  const page = await site.open("#/compare?base=judged&new=reworded");
  const remedy = page.getByRole("link", { name: "Choose what to evaluate with the base's rubrics" });
  await remedy.waitFor();
  expect(await foreignWordsOn(page)).toEqual([]);
  await site.inspect(page, "compare-rubrics");
  await remedy.click();
  await page.getByText("Choose at least one session.").waitFor();
  await page.getByRole("radio", { name: /All 5/ }).check();
  await page.getByLabel("Name", { exact: true }).fill("alike");
  await page.getByRole("button", { name: "Evaluate 5 sessions" }).click();
  await page.getByRole("navigation", { name: "Report" }).waitFor();
  const { warnings } = await site.api("GET", "/comparison?base=judged&new=alike");
  expect(warnings.map(({ code }) => code)).not.toContain("rubrics_differ");
});
