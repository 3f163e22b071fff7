import { expect, test } from "@jest/globals";
import Papa from "papaparse";
import { ALL_HANDLERS } from "../../../functions/handlers.js";
import { drain } from "../../../shared/adapters/local/drain.js";
import { KNOWN_CLUSTERS } from "../../../shared/core/catalog/clusters.js";
import { ROLLUPS } from "../../../shared/core/catalog/rollups.js";
import { AGENT_VERSIONS } from "../../../shared/core/catalog/sessions.js";
import { simulationKey } from "../../../shared/core/storage/layout.js";
import { storeTrial } from "../../../shared/experiments/try/stored.js";
import { discardRun } from "../../../shared/live/erase/delete-run.js";
import { indexIn } from "../../../shared/ui/render-report.js";
import { lendingChats } from "../../support/chats.js";
import { jsonl } from "../../support/telemetry/read-all.js";
import { apiWithBucket } from "./setup.js";

const causesOf = async (api, query = "") => (await api.get(`/causes?agent=desk${query}`)).body;
const onDay = (day: number) => (line) => ({
  ...line,
  id: `${line.id}-${day}`,
  start_time: `2026-06-0${day}T12:00:00Z`,
});

/** Of twelve sessions, two send a wrong type, and two claim success after a timeout. */
async function evaluated() {
  const api = apiWithBucket();
  await api.evaluate(lendingChats(12), { id: "one" });
  const { items } = await causesOf(api);
  const [mistyped, timeout, pretended] = [/wrong type/, /tim(ed|es) ?out|timeout/, /succe/].map(
    (words) => items.find(({ title }) => words.test(title)).id,
  );
  return {
    api,
    ...{ mistyped, timeout, pretended },
    patch: (id, change) => api.call("PATCH", `/clusters/${id}`, change),
    merge: (id, into, more = {}) => api.post(`/clusters/${id}/merge`, { into, ...more }),
    cause: async (id) => (await causesOf(api, `&view=all&id=${id}`)).items[0],
  };
}

test("causes have their one run's counts, however often and at whatever scope its sessions are evaluated again", async () => {
  const { api } = await evaluated();
  const counts = (items) =>
    items.map(({ id, explains, cases, caseCount }) => [id, explains, cases ?? caseCount]).sort();
  const own = counts((await api.get("/runs/one/clusters")).body.items);
  await api.evaluate(lendingChats(6), { metrics: ["multi_turn_tool_use_quality"] });
  await api.evaluate(lendingChats(12));
  await api.evaluate(lendingChats(12), { scope: "trace" });

  const { items, totals, evaluated: kinds } = await causesOf(api);
  expect(counts(items)).toEqual(own);
  expect(totals).toMatchObject({ kind: "session", scored: 12, failed: 4, explained: 4, firstDay: "2026-05-01" });
  expect(kinds).toMatchObject([
    { kind: "session", cases: 12 },
    { kind: "trace", cases: 24 },
  ]);
  expect((await causesOf(api, "&kind=trace")).totals).toMatchObject({ scored: 24 });
  expect((await causesOf(api, "&until=2026-05-02")).totals).toMatchObject({ scored: 2, lastDay: "2026-05-01" });
  expect(await api.all("/causes?agent=desk", 2)).toEqual(items);
  expect((await api.get("/dashboard?agent=desk")).body.clusters).toEqual(items);

  await discardRun(api.platform, await api.platform.state.getRun(items[0].runId));
  expect((await causesOf(api)).items[0]).toEqual({ ...items[0], runId: null });
});

test("simulated users are counted apart from real ones", async () => {
  const { api } = await evaluated();
  const { body } = await api.post("/runs", { source: api.sourceOf(lendingChats(18).map(onDay(1))) });
  await drain(api.platform, ALL_HANDLERS, await api.platform.state.getRun(body.id));
  await api.platform.blobs.create(simulationKey(body.id), "{}");
  await api.background();
  expect((await causesOf(api)).totals).toMatchObject({ kind: "session", scored: 12, failed: 4 });
  expect((await causesOf(api, "&kind=simulated_session")).totals).toMatchObject({ scored: 18, failed: 6 });
  const { series } = (await api.get("/dashboard?agent=desk")).body;
  expect(series.filter(({ metric }) => metric === "safety").map((each) => [each.simulated, each.total.scored])).toEqual(
    [
      [undefined, 12],
      [true, 18],
    ],
  );
});

test("the list of sessions marks those whose user a model played", async () => {
  const api = apiWithBucket();
  const [real, played] = lendingChats(2);
  await api.evaluate([real, { ...played, attributes: { "simulation.ending": "finished" } }]);
  const { items } = (await api.get("/sessions")).body;
  expect(Object.fromEntries(items.map(({ caseId, simulated }) => [caseId, simulated]))).toEqual({ [played.id]: true });
});

