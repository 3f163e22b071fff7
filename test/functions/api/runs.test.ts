import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { z } from "zod";
import { serverSettingsOf } from "../../../functions/api/deployment.js";
import { readSettings } from "../../../shared/adapters/gcp/settings.js";
import { Db } from "../../../shared/adapters/local/database.js";
import { testApi } from "../../support/api.js";
import { calls, chat, lendingChats, says, user } from "../../support/chats.js";
import { jsonl } from "../../support/telemetry/read-all.js";
import { answerWell, apiWithBucket, fieldsOf, loopbackJudge } from "./setup.js";

function storedAnswers({ folder }) {
  const db = new Db(join(folder, "lossmap.db"));
  const [count] = db.column("SELECT count(*) FROM answers", [], z.int());
  db.close();
  return count;
}

test("a run shows progress, then its summary, clusters, cases and files", async () => {
  const api = apiWithBucket();
  const { body: started } = await api.post("/runs", { name: "first", source: api.sourceOf(lendingChats(12)) });
  expect(started).toMatchObject({ state: "running", summary: null, progress: { activity: "Reading", share: 0 } });
  expect((await api.get("/runs/first/report")).body.error).toMatchObject({ code: "conflict" });

  await api.work();
  const { body: run } = await api.get("/runs/first");
  expect(run).toMatchObject({ state: "succeeded", progress: null, resumable: false, summary: { cases: 12 } });
  const { body: report } = await api.get("/runs/first/report");
  expect(report.metrics.map(({ name }) => name)).toEqual(run.metrics);
  expect(await api.all("/runs/first/clusters", 1)).toEqual(report.clusters);

  const { clusters } = (await api.get("/runs/first/files/clusters.json")).body;
  const members = await api.all(`/runs/first/cases?cluster=${clusters[0].id}`, 1);
  expect(members.map(({ id }) => id).sort()).toEqual(clusters[0].caseIds.sort());

  const html = await api.get("/runs/first/files/report.html");
  expect(html.headers.get("content-disposition")).toBe('attachment; filename="report.html"');
  expect(html.body).toMatch(/^<!doctype html>[\s\S]*<\/html>\n$/);
  expect((await api.get("/runs/first/files/summary.json")).body).toEqual(run.summary);
  expect(fieldsOf(await api.get("/runs/first/files/answers.jsonl"))).toEqual([400, "file"]);

  const set = await api.get(`/runs/first/export?format=chat&cluster=${clusters[0].id}`);
  expect(set.body.trim().split("\n")).toHaveLength(clusters[0].caseCount);
  expect(fieldsOf(await api.get("/runs/first/export?format=csv&cluster=none"))).toEqual([400, "cluster"]);
});

test("cases are paged gravest first, and filtered", async () => {
  const api = apiWithBucket();
  const { id, summary } = await api.evaluate(lendingChats(30));
  const rows = await api.all(`/runs/${id}/cases`, 7);
  const hasFailed = ({ scores }) => Object.values(scores).some(({ passed }) => passed === false);
  expect(new Set(rows.map((row) => row.id)).size).toBe(30);
  expect(rows.findIndex((row) => !hasFailed(row))).toBe(summary.failedCases);

  const find = async (query) => (await api.get(`/runs/${id}/cases?${query}`)).body;
  expect(await find("show=failed")).toMatchObject({ total: summary.failedCases });
  expect(await find("show=failed&metric=hallucination")).toMatchObject({ total: summary.metrics.hallucination.failed });
  expect((await find("search=VOLUME+chat-17")).items).toMatchObject([{ preview: "Is volume 17 in?" }]);
  for (const field of ["metric", "show", "cursor", "limit", "colour"]) {
    expect(fieldsOf(await api.get(`/runs/${id}/cases?${field}=x`))).toEqual([400, field]);
  }
});

test("each case is found whatever its id and words, and keeps a 64-bit number", async () => {
  const api = apiWithBucket();
  const ids = ["a/b?c#d", "日本語 ✓", "line\u2028break", "same", "same"];
  const opening = (id) => [user(`${id}\r\n😀`), calls("find_book", '{"title": 9007199254740993}', "ok"), says("Yes.")];
  const run = await api.evaluate(ids.map((id) => chat(opening(id), { id })));
  const rows = await api.all(`/runs/${run.id}/cases`, 50);
  expect(rows).toHaveLength(ids.length);
  for (const { id } of rows) {
    const text = await (await api.app.request(`/api/v1/runs/${run.id}/case?id=${encodeURIComponent(id)}`)).text();
    expect(JSON.parse(text)).toMatchObject({ case: { id }, result: { caseId: id }, labels: [] });
    expect(text).toContain(":9007199254740993}");
  }
  expect((await api.get(`/runs/${run.id}/case?id=none`)).status).toBe(404);
});

