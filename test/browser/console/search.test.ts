import { expect, test } from "@jest/globals";
import type { Page } from "playwright-core";
import { chat, says, user } from "../../support/chats.js";
import { answerTo, fail } from "../../support/scripted-judge.js";
import { useConsole } from "./harness.js";
import { reserving, sendSpans, spansOf } from "./otlp.js";
import { daysAgo, deskChats, evaluate, HOSTILE } from "./seed.js";

const QUOTE = "is **waived**:\n\n- for [members](https://a.example/m)\n\n| Item | Fee |\n|---|---|\n| Late";
const REPLY = `## Fees\nThe fee ${QUOTE} | $2 |\n\n${HOSTILE} [run](javascript:alert(1))`;

let runId: string;
const site = useConsole({
  async seed(site) {
    const chats = deskChats("v1")
      .slice(0, 10)
      .map((each, at) => ({ ...each, metadata: { user_id: `u-${at % 2}`, solved: at === 7 ? "no" : "yes" } }));
    const fees = chat([user("What are the **fees**?"), says(REPLY)], { id: "fees", start_time: daysAgo(1) });
    const { judge } = site;
    site.judge = (request) =>
      request.user.includes("waived")
        ? { answer: answerTo(request, { rulings: { g1: fail({ step: 1, quote: QUOTE }) } }) }
        : judge(request);
    const args = ["--metrics", "multi_turn_task_success", "--failed-when", "solved=no", ...site.judgeArgs];
    runId = await evaluate(site, "first", [...chats, fees], args);
    while ((await site.api("GET", "/sessions?outcome=known_failure")).total === 0)
      await new Promise((done) => setTimeout(done, 200));
  },
});

const shows = (page: Page, text: string | RegExp) => page.getByText(text, { exact: true }).first().waitFor();
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function type(page: Page, label: string, text: string) {
  await page.getByRole("searchbox", { name: label, exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("filters narrow the sessions together, and an evaluation judges just those", async () => {
  const page = await site.open("#/traces");
  await shows(page, "11 sessions");
  await type(page, "Attribute", "solved=no");
  await shows(page, "1 session");
  await page.getByRole("row", { name: /volume 7 .* Known failure/ }).waitFor();
  await type(page, "Words", "ln-4000");
  await shows(page, "No session matches");
  await button(page, "Clear the filters").click();
  await shows(page, "11 sessions");
  await page.getByLabel("Outcome").selectOption("Failed");
  await page.getByLabel("Metric").selectOption("multi_turn_task_success");
  await shows(page, "6 sessions");
  await type(page, "Words", "SORR renew_loan");
  await shows(page, "4 sessions");
  await shows(page, /also finds words that start with it/);
  await type(page, "User", "u-0");
  await shows(page, "3 sessions");
  await site.inspect(page, "search");
  await page.getByRole("link", { name: "Evaluate 3 found" }).click();
  await shows(page, "All 3 that match the filters");
  await page.getByRole("button", { name: /^Evaluate/ }).click();
  await page.waitForURL(/#\/evaluations\/./);
  const run = /evaluations\/([^/?]+)/.exec(page.url())[1];
  while ((await site.api("GET", `/runs/${run}`)).state === "running") await page.waitForTimeout(200);
  const { items } = await site.api("GET", `/runs/${run}/cases`);
  expect(items.map(({ id }) => id).sort()).toEqual(["desk-v1-0", "desk-v1-2", "desk-v1-4"]);
});

test("a link names a cluster, and a search that stopped short says so and goes on", async () => {
  const [{ id, caseCount }] = (await site.api("GET", `/runs/${runId}/clusters`)).items;
  const page = await site.open(`#/traces?agent=desk&cluster=${id}`);
  await shows(page, new RegExp(`^${caseCount} sessions?$`));
  expect(await page.getByLabel("Cluster").inputValue()).toBe(id);

  // Only Firestore stops short, so its replies are played here.
  const { items, next } = await site.api("GET", "/sessions?search=volume&limit=8");
  await page.route(/sessions\?.*search=volume/, async (route) => {
    const first = { items: [], next, total: null, unsearched: { before: items[7].time, waiting: 0, inPart: 0 } };
    const json = route.request().url().includes("cursor")
      ? { ...(await (await route.fetch()).json()), total: null }
      : first;
    await route.fulfill({ json });
  });
  await page.goto(`${site.url}/#/traces?search=volume`);
  await shows(page, "No match in the part that was searched");
  await site.inspect(page, "search-partial");
  await button(page, "Search further back").click();
  await shows(page, "2 sessions on this page");
  await page.getByRole("link", { name: "Evaluate 2 shown" }).click();
  await shows(page, "The 2 ticked sessions");
});

test("a reply shows its Markdown with its quote marked, in the console and in report.html", async () => {
  const page = await site.open(`#/evaluations/${runId}/case?id=fees&loss=0`);
  const reply = page.getByRole("article", { name: "Step 1" });
  async function check() {
    await reply.getByRole("cell", { name: "$2" }).waitFor();
    const marked = await reply.locator("mark").allTextContents();
    expect(marked.join("|")).toBe("is |waived|:|for |members|https://a.example/m|Item|Fee|Late");
    const addresses = await reply.locator("a").evaluateAll((all) => all.map(({ href }) => href));
    expect([addresses, await reply.locator("img, b").count()]).toEqual([["https://a.example/m"], 0]);
    expect(await reply.innerText()).toContain('<img src="http://127.0.0.1:9/a.png" onerror="alert(1)">');
    await shows(page, "What are the **fees**?");
  }
  await check();
  await site.inspect(page, "markdown");
  await button(page, "Show as written").click();
  await button(page, "Show formatted").waitFor();
  expect(await reply.locator("mark").textContent()).toBe(QUOTE);

  const report = await page.request.get(`${site.url}/api/v1/runs/${runId}/files/report.html`);
  await page.route("**/report.html", async (route) =>
    route.fulfill({ contentType: "text/html", body: await report.text() }),
  );
  await page.goto(`${site.url}/report.html#/case?id=fees&loss=0`);
  await check();
});

test("a deleted session is marked in its report and cannot be labelled, and a deleted trace's text is gone", async () => {
  await site.api("DELETE", `/sessions/${(await site.api("GET", "/sessions?id=fees")).items[0].id}`);
  const page = await site.open(`#/evaluations/${runId}/cases`);
  await page
    .getByRole("row", { name: /fees .* This conversation was deleted.* Deleted/ })
    .getByRole("link")
    .click();
  await shows(page, "This conversation was deleted");
  expect(await page.getByRole("button", { name: /agree/i }).count()).toBe(0);

  await sendSpans(
    site,
    spansOf({ id: "live", turns: ["Emma", "Quillfeather", "Dune"].map((title) => reserving(title)) }),
  );
  const [{ traceIds }] = (await site.api("GET", "/sessions?search=Quillfeather")).items;
  site.allow(/status of 404/);
  await page.goto(`${site.url}/#/traces/trace/${traceIds[1]}`);
  await button(page, "Delete…").click();
  await button(page, "Delete").click();
  await shows(page, "1 trace removed");
  await page.goto(`${site.url}/#/traces/trace/${traceIds[2]}`);
  await shows(page, "Turn 1: Its messages were deleted.");
  await page.getByText("Model input").last().click();
  await page.locator(".model-input").getByText("[deleted]").first().waitFor();
  expect(await page.locator("main").innerText()).not.toContain("Quillfeather");
  await site.inspect(page, "deleted-trace");
});
