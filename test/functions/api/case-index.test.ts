import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, jest, test } from "@jest/globals";
import fc from "fast-check";
import { ALL_HANDLERS } from "../../../functions/handlers.js";
import { drain } from "../../../shared/adapters/local/drain.js";
import { ERASURES } from "../../../shared/core/catalog/sessions.js";
import {
  CASES_A_PART,
  dropCaseIndex,
  INDEX_AHEAD_FROM,
  IndexWriter,
  indexAhead,
} from "../../../shared/engine/files/case-index.js";
import { indexRowOf } from "../../../shared/engine/files/case-index-part.js";
import { eachEvaluated } from "../../../shared/engine/files/each-evaluated.js";
import { eraseFromRun } from "../../../shared/live/erase/runs.js";
import { chosenMetrics, filterRows, rowsOfCluster, sortRows } from "../../../shared/ui/cases/filter.js";
import { metricsOf } from "../../../shared/ui/metric.js";
import { chat, lendingChats, says, user } from "../../support/chats.js";
import { repeatRun } from "../../support/repeat-run.js";
import { apiWithBucket } from "./setup.js";

const COUNT = CASES_A_PART + 70;
const METRICS = ["multi_turn_tool_use_quality", "hallucination"];
const api = apiWithBucket();
const indexFiles = async (id) => (await api.platform.blobs.list(`runs/${id}/1/`)).filter((key) => /index\./.test(key));

const score = fc
  .constantFrom(
    { status: "scored", score: 1, passed: true },
    { status: "scored", score: 0.9, passed: true },
    { status: "scored", score: 0.2, passed: false },
    { status: "skipped", score: null, passed: null, code: "missing_data" },
    { status: "error", score: null, passed: null, code: "judge_failed" },
  )
  .map((brief) => ({ ...brief, basis: "checks", reason: "", verdicts: [] }));

let report: { summary; clusters };

beforeAll(async () => {
  const small = Array.from({ length: 12 }, (_, at) =>
    chat([user(`Grüße\n${at}`), says(at % 4 === 0 ? "" : "Hello.")], { id: `c${at}`, agent_version: `v${at % 2}` }),
  );
  await api.evaluate([...small, ...lendingChats(3)], { id: "large", metrics: METRICS });
  report = (await api.get("/runs/large/report")).body;
  const clusterId = fc.constantFrom(null, "other", ...report.clusters.map(({ id }) => id));
  const diagnosis = fc.record({ clusterId, summary: fc.constantFrom("Gave up", "Lied") });
  const changes = fc.sample(
    fc.record({
      scores: fc.record({ [METRICS[0]]: score, [METRICS[1]]: score }),
      diagnosis: fc.option(diagnosis, { freq: 2 }),
    }),
    { numRuns: 97, seed: 5 },
  );
  repeatRun(api.folder, "large", COUNT, (result, index) => {
    const { scores, diagnosis } = changes[index % changes.length];
    return { ...result, scores, diagnosis: diagnosis && { ...diagnosis, blame: "agent", step: null, basis: "checks" } };
  });
});

test("an index is made a part at a time, and goes on where it stopped", async () => {
  const run = await api.platform.state.getRun("large");
  expect(await indexAhead(api.platform, run, () => true)).toBe(false);
  expect(await indexFiles("large")).toHaveLength(3);
  expect(await indexAhead(api.platform, run, () => true)).toBe(true);
  expect(await indexFiles("large")).toHaveLength(6);
  for (const id of ["case-0", `case-${COUNT - 1}`]) {
    expect((await api.get(`/runs/large/case?id=${id}`)).body).toMatchObject({ case: { id }, result: { caseId: id } });
  }
  expect((await api.get(`/runs/large/case?id=case-${COUNT}`)).status).toBe(404);
  expect((await api.get("/runs/large/versions")).body.items).toEqual(expect.arrayContaining(["v0", "v1"]));
});

