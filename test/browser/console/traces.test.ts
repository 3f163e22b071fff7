import { afterAll, expect, test } from "@jest/globals";
import type { Page } from "playwright-core";
import { chat, says, user } from "../../support/chats.js";
import { projectOf } from "../../support/cloud-trace/project.js";
import { PROJECT, startTraceServer } from "../../support/cloud-trace/server.js";
import { otlpFile } from "../../support/telemetry/otlp.js";
import { jsonl } from "../../support/telemetry/read-all.js";
import { INSTRUCTIONS } from "../../support/telemetry/script.js";
import { heading, useConsole } from "./harness.js";
import { reserving, sendSpans, spansOf } from "./otlp.js";
import { daysAgo, deskChats, HOSTILE } from "./seed.js";

// The tests share one server, and each builds on what the ones before it stored.
let cloudTrace: Awaited<ReturnType<typeof startTraceServer>>;
let isDenied = false;
const project = projectOf([{ id: "from-cloud", at: [60_000, 120_000] }]);
const site = useConsole({
  tokens: true,
  args: ["--allow-project", PROJECT],
  async environment() {
    cloudTrace = await startTraceServer({ ...project, fault: () => isDenied && [403, "Permission denied."] });
    return { LOSSMAP_TRACE_ENDPOINT: cloudTrace.url };
  },
});
afterAll(() => cloudTrace.close());

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const shows = (page: Page, text: string | RegExp) => page.getByText(text, { exact: true }).first().waitFor();
const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function upload(page: Page, ...files) {
  await page.getByLabel("Choose files").setInputFiles(files);
}

async function openSession(id: string, query = "", options = {}) {
  const { items } = await site.api("GET", `/sessions?id=${encodeURIComponent(id)}`);
  return site.open(`#/traces/session/${encodeURIComponent(items[0].id)}${query}`, options);
}

test("an empty list says how to send a trace, and why one with no content makes no session", async () => {
  const records = spansOf({ id: "silent", turns: [reserving("Emma")] }).map(({ attributes, ...span }) => ({
    ...span,
    attributes: Object.fromEntries(Object.entries(attributes).filter(([name]) => !name.endsWith(".messages"))),
  }));
  const page = await site.open("#/traces");
  await shows(page, "Send a first trace");
  await sendSpans(site, records);
  await shows(page, "1 trace arrived, with no conversation to evaluate");
  await site.inspect(page, "traces-empty");
  await page.getByRole("link", { name: "See what arrived" }).click();
  await page.getByRole("link", { name: "No user message" }).click();
  await shows(page, "This trace cannot be evaluated");
  await button(page, "Timeline").click();
  await shows(page, "The telemetry does not hold these messages.");
  await site.inspect(page, "trace-problem");
  // The page's next look can come just after the deletion.
  site.allow(/status of 404/);
  await button(page, "Delete…").click();
  await button(page, "Delete").click();
  await shows(page, "1 trace removed");
});

test("a session shows up as it arrives", async () => {
  const page = await site.open("#/traces");
  await shows(page, "Send a first trace");
  await sendSpans(site, spansOf({ id: "live-1", turns: [reserving("Emma"), reserving("Dune", true)] }));
  await shows(page, "1 session");
  expect(
    (
      await page
        .getByRole("row", { name: /Reserve Emma/ })
        .getByRole("cell")
        .allInnerTexts()
    ).slice(2, 6),
  ).toEqual(["Not evaluated", "2", "1", "3 s"]);
  await button(page, "Traces").click();
  await shows(page, "2 traces");
});

test("an upload stores what it can, and lists what it rejected with its place", async () => {
  const page = await site.open("#/traces?id=old");
  await button(page, "Upload").click();
  const old = chat([user("An old question"), says("An answer")], { id: "old", agent: "desk", start_time: daysAgo(40) });
  await upload(
    page,
    file("v1.jsonl", `${jsonl([old])}{"messages": oops\n${jsonl(deskChats("v1").slice(0, 50))}`),
    file("notes.txt", "Nothing but a note."),
    file("v2.jsonl", jsonl(deskChats("v2").slice(0, 5))),
  );
  await shows(page, /Stored 5 sessions, 10 traces/);
  const report = await page.getByRole("dialog").getByRole("status").innerText();
  expect(report).toMatch(
    /Stored 51 sessions, 101 traces\s+1 rejected.*v1\.jsonl, line 2.*notes\.txt\s+Nothing in it can be evaluated/s,
  );
  await site.inspect(page, "traces-upload");
  await button(page, "Close").click();
  await shows(page, "An old question");
});