test("a merge counts a shared session once, and can be undone after the only run is deleted", async () => {
  const { api, timeout, pretended, merge, cause } = await evaluated();
  await merge(pretended, timeout);
  expect(await cause(timeout)).toMatchObject({ cases: 2, explains: 2, parts: 1 });
  await api.call("DELETE", "/runs/one");
  expect((await api.get("/agents")).body.items).toMatchObject([{ name: "desk", sessions: 0 }]);
  const { title } = await cause(timeout);
  expect(await cause(pretended)).toMatchObject({ standing: "merged", mergedInto: { title }, runId: null, cases: 0 });
  expect((await merge(pretended, null)).body.changed).toMatchObject([{ mergedInto: null }]);
});

test("runs that were made during a merge give no trend once it is undone [long]", async () => {
  const { api, mistyped, timeout, merge, cause } = await evaluated();
  const failing = lendingChats(90).filter((_, index) => index % 6 === 0);
  await api.evaluate(failing.map(onDay(1)));
  await merge(mistyped, timeout);
  await merge(mistyped, null);
  expect((await cause(mistyped)).days).toHaveLength(11);
  await merge(mistyped, timeout);
  await api.evaluate(failing.map(onDay(2)));
  await merge(mistyped, null);
  for (const id of [mistyped, timeout]) expect(await cause(id)).toMatchObject({ days: [], trend: "unclear" });
});

test("a merge says when failures stop or start counting, and can be told to refuse that", async () => {
  const { api, mistyped, timeout, patch, merge, cause } = await evaluated();
  await patch(timeout, { status: "not_a_failure" });
  expect((await merge(mistyped, timeout, { keepCounting: true })).status).toBe(409);
  expect((await causesOf(api)).totals).toMatchObject({ explained: 2, dismissed: 2 });
  const counting = async (id, into) => (await merge(id, into)).body.counting;
  expect(await counting(mistyped, timeout)).toBe("stops");
  expect((await causesOf(api)).totals).toMatchObject({ explained: 0, dismissed: 4 });
  expect([await counting(mistyped, null), await counting(timeout, mistyped), await counting(timeout, null)]).toEqual([
    "starts",
    "starts",
    "stops",
  ]);
  await api.evaluate(lendingChats(6).map(onDay(1)));
  expect(await cause(timeout)).toMatchObject({ standing: "not_a_failure", cases: 3, explains: 2 });
});

test("a merge that someone else has changed is not replaced unseen", async () => {
  const { mistyped, timeout, pretended, merge, cause } = await evaluated();
  await merge(pretended, timeout, { from: null });
  expect((await merge(pretended, timeout, { from: null })).status).toBe(200);
  const refused = await merge(pretended, mistyped, { from: null });
  expect([refused.status, refused.body.error.message]).toEqual([409, expect.stringContaining("meanwhile merged it")]);
  expect((await merge(pretended, null, { from: mistyped })).status).toBe(409);
  expect((await cause(pretended)).mergedInto.id).toBe(timeout);
});

test("a fix that was tested on two merged clusters is neither's once they are parted", async () => {
  const { api, mistyped, timeout, merge, cause } = await evaluated();
  async function tryOn(runId: string) {
    const tallies = { before: { failed: 9, of: 9 }, after: { failed: 0, of: 9 } };
    const trial = { runId, clusterId: timeout, time: "2026-07-01T00:00:00Z", verdict: "helps", edit: "own" };
    await storeTrial(api.platform, await api.platform.state.getRun(runId), { ...trial, ...tallies });
  }
  await merge(mistyped, timeout);
  await api.evaluate(lendingChats(1).map(onDay(1)), { id: "two" });
  await tryOn("two");
  expect((await cause(timeout)).trial).toMatchObject({ runId: "two", verdict: "helps" });
  await merge(mistyped, null);
  expect((await cause(timeout)).trial).toBe(null);

  await tryOn("one");
  await api.call("DELETE", "/runs/one");
  expect((await cause(timeout)).trial).toMatchObject({ runId: null, verdict: "helps" });
});

test("a field that someone else has changed is not overwritten unseen", async () => {
  const { mistyped, patch, cause } = await evaluated();
  const seen = { name: null, status: "open", ticket: null };
  await patch(mistyped, { name: "Ana's", seen });
  expect((await patch(mistyped, { name: "Ana's", status: "fixed", seen })).status).toBe(200);
  const refused = await patch(mistyped, { name: "Bo's", ticket: "https://t.example/1", seen });
  expect([refused.status, refused.body.error.message]).toEqual([409, expect.stringContaining(`changed to "Ana's"`)]);
  expect(await cause(mistyped)).toMatchObject({ title: "Ana's", status: "fixed", ticket: null });
});

