import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "@jest/globals";
import Papa from "papaparse";
import type { Page } from "playwright-core";
import { openHome } from "../../../shared/adapters/local/home.js";
import { LABELS } from "../../../shared/core/catalog/labels.js";
import { textOf } from "../../support/report-browser.js";
import { heading, TOKENS, useConsole } from "./harness.js";
import { daysAgo, deskChats } from "./seed.js";

const site = useConsole({
  judged: false,
  tokens: true,
  async seed() {
    const desk = await upload([...deskChats("v1"), ...deskChats("v2")]);
    await run("desk", { upload: desk });
    await run("again", { filter: { agentVersion: "v1", since: daysAgo(8) } });
    await run("by-trace", { filter: { since: daysAgo(2) } }, "trace");
    await run("kiosk", { upload: await upload(deskChats("v1", "kiosk").slice(0, 10)) });
    // Both versions are live. The older one's first session is never scored, and the newer one's is scored first.
    const [chat] = deskChats("v1", "shop");
    const at = (agent_version, days) => ({ ...chat, id: `${days}`, agent_version, start_time: daysAgo(days) });
    await upload([at("stable", 20)]);
    await run("shop", { upload: await upload([at("canary", 9), at("canary", 3), at("stable", 2), at("canary", 1)]) });
    await settled();
  },
});

async function upload(lines: unknown[]): Promise<string> {
  const body = lines.map((line) => JSON.stringify(line)).join("\n");
  const headers = { authorization: `Bearer ${TOKENS.operator}` };
  return (await (await fetch(`${site.url}/api/v1/uploads`, { method: "POST", headers, body })).json()).id;
}

async function until(isDone: () => Promise<boolean>) {
  while (!(await isDone())) await setTimeout(50);
}

async function run(id: string, stored: unknown, scope = "session") {
  await site.api("POST", "/runs", { id, name: id, scope, source: { stored } });
  await until(async () => (await site.api("GET", `/runs/${id}`)).state !== "running");
}

const settled = () =>
  until(async () => {
    const { pendingRuns, totals } = await site.api("GET", "/causes?agent=shop");
    return pendingRuns === 0 && totals.scored > 0;
  });

const [MISTYPED, TIMEOUT, PRETENDED] = [/wrong type/, /timed out|timeout/, /success/];
const rowOf = (page: Page, name: RegExp | string) =>
  page.getByRole("row").filter({ has: page.locator("td.main > :first-child", { hasText: name }) });
const idOf = async (run: string, title: RegExp) =>
  (await site.api("GET", `/runs/${run}/clusters`)).items.find((each) => title.test(each.title)).id;
const show = (page: Page, view: string) => page.getByRole("button", { name: view }).click();

async function edit(page: Page, name: RegExp | string, fields: Record<string, string>) {
  await rowOf(page, name).getByRole("button", { name: "Edit…" }).click();
  for (const [label, value] of Object.entries(fields)) {
    const field = page.getByRole("dialog").getByLabel(label);
    await (label === "Status" ? field.selectOption(value) : field.fill(value));
  }
}