test("runs are paged newest first, also those of one millisecond", async () => {
  const api = apiWithBucket();
  api.platform.clock = { ...api.platform.clock, now: () => 1_800_000_000_000 };
  const source = api.sourceOf(lendingChats(1));
  for (const id of ["c", "a", "e", "b", "d", "a"]) await api.post("/runs", { id, source });
  expect((await api.all("/runs", 2)).map(({ id }) => id)).toEqual(["e", "d", "c", "b", "a"]);
  expect(fieldsOf(await api.get("/runs?cursor=x"))).toEqual([400, "cursor"]);
});

test("an upload is estimated and evaluated, and the estimate has the run's calls [long]", async () => {
  const { server, spec } = await loopbackJudge();
  const api = testApi({ settings: { judge: spec } });
  const sent = await api.app.request("/api/v1/uploads", { method: "POST", body: jsonl(lendingChats(30)) });
  const request = { source: { stored: { upload: (await sent.json()).id } } };

  const { body: estimate } = await api.call("POST", "/estimates", request, "viewer");
  expect([estimate.cases, server.requests.length]).toEqual([30, 0]);
  const { body: started } = await api.post("/runs", request);
  await api.work();
  expect((await api.get(`/runs/${started.id}`)).body.summary.cases).toBe(30);

  const asked = server.requests.map(({ system, user, schema }) => system + user + JSON.stringify(schema));
  // This judge finds fewer mistakes than the usual one.
  for (const ratio of [estimate.calls / asked.length, estimate.inputTokens / (asked.join("").length / 4)]) {
    expect(ratio).toBeGreaterThan(1);
    expect(ratio).toBeLessThan(1.35);
  }
  expect(estimate.uncachedCostUsd).toBeCloseTo((estimate.inputTokens * 0.15 + estimate.outputTokens * 0.6) / 1e6, 4);
});

test("an estimate follows the sample and the votes, and says what it does not know", async () => {
  const judge = { provider: "openai", model: "no-such-model", url: "http://127.0.0.1:9/v1", concurrency: 1 };
  const api = apiWithBucket({ judge, traceProjects: ["my-project"] });
  const source = api.sourceOf(lendingChats(40));
  const estimate = async (request) => (await api.post("/estimates", { source, ...request })).body;
  expect(await estimate({})).toMatchObject({ cases: 40, calls: 246, costUsd: null });
  expect(await estimate({ sample: 10, votes: 3 })).toMatchObject({ cases: 10, calls: 143 });
  expect(await estimate({ filters: { agentVersions: ["v1"] }, metrics: ["safety"] })).toMatchObject({ calls: 26 });
  expect(await estimate({ source: { cloudTrace: { project: "my-project" } }, filters: { since: "1d" } })).toMatchObject(
    {
      cases: null,
      calls: null,
      costUsd: null,
    },
  );
  api.server.settings.judge = null;
  expect(await estimate({})).toMatchObject({ cases: 40, calls: 0, costUsd: 0 });
});

test.each([
  [{ source: { files: ["/tmp/chats.jsonl"] } }, "source.files[0]"],
  [{ source: { files: ["gs://other/chats.jsonl"] } }, "source.files"],
  [{ source: { cloudTrace: { project: "other-project" } } }, "source.cloudTrace.project"],
  [{ source: {} }, "source"],
  [{ source: { stored: { filter: {} } } }, "source.stored"],
  [{ source: { stored: { filter: { since: "lately" } } } }, "source.stored.filter.since"],
  [{ references: "evals.json" }, "references"],
  [{ references: "gs://other/evals.json" }, "references"],
  [{ output: "results/" }, "output"],
  [{ output: "gs://mine/results" }, "output"],
  [{ judgeUrl: "http://127.0.0.1:9" }, "judgeUrl"],
  [{ judge: "openai:some-model" }, "judge"],
  [{ id: "../up" }, "id"],
  [{ metrics: ["helpfulness-x"] }, "metrics"],
  [{ filters: { since: "lately" } }, "filters.since"],
  [{ filters: { since: "1d", until: "2d" } }, "filters.since"],
  [{ source: { cloudTrace: { project: "my-project" } } }, "filters.since"],
  [{ votes: 3 }, "votes"],
  [{ rubricsFrom: "none" }, "rubricsFrom"],
])("%j is refused by its field, and starts nothing", async (request, field) => {
  const api = testApi({ settings: { allowedBuckets: ["mine"], traceProjects: ["my-project"] } });
  const answer = await api.post("/runs", { source: { files: ["gs://mine/chats.jsonl"] }, ...request });
  expect(fieldsOf(answer)).toEqual([400, field]);
  expect((await api.get("/runs")).body.items).toEqual([]);
});