test("the list is paged and filtered, and its address holds both", async () => {
  const page = await site.open("#/traces");
  await button(page, "Next").click();
  await shows(page, "An old question");
  await page.reload();
  await shows(page, "7 rows on this page");
  await site.inspect(page, "traces-full");
  await page.getByLabel("Agent", { exact: true }).selectOption("desk");
  await shows(page, "56 sessions");
  await page.getByLabel("Time", { exact: true }).selectOption("Last 2 weeks");
  await shows(page, "55 sessions");
  await page.getByLabel("Version").selectOption("v2");
  await shows(page, "5 sessions");
  await page.reload();
  await shows(page, "5 sessions");
  await page.getByLabel("Tick desk-v2-1").check();
  await page.getByRole("link", { name: "Evaluate 1 ticked" }).waitFor();
  const enter = (name: string, text: string) =>
    page
      .getByRole("searchbox", { name })
      .fill(text)
      .then(() => page.keyboard.press("Enter"));
  await enter("Id", " desk-v2-3 ");
  await shows(page, /^1 session/);
  await enter("Id", "desk");
  await shows(page, "No session matches");
  await page.getByLabel("Time", { exact: true }).selectOption("Custom range");
  site.allow(/status of 400/);
  await enter("Since", "a while");
  await shows(page, /cannot read "a while"/);
  await site.inspect(page, "traces-bad-filter");
  await button(page, "Clear the filters").click();
  await shows(page, /^57 sessions/);
});

test("a row opens the conversation in order, with each model input and a timeline", async () => {
  const page = await site.open("#/traces?id=live-1");
  await page.getByRole("link", { name: "Reserve Emma" }).click();
  await heading(page, "Session live-1");
  expect((await page.getByRole("article").allInnerTexts()).join()).toMatch(
    /Reserve Emma.*Call\s+reserve.*Result\s+reserve.*held.*Emma is reserved.*Reserve Dune.*Error.*Dune is reserved/s,
  );
  const answer = page.getByRole("article", { name: "Step 3" });
  await answer.getByText("Model input").click();
  await answer.getByText("Instructions of").click();
  expect(await answer.innerText()).toMatch(new RegExp(`${INSTRUCTIONS}.*Reserve Emma.*held`, "s"));
  await site.inspect(page, "trace-conversation");

  await button(page, "Timeline").click();
  const spans = page.getByRole("region", { name: "Trace 2 of 2" }).getByRole("button");
  expect((await spans.allInnerTexts()).map((text) => text.replace(/\s+/g, " "))).toEqual([
    "Agent invoke_agent librarian 1.5 s",
    "Model chat model 300 ms",
    "Tool execute_tool reserve Error 300 ms",
    "Model chat model 300 ms",
  ]);
  const [whole, tool] = await Promise.all([0, 2].map((at) => spans.nth(at).locator(".span-track > *").boundingBox()));
  expect([(tool.x - whole.x) / whole.width, tool.width / whole.width]).toEqual([
    expect.closeTo(800 / 1500),
    expect.closeTo(0.2),
  ]);
  const chosen = page.getByRole("region", { name: "Chosen span" });
  await chosen.getByRole("heading", { name: "Output" }).waitFor();
  await site.inspect(page, "trace-timeline");
  await spans.nth(2).click();
  await page.reload();
  expect(await chosen.innerText()).toMatch(/Call\s+reserve.*Dune.*Result\s+reserve.*Error: timeout/s);

  await button(page, "Conversation").click();
  await page.getByRole("link", { name: "Reserve Dune" }).click();
  await heading(page, /^Trace [0-9a-f]{32}$/);
  expect(await page.getByText("Context, not judged").count()).toBe(4);
  await page.getByRole("link", { name: "Whole session" }).click();
  await heading(page, "Session live-1");
});

test("the Evaluation tab evaluates on the spot, and shows a viewer the same scores", async () => {
  const page = await openSession("live-1", "?tab=evaluation");
  await shows(page, "Estimated cost");
  await site.inspect(page, "trace-evaluate");
  await button(page, "Evaluate").click();
  await shows(page, "The loan was not renewed.");
  await page.locator(".page-title").getByText("Failed").waitFor();
  await site.inspect(page, "trace-scores");
  await page
    .getByRole("link", { name: /^Go to step/ })
    .first()
    .click();
  await page.locator("[aria-current=step]").waitFor();

  const viewer = await site.open(new URL(page.url()).hash, { as: "viewer" });
  await heading(viewer, "Session live-1");
  await viewer.locator("[aria-current=step]").waitFor();
  expect(await button(viewer, /^(Delete|Evaluate)/).count()).toBe(0);
  await viewer.close();

  const trace = await site.open("#/traces?scope=trace&id=live-1");
  await trace.getByRole("link", { name: "Reserve Emma" }).click();
  await button(trace, "Evaluation").click();
  await shows(trace, /scores of the whole session/);
  await button(trace, "Evaluate again…").click();
  await button(trace, "Evaluate").click();
  await trace.getByRole("option").nth(1).waitFor({ state: "attached" });
  await trace.getByRole("region", { name: "Conversation" }).getByText("4 steps").waitFor();

  const longer = spansOf({ id: "live-1", turns: [reserving("Emma"), reserving("Dune", true), reserving("Kim")] });
  await sendSpans(site, longer.slice(-4));
  await shows(page, "The session went on after this evaluation");
});