async function submit(page: Page, name: string) {
  await page.getByRole("dialog").getByRole("button", { name }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

async function downloaded(page: Page, name: string) {
  const download = page.waitForEvent("download");
  await page.getByText(name, { exact: true }).click();
  return readFile(await (await download).path(), "utf8");
}

test("an agent's causes count each session once, keep traces apart, and head its dashboard", async () => {
  const page = await site.open("#/agents/desk", { as: "viewer" });
  await page.getByText("120 sessions and 40 traces evaluated").waitFor();
  const top = await textOf(page.getByRole("table", { name: "Top causes" }));
  await page.getByRole("link", { name: "All causes" }).click();
  await page.getByText(/^Of the 120 scored sessions of \d+ \w+ .*\(UTC\), at least 36 failed\./).waitFor();
  expect(await textOf(page.getByRole("table", { name: "Causes" }))).toBe(top);
  expect(await textOf(page.getByRole("row").nth(1))).toMatch(/wrong type for weeks.* 24 24 of 120, 20% ↘ Falling/);
  expect(await page.getByRole("button", { name: "Edit…" }).count()).toBe(0);
  await page.getByRole("button", { name: "Traces" }).click();
  await page.getByText(/^Of the 40 scored traces/).waitFor();
  await page.getByLabel("Agent").selectOption("kiosk");
  await page.getByText(/^Of the 10 scored sessions/).waitFor();
  await rowOf(page, MISTYPED).getByRole("link", { name: "Find its sessions" }).click();
  await page.getByText("kiosk-v1-4").waitFor();
  expect(await page.locator("tbody tr").count()).toBe(4);
});

test("versions are in the order in which they were first seen, whatever was scored first and in whatever period", async () => {
  const page = await site.open("#/agents/shop");
  for (const [period, count] of [
    ["Latest", 4],
    ["7 days", 3],
  ]) {
    await page.getByRole("button", { name: period }).click();
    await page.getByText(`${count} sessions evaluated`).waitFor();
    const compare = await page.getByRole("link", { name: "Compare versions" }).getAttribute("href");
    expect(compare).toContain("baseVersion=stable&newVersion=canary");
    expect(await page.locator(".series").first().locator(".chart-marks text").allTextContents()).toEqual(
      count === 4 ? ["canary"] : [],
    );
  }
});

test("of two operators' edits both are kept, and a clash over one field is shown", async () => {
  site.allow(/status of (409|400)/);
  const [ana, bo] = await Promise.all([site.open("#/causes/desk"), site.open("#/causes/desk")]);
  await edit(bo, MISTYPED, { "Ticket link": "https://tracker.example/7" });
  await edit(ana, MISTYPED, { Name: "w".repeat(201), Status: "investigating" });
  await ana.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await ana.getByText("A name has at most 200 characters.").waitFor();
  await ana.getByLabel("Name").fill("Weeks as text");
  await submit(ana, "Save");
  await submit(bo, "Save");
  expect(await textOf(rowOf(bo, "Weeks as text"))).toContain("investigating Ticket");
  await site.inspect(bo, "causes");

  await edit(bo, "Weeks as text", { Name: "" });
  await edit(ana, "Weeks as text", { Name: "Quoted numbers" });
  await submit(ana, "Save");
  await bo.getByRole("button", { name: "Save" }).click();
  await bo.getByText('the name has meanwhile been changed to "Quoted numbers"').waitFor();
  await submit(bo, "Save");
  expect(await textOf(rowOf(bo, MISTYPED))).toContain("investigating Ticket");
});

test("a merge into what is not a failure is confirmed, and all is undone after the run is deleted", async () => {
  const [mistyped, timeout] = [await idOf("kiosk", MISTYPED), await idOf("kiosk", TIMEOUT)];
  const page = await site.open("#/causes/kiosk");
  await edit(page, TIMEOUT, { Status: "not a failure" });
  await submit(page, "Save");
  await page.goto(`${site.url}/#/evaluations/kiosk/cluster?id=${mistyped}`);
  await page.getByRole("button", { name: "Merge…" }).click();
  await page.getByLabel("Into").selectOption(timeout);
  await page.getByRole("note", { name: "4 failures will stop counting" }).waitFor();
  await page.getByRole("dialog").getByRole("button", { name: "Merge" }).click();
  await site.inspect(page, "merge-confirm");
  expect((await site.api("GET", `/clusters/${mistyped}`)).mergedInto).toBe(null);
  await page.getByLabel("Stop counting them").check();
  await submit(page, "Merge");
  await page.getByRole("button", { name: "Undo the merge…" }).click();
  await page.getByRole("note", { name: "4 failures will start counting" }).waitFor();

  await page.goto(`${site.url}/#/agents`);
  await site.api("DELETE", "/runs/kiosk");
  await page.getByRole("link", { name: "Causes" }).click();
  await page.getByLabel("Agent").selectOption("kiosk");
  await show(page, "Merged (1)");
  await page.getByText("No evaluation that found it is still kept").waitFor();
  await page.getByRole("button", { name: "Undo the merge…" }).click();
  await page.getByLabel("Start counting them").check();
  await submit(page, "Undo the merge");
  await show(page, "Not a failure (1)");
  await edit(page, TIMEOUT, { Status: "open" });
  await submit(page, "Save");
  for (const id of [mistyped, timeout]) expect((await site.api("GET", `/clusters/${id}`)).standing).toBe("open");
});

test("downloads have a cluster's name and status of today, and its CSV has its own loss in every row", async () => {
  const id = await idOf("desk", PRETENDED);
  await site.api("PATCH", `/clusters/${id}`, { name: "Pretends", status: "not_a_failure" });
  const page = await site.open(`#/evaluations/desk/cluster?id=${id}`);
  await page.locator(".page-head").getByRole("button", { name: "Export…" }).click();
  await page.getByLabel("Format").selectOption("csv");
  const { data } = Papa.parse(await downloaded(page, "Download"), { header: true, skipEmptyLines: true });
  expect(new Set(data.map((row) => row.case_id)).size).toBe(12);
  expect(new Set(data.map((row) => `${row.cluster_title} ${row.cluster_status}`))).toEqual(
    new Set(["Pretends not_a_failure"]),
  );
  await page.keyboard.press("Escape");

  await page.getByText("Actions").click();
  const file = site.write("report.html", await downloaded(page, "Download report.html"));
  const report = await page.context().newPage();
  await report.goto(`${pathToFileURL(join(site.folder, file))}#/cluster?id=${id}`);
  await heading(report, "Pretends");
  expect(await textOf(report.locator(".page-title"))).toContain("Status not a failure");
});

test("two people who differ on the only labelled case are both shown", async () => {
  const label = await site.api("PUT", "/runs/desk/labels", {
    caseId: "desk-v1-0",
    metric: "multi_turn_tool_use_quality",
    agrees: true,
  });
  const home = openHome(join(site.folder, ".lossmap"));
  await home.catalog.put(LABELS, [{ ...label, who: "bo", agrees: false, passed: true, note: "Text is fine." }]);
  home.close();
  const page = await site.open("#/evaluations/desk/calibration");
  const text = await textOf(page.getByRole("region", { name: "People differ" }));
  for (const words of [
    "operator token agrees",
    "bo disagrees: Text is fine.",
    "Tool use across turns",
    "evenly split",
  ]) {
    expect(text).toContain(words);
  }
  expect(await page.getByText("No verdict has a label yet").count()).toBe(0);
});

test("Causes in the sidebar keeps the agent whose dashboard is open", async () => {
  const page = await site.open("#/agents/kiosk");
  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Causes" }).click();
  await heading(page, "Causes of kiosk");
  expect(page.url()).toContain("#/causes/kiosk");
});
