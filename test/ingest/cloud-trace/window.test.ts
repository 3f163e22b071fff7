import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { projectNamed } from "../../../shared/core/model/sources.js";
import { checkSelection } from "../../../shared/ingest/sources/readers.js";
import { openProject, scratchFolder } from "../../support/cloud-trace/fetch-run.js";
import { DAY, HOUR, iso, MIDNIGHT, MINUTE, projectOf, traffic, windowOf } from "../../support/cloud-trace/project.js";
import { PRODUCERS } from "../../support/telemetry/producers.js";

const filters = windowOf();
const steps = [{ calls: [{ name: "find", args: { title: "Emma" } }] }, { text: "It is on the shelf." }];

test.each(Object.keys(PRODUCERS))(
  "%s gives the cases of an export, through small and empty pages",
  async (producer) => {
    const sessions = traffic(2, { days: [-1, 0, 1], producer, steps, root: "plain" });
    const project = await openProject({ ...projectOf(sessions), pageCap: 3, emptyPages: true });
    const fetched = await project.fetch({ filters });
    expect(fetched.ids).toEqual(["s0-0", "s0-1"]);
    expect(fetched.cases).toEqual((await project.readExport({ filters })).cases);
    expect(fetched.rejected).toEqual([]);
    expect(project.server.served.filter(({ status, authorization }) => status !== 200 || authorization)).toEqual([]);
  },
);

test.each([undefined, "plain", "missing"])(
  "a session comes whole, in the window of its last trace (root: %s)",
  async (root) => {
    const project = await openProject(
      projectOf([
        { id: "began-before", at: [-20 * HOUR, -MINUTE, MINUTE], root },
        { id: "goes-on", at: [DAY - MINUTE, DAY + 2 * HOUR], root },
        { id: "on-the-start", at: [0], root },
        { id: "on-the-end", at: [DAY], root },
      ]),
    );
    const { cases } = await project.fetch({ filters });
    expect(Object.fromEntries(cases.map(({ id, traceIds }) => [id, traceIds.length]))).toEqual({
      "began-before": 3,
      "on-the-start": 1,
    });
  },
);

test("consecutive nights evaluate each session once and whole, even if they start at midnight [long]", async () => {
  const pauses = fc.array(fc.integer({ min: 1, max: 30 }), { maxLength: 3 });
  const starts = fc.record({ day: fc.integer({ min: 1, max: 2 }), minute: fc.integer({ min: -60, max: 5 }), pauses });
  const property = fc.asyncProperty(fc.array(starts, { minLength: 4, maxLength: 10 }), async (planned) => {
    const sessions = planned.map(({ day, minute, pauses }, index) => ({
      id: `s${index}`,
      at: [0, ...pauses].map((_, turn) => day * DAY + pauses.slice(0, turn).reduce((a, b) => a + b, minute) * MINUTE),
    }));
    const project = await openProject(projectOf(sessions), { time: MIDNIGHT });
    const seen = [];
    for (const day of [0, 1, 2]) {
      await project.clock.sleep(MIDNIGHT + (day + 1) * DAY - project.clock.now());
      const { cases } = await project.fetch({ filters: windowOf(day) });
      seen.push(...cases.map(({ id, traceIds }) => [id, traceIds.length]));
    }
    expect(seen.sort()).toEqual(sessions.map(({ id, at }) => [id, at.length]).sort());
  });
  await fc.assert(property, { numRuns: 4 });
});

test("the last minutes of a window are waited for, and the wait is announced once", async () => {
  const data = projectOf([{ id: "late", at: [DAY - 1000], producer: "adkEvents" }]);
  const project = await openProject(data, { time: MIDNIGHT + DAY });
  const { cases } = await project.fetch({ filters, scope: "trace" });
  expect(cases.map(({ messages }) => messages.length)).toEqual([2]);
  expect(project.logs.filter(({ traces }) => traces === 0)).toEqual([
    { event: "fetch_planned", source: "Cloud Trace", traces: 0, seconds: 300 },
  ]);
});

test("a window with no end is read at once, as far as it has settled", async () => {
  const data = projectOf([
    { id: "settled", at: [HOUR - 6 * MINUTE] },
    { id: "fresh", at: [HOUR - 3 * MINUTE] },
  ]);
  const project = await openProject(data, { time: MIDNIGHT + HOUR });
  expect((await project.fetch({ filters: { since: iso(MIDNIGHT) } })).ids).toEqual(["settled"]);
  expect(project.server.served.at(-1).at).toBe(MIDNIGHT + HOUR);
});

test("traces with no conversation id are joined by their history across the window's start", async () => {
  const project = await openProject(projectOf([{ id: null, at: [-MINUTE, MINUTE] }, ...traffic(3)]));
  const { cases } = await project.fetch({ filters });
  expect(cases.find(({ conversationId }) => conversationId === null).traceIds).toHaveLength(2);
  expect(cases).toEqual((await project.readExport({ filters })).cases);
});

test("a session whose trace after the window is unusable stays in the window", async () => {
  const data = projectOf([{ id: "s", at: [DAY - MINUTE, DAY + MINUTE], producer: "adkEvents" }]);
  const project = await openProject({ ...data, entries: data.entries.slice(0, 1) });
  const { ids, rejected } = await project.fetch({ filters });
  expect(ids).toEqual(["s"]);
  expect(rejected).toMatchObject([{ source: "Cloud Trace agents-prod", traceId: data.traces[1].traceId }]);
});

test("a label that was cut is a gap in its case", async () => {
  const long = [{ calls: [{ name: "find", args: {}, result: "x".repeat(70_000) }] }, { text: "Found." }];
  const project = await openProject(projectOf([{ id: "s", at: [HOUR], producer: "adkEvents", steps: long }]));
  const { cases } = await project.fetch({ filters });
  expect(cases[0].gaps.map(({ kind }) => kind)).toContain("cut_content");
  expect(cases[0].messages.at(-1).parts).toEqual([{ type: "text", content: "Found." }]);
});

test("the project's other traces and logs are not read", async () => {
  const data = projectOf(traffic(1, { turns: 1, producer: "adkEvents" }));
  const [{ spans }] = data.traces;
  data.traces.push({ traceId: "f".repeat(32), spans: [{ ...spans[0], name: "GET /health", labels: {} }] });
  data.entries.push({ ...data.entries[0], labels: {}, jsonPayload: "not an object" });
  const project = await openProject(data);
  expect((await project.fetch({ filters })).summary).toMatchObject({ cases: 1, rejected: 0 });
  expect(project.server.served.flatMap(({ whole = [] }) => whole)).toEqual([data.traces[0].traceId]);
});

test("files and Cloud Trace can feed one run", async () => {
  const data = projectOf(traffic(2, { producer: "adkEvents" }));
  const file = join(scratchFolder(), "logs.jsonl");
  writeFileSync(file, JSON.stringify({ entries: data.entries }));
  const project = await openProject({ traces: data.traces });
  expect((await project.fetch({ filters }, undefined, [file])).summary).toMatchObject({ cases: 2, rejected: 0 });
});

test("a selection needs a start or an id, and a project id", () => {
  const check = (project, filters) => () => checkSelection(projectNamed(project), filters);
  expect(check("agents-prod", { until: iso(0), ids: [] })).toThrow("give --since");
  expect(check("../other", { ids: ["a"] })).toThrow("not a project id");
  expect(check("example.com:agents", { ids: ["a"] })).not.toThrow();
});