test("spans and logs that are uploaded together are joined, and a call shows at its outer span too", async () => {
  const records = spansOf({ id: "layered", turns: [reserving("Ulysses")] }, "adkEvents");
  const list = await site.open("#/traces?add=upload&id=layered");
  const part = (isLog: boolean) => otlpFile(records.filter((record) => Boolean(record.isLog) === isLog));
  await upload(list, file("traces.jsonl", part(false)), file("logs.jsonl", part(true)));
  await shows(list, /logs\.jsonl\s*Stored 1 session/);
  expect(await list.getByRole("dialog").innerText()).not.toContain("rejected");
  const page = await openSession("layered", "?tab=timeline");
  const chosen = page.getByRole("region", { name: "Chosen span" });
  await chosen.getByRole("heading", { name: "Output" }).waitFor();
  expect(await chosen.innerText()).toMatch(/^call_llm.*Input.*Reserve Ulysses.*Output.*reserve/s);
});

test("trace text is never markup, and no view of it loads a remote image", async () => {
  const call = { name: HOSTILE, args: { [HOSTILE]: HOSTILE }, result: HOSTILE };
  const steps = [{ calls: [call] }, { text: HOSTILE }].map((step) => ({ ...step, instructions: HOSTILE }));
  await sendSpans(site, spansOf({ id: HOSTILE, turns: [{ user: HOSTILE, steps }] }));
  const url = "http://127.0.0.1:9/c.png";
  const picture = chat([user([{ type: "image_url", image_url: { url } }]), says(HOSTILE)], {
    id: "../a?b#c",
    agent: HOSTILE,
  });
  const page = await site.open("#/traces?add=upload");
  const isAllText = async () => expect(await page.locator("main :is(img, b, script)").count()).toBe(0);
  await upload(page, file("<b>bold.jsonl", jsonl([picture])));
  await shows(page, /Stored 1 session/);
  await button(page, "Close").click();
  await page.getByRole("link", { name: HOSTILE }).waitFor();
  await isAllText();
  await page.getByRole("row", { name: "../a?b#c" }).getByRole("link").click();
  await shows(page, url);
  await isAllText();
  await page.goBack();
  await page.getByRole("link", { name: HOSTILE }).click();
  await heading(page, HOSTILE);
  await page.getByText("Model input").last().click();
  await page.locator(".model-call").getByText(HOSTILE).first().waitFor();
  await isAllText();
  await site.inspect(page, "trace-hostile");
  await button(page, "Timeline").click();
  await page.getByRole("heading", { name: "Output" }).waitFor();
  await isAllText();
  await button(page, "Evaluation").click();
  await button(page, "Evaluate").click();
  await page.getByRole("region", { name: "Scores" }).waitFor();
  await isAllText();
});

test("an import from Cloud Trace names a wrong field, shows a failure, and brings sessions", async () => {
  const page = await site.open("#/traces?id=from-cloud&add=import");
  site.allow(/status of 400/);
  await page.getByLabel("Since").fill("recently");
  await button(page, "Import").click();
  await page.locator("[name=since][aria-invalid=true]").waitFor();
  await site.inspect(page, "traces-import");
  isDenied = true;
  await page.getByLabel("Since").fill("2026-03-10");
  await page.getByLabel("Until").fill("2026-03-11");
  await button(page, "Import").click();
  await shows(page, "Import failed");
  isDenied = false;
  await button(page, "Import from a project").click();
  await button(page, "By id").click();
  await page.getByLabel("Ids").fill(`${project.traces.map(({ traceId }) => traceId).join(", ")} `);
  await button(page, "Import").click();
  await shows(page, "Imported");
  await shows(page, "2 traces read");
  await shows(page, "1 session");
  await site.inspect(page, "traces-imports");
  await button(page, "Dismiss").last().click();
  await page.getByText("Import failed").waitFor({ state: "detached" });
});

test("an operator deletes a session and learns what is left, and its link then finds nothing", async () => {
  const page = await openSession("live-1");
  await button(page, "Delete…").click();
  await button(page, "Delete").click();
  await shows(page, "3 traces removed");
  await shows(page, /^The runs keep its id/);
  await site.inspect(page, "trace-deleted");
  expect((await site.api("GET", "/sessions?id=live-1")).total).toBe(0);
  site.allow(/status of 404/);
  await page.reload();
  await shows(page, "Not found");
});

test("a viewer can add nothing, and a list that fails says so and recovers", async () => {
  const page = await site.open("#/traces?add=upload&live=off", { as: "viewer" });
  await page.getByRole("table").waitFor();
  expect(
    await page
      .getByRole("dialog")
      .or(button(page, /Upload|Import|Dismiss/))
      .count(),
  ).toBe(0);
  site.allow(/ERR_FAILED/);
  await page.route("**/api/v1/traces*", (route) => route.abort());
  await button(page, "Traces").click();
  await shows(page, "This could not be loaded");
  await site.inspect(page, "traces-failing");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await page.getByRole("table", { name: "Traces" }).waitFor();
});