test("every page of every filter is what the HTML report would list, across the parts", async () => {
  const rows = [];
  for await (const each of eachEvaluated(api.platform.blobs, await api.platform.state.getRun("large"))) {
    const { ranges: _, ...row } = indexRowOf(each);
    rows.push(row);
  }
  const metrics = metricsOf(report.summary, []);
  const clusters = new Map(report.clusters.map((cluster) => [cluster.id, cluster]));
  const inTitle = report.clusters[0].title.split(" ").at(-1);
  const filters = fc.record(
    {
      metric: fc.constantFrom(...METRICS),
      show: fc.constantFrom("failed", "known_failure", "no_cause", "minor", "incomplete", "missing_data"),
      cluster: fc.constantFrom("other", "none", ...clusters.keys()),
      search: fc.constantFrom("GRÜSSE", "grüße 1", "case-1000 v1", "lied", inTitle),
    },
    { requiredKeys: [] },
  );
  let listed = 0;
  const agrees = fc.asyncProperty(filters, fc.nat(100), async (filter, percent) => {
    const sorted = sortRows(rows, chosenMetrics(metrics, filter.metric));
    const all = filterRows(filter.cluster ? rowsOfCluster(sorted, filter.cluster) : sorted, filter, metrics, clusters);
    const cursor = Math.floor((all.length * percent) / 100);
    const query = new URLSearchParams({ ...filter, limit: "20", cursor: String(cursor) });
    const { body } = await api.get(`/runs/large/cases?${query}`);
    expect([body.total, body.items]).toEqual([all.length, all.slice(cursor, cursor + 20)]);
    listed += Number(body.items.length > 0);
  });
  await fc.assert(agrees, { numRuns: 40, seed: 7 });
  expect(listed).toBeGreaterThan(10);
});

test("an index that is dropped while it is being written leaves nothing behind", async () => {
  await api.evaluate(lendingChats(2), { id: "small" });
  const { blobs } = api.platform;
  const create = blobs.create;
  blobs.create = async (key, content) => {
    blobs.create = create;
    await dropCaseIndex(api.platform, "small");
    return blobs.create(key, content);
  };
  expect((await api.get("/runs/small/cases")).body.total).toBe(2);
  expect(await indexFiles("small")).toHaveLength(3);
  await dropCaseIndex(api.platform, "small");
  expect(await indexFiles("small")).toEqual([]);
});

test("a large run opens with no pass over its results, also after an erasure, and lists what such a pass would", async () => {
  const { blobs, catalog } = api.platform;
  const chats = Array.from({ length: INDEX_AHEAD_FROM }, (_, at) =>
    chat([user(at === 301 ? "" : `Grüße secret${at}x`), says(at % 4 === 0 ? "" : "Hello.")], { id: `c${at}` }),
  );
  await api.post("/runs", { id: "ended", source: api.sourceOf([...chats, ...lendingChats(3)]), metrics: METRICS });
  await drain(api.platform, ALL_HANDLERS, await api.platform.state.getRun("ended"));
  const look = async () => ({
    rows: await api.all("/runs/ended/cases", 200),
    found: (await api.get("/runs/ended/cases?search=secret30")).body.total,
    cases: await Promise.all(
      ["c0", "c300", "c499"].map(async (id) => (await api.get(`/runs/ended/case?id=${id}`)).body),
    ),
  });
  const stream = jest.spyOn(blobs, "stream");
  expect(await look()).toMatchObject({ rows: { length: INDEX_AHEAD_FROM + 3 }, found: 10 });
  expect(stream).not.toHaveBeenCalled();

  await catalog.put(
    ERASURES,
    ["c300", "c301"].map((caseId) => ({ formatVersion: 2, runId: "ended", caseId })),
  );
  await eraseFromRun(api.platform, "ended");
  stream.mockClear();
  const mended = await look();
  expect(stream).not.toHaveBeenCalled();
  expect(mended.found).toBe(9);
  expect(mended.rows.flatMap(({ id, deleted }) => (deleted ? id : [])).sort()).toEqual(["c300", "c301"]);
  for (const key of await blobs.list("runs/ended/")) expect(String(await blobs.read(key))).not.toContain("secret300x");

  rmSync(join(api.folder, "runs/ended/1/index"), { recursive: true });
  expect(await look()).toEqual(mended);
  expect(stream).toHaveBeenCalled();
  stream.mockRestore();
});

test("the index that is written with a report goes on across its parts", async () => {
  const run = await api.platform.state.getRun("large");
  const pages = () =>
    Promise.all([0, COUNT - 50].map(async (at) => (await api.get(`/runs/large/cases?cursor=${at}`)).body));
  const expected = await pages();
  const writer = new IndexWriter(api.platform.blobs, run);
  for await (const each of eachEvaluated(api.platform.blobs, run)) {
    const { ranges, ...row } = indexRowOf(each);
    const lineBytes = { case: ranges.case.end - ranges.case.start, result: ranges.result.end - ranges.result.start };
    await writer.add([{ ...row, lineBytes }]);
  }
  await writer.end();
  await dropCaseIndex(api.platform, "large");
  expect(await pages()).toEqual(expected);
  const id = `case-${COUNT - 1}`;
  expect((await api.get(`/runs/large/case?id=${id}`)).body).toMatchObject({ case: { id }, result: { caseId: id } });
  expect(await indexFiles("large")).toEqual([]);
});