test("a deployment prefills the output path that was last given", async () => {
  const deployment = readSettings({ LOSSMAP_PROJECT: "my-project", LOSSMAP_OUTPUT_BUCKETS: "reports" });
  const api = apiWithBucket(serverSettingsOf(deployment));
  const defaults = async () => (await api.get("/run-defaults?scope=trace&agent=help desk")).body;
  expect(await defaults()).toEqual({
    name: expect.stringMatching(/^help-desk-\d{4}-\d\d-\d\d-\d{4}$/),
    metrics: ["final_response_quality", "tool_use_quality", "hallucination", "safety"],
    output: "gs://my-project-lossmap-results",
    needsPrice: false,
  });
  const source = api.sourceOf(lendingChats(1));
  const { body: run } = await api.post("/runs", { source, output: "gs://reports/desk" });
  expect(run.output).toBe(`gs://reports/desk/${run.id}/`);
  expect(fieldsOf(await api.post("/runs", { source, output: "gs://other/desk" }))).toEqual([400, "output"]);
  expect((await defaults()).output).toBe("gs://reports/desk");
});

test("a cancelled run is resumed to its end", async () => {
  const api = apiWithBucket();
  await api.post("/runs", { id: "one", source: api.sourceOf(lendingChats(6)) });
  expect((await api.call("DELETE", "/runs/one")).status).toBe(409);
  expect((await api.post("/runs/one/cancel")).body).toMatchObject({ state: "cancelled", resumable: true });
  expect((await api.post("/runs/one/resume")).body).toMatchObject({ state: "running", resumable: false });
  await api.work();
  expect((await api.get("/runs/one")).body).toMatchObject({ state: "succeeded", summary: { cases: 6 } });
});

test("a run whose files have expired is still listed, and can be deleted", async () => {
  const api = apiWithBucket();
  const { id } = await api.evaluate(lendingChats(1));
  await api.platform.blobs.deleteFolder(`runs/${id}/`);
  expect((await api.get("/runs")).body.items).toMatchObject([{ id, summary: null, resumable: false }]);
  expect((await api.get(`/runs/${id}/cases`)).status).toBe(404);
  expect((await api.call("DELETE", `/runs/${id}`)).status).toBe(204);
});

test("a deleted run leaves no file, answer, label, session or score [long]", async () => {
  const api = apiWithBucket({ judge: (await loopbackJudge()).spec });
  const { id } = await api.evaluate(lendingChats(6));
  await api.call("PUT", `/runs/${id}/labels`, { caseId: "chat-0", metric: "safety", agrees: true });
  expect(storedAnswers(api)).toBeGreaterThanOrEqual(31);

  expect((await api.call("DELETE", `/runs/${id}`)).status).toBe(204);
  expect((await api.get(`/runs/${id}`)).status).toBe(404);
  expect([storedAnswers(api), readdirSync(join(api.folder, "runs"))]).toEqual([0, []]);
  const databaseFiles = readdirSync(api.folder).filter((name) => name.startsWith("lossmap.db"));
  expect(databaseFiles).toContain("lossmap.db");
  for (const file of databaseFiles) {
    expect([file, readFileSync(join(api.folder, file)).includes("Is volume")]).toEqual([file, false]);
  }
  expect((await api.get("/sessions")).body.items).toEqual([]);
  expect((await api.get("/dashboard?agent=desk")).body).toMatchObject({ cases: 0, series: [], clusters: [] });
  await api.evaluate(lendingChats(6), { id });
  expect((await api.get(`/runs/${id}/labels`)).body.items).toEqual([]);
});

test("deleting a run that was cancelled in mid-task deletes the answers that it had paid for", async () => {
  const { server, spec } = await loopbackJudge(async (request) => {
    if (server.requests.length === 5) await api.post("/runs/one/cancel");
    if (server.requests.length >= 5) await new Promise((resolve) => setTimeout(resolve, 400));
    return answerWell(request);
  });
  const api = apiWithBucket({ judge: spec });
  expect(await api.evaluate(lendingChats(40), { id: "one" })).toMatchObject({ state: "cancelled", summary: null });
  expect(storedAnswers(api)).toBeGreaterThan(4);
  await api.call("DELETE", "/runs/one");
  expect([storedAnswers(api), existsSync(join(api.folder, "runs", "one"))]).toEqual([0, false]);
});

test.each(["agents", "sessions", "traces", "runs", "monitors", "clusters", "imports", "audit"])(
  "an empty cursor gives the first page of /%s",
  async (list) => {
    expect(await apiWithBucket().get(`/${list}?cursor=`)).toMatchObject({
      status: 200,
      body: { items: [], next: null },
    });
  },
);