test("every download that names a cluster has its name and status of today", async () => {
  const { api, mistyped, patch } = await evaluated();
  const download = async (path) => (await api.get(`/runs/one/${path}`)).body;
  const before = await download("files/report.html");
  const now = { title: "</script> Weeks $& text", status: "not_a_failure" };
  await patch(mistyped, { name: now.title, status: now.status });
  const own = ({ clusters }) => clusters.find(({ id }) => id === mistyped);
  const lines = (await download("files/report.html")).split("\n");
  expect(own(lines.map(indexIn).find(Boolean))).toMatchObject(now);
  expect(lines.filter((line) => !indexIn(line))).toEqual(before.split("\n").filter((line) => !indexIn(line)));
  expect(own(await download("files/clusters.json"))).toMatchObject(now);
  expect(await download("export?format=csv")).toMatch(/Weeks \$& text.*,not_a_failure,/);
  expect(JSON.stringify(await download("export?format=google-clusters"))).toContain(`${now.title} (not a failure)`);
  expect(await download("export?format=otlp")).toContain("not_a_failure");
});

test("each row and event of a cluster's export is of that cluster", async () => {
  const { api } = await evaluated();
  for (const { id, title, caseCount } of (await api.get("/runs/one/clusters")).body.items) {
    const exported = async (format) => (await api.get(`/runs/one/export?format=${format}&cluster=${id}`)).body;
    const { data } = Papa.parse(await exported("csv"), { header: true, skipEmptyLines: true });
    expect(new Set(data.map((row) => row.case_id)).size).toBe(caseCount);
    for (const row of data)
      expect(row).toMatchObject({ cluster_ids: id, cluster_title: title, rationale: expect.stringMatching(/./) });
    const named = [...(await exported("otlp")).matchAll(/"lossmap.cluster.id","value":\{"stringValue":"(\w+)/g)];
    expect(named.map(([, each]) => each)).toEqual(data.map(() => id));
  }
});

test("a version's place goes by its first trace in any period, also in rows that did not note it", async () => {
  const api = apiWithBucket();
  const [chat] = lendingChats(1);
  const at = (agent_version, time) => ({ ...chat, id: time, agent_version, start_time: `2026-${time}:00Z` });
  await api.evaluate([at("new", "05-09T08:00"), at("old", "05-09T09:00")]);
  await api.evaluate([at("old", "03-01T07:01"), at("old", "04-01T07:00"), at("new", "04-02T07:00")]);
  const expected = {
    versions: [{ version: "old", firstTime: "2026-03-01T07:01:00.000Z" }, { version: "new" }],
    versionChanges: [],
    clusters: expect.arrayContaining([expect.objectContaining({ explains: 2 })]),
  };
  const lastWeek = async () => (await api.get("/dashboard?agent=desk&since=2026-05-03")).body;
  expect(await lastWeek()).toMatchObject(expected);

  const { catalog } = api.platform;
  const { rows } = await catalog.list(AGENT_VERSIONS, { order: "agent" }, { limit: 9 });
  await catalog.put(
    AGENT_VERSIONS,
    rows.map(({ firstTime: _, ...row }) => row),
  );
  await catalog.update(ROLLUPS, ROLLUPS.keyOf({ agent: "desk", day: "2026-05-09" }), ({ cohorts: _, ...row }) => row);
  expect(await lastWeek()).toMatchObject(expected);
});

test("gathered one-offs are not listed, and the list says so", async () => {
  const { api, mistyped } = await evaluated();
  // As with one-offs, the scores name a cluster that is not remembered.
  await api.platform.catalog.delete(KNOWN_CLUSTERS, [mistyped]);
  expect((await causesOf(api)).totals).toMatchObject({ unlisted: 1 });
});

test("sessions that a search picked count among the failures, and in no trend [long]", async () => {
  const { api, mistyped, cause } = await evaluated();
  const before = await cause(mistyped);
  const failing = lendingChats(60).filter((_, index) => index % 6 === 0);
  const body = jsonl(failing.map(onDay(1)));
  await api.app.request("/api/v1/uploads", { method: "POST", body });
  await api.post("/runs", { source: { stored: { filter: { search: "volume", since: "2026-06-01" } } } });
  await api.work();
  expect(await cause(mistyped)).toMatchObject({ explains: 12, days: before.days, trend: "unclear" });
});
