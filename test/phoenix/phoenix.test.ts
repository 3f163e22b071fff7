import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { createSourcePorts } from "../../shared/adapters/source-ports.js";
import { systemClock } from "../../shared/adapters/system-clock.js";
import { projectNamed } from "../../shared/core/model/sources.js";
import { scoresOf } from "../../shared/ingest/sources/readers.js";
import { setUpOf } from "../interop/frameworks/manual.js";
import { FRAMEWORKS } from "../interop/frameworks/players.js";
import { recordFramework } from "../interop/python.js";
import { openPipeline } from "../support/cloud-trace/fetch-run.js";
import { DAY, HOUR, traffic, windowOf } from "../support/cloud-trace/project.js";
import { fail, scriptedJudge } from "../support/scripted-judge.js";
import { spansOf } from "../support/span-apis/open.js";
import { otlpFile } from "../support/telemetry/otlp.js";
import { workspace } from "../support/workspace.js";
import { assertIsolated, startPhoenix, stopPhoenix } from "./server.js";

/** One writes OpenInference, and one the GenAI conventions. */
const played = FRAMEWORKS.filter(([name]) => name !== "langgraph").map(([name, player, script]) => ({
  name,
  player,
  script,
  space: workspace(),
}));
let phoenix: Awaited<ReturnType<typeof startPhoenix>>;

beforeAll(async () => {
  const recording = (async () => {
    for (const { name, player, script, space } of played) {
      space.write("manual.py", setUpOf(name));
      space.write("script.json", JSON.stringify(script));
      await recordFramework(player, space.folder);
    }
  })();
  phoenix = await startPhoenix(workspace().folder);
  await recording;
});
afterAll(stopPhoenix);

/** Phoenix keeps no resource, which holds the version and the service's name. */
const comparable = (cases) => cases.map(({ agentVersion, attributes, timelines, costs, ...rest }) => rest);

async function annotationsOf(project: string, cases) {
  const named = cases.flatMap(({ traceIds }) => traceIds).map((id) => `trace_ids=${id}`);
  return phoenix.list(`/v1/projects/${encodeURIComponent(project)}/trace_annotations?${named.join("&")}`);
}

test("Phoenix is not started where the suite was", () => {
  for (const outer of ["", readlinkSync("/proc/self/ns/net")]) expect(() => assertIsolated(outer)).toThrow("namespace");
});

describe.each(played)("$name", ({ name, script, space }) => {
  const run = (...args) => space.lossmapWith(phoenix.env, "run", "--phoenix", name, ...args);

  beforeAll(async () => {
    await phoenix.send(join(space.folder, "traces.jsonl"), name);
    await space.lossmap("run", "traces.jsonl", "--out", "file");
  });

  test("its spans give the cases and results that their file gives", async () => {
    expect(await run("--since", "1h", "--out", "out")).toMatchObject({ code: 0 });
    const [read, file] = [space.results(), space.results("file")];
    expect([read.cases.length, read.rejected]).toEqual([Object.keys(script).length, []]);
    expect(comparable(read.cases)).toEqual(comparable(file.cases));
    expect(read.results.map(({ scores }) => scores)).toEqual(file.results.map(({ scores }) => scores));
  });

  test("a session is found by its id, and by that of one of its traces", async () => {
    const [first, second] = space.results("file").cases.filter(({ traceIds }) => traceIds.length > 1);
    await run("--id", first.id, "--id", second.traceIds[1], "--out", "named");
    expect(comparable(space.results("named").cases)).toEqual(comparable([first, second]));
  });

  test("two runs that write back leave each annotation once", async () => {
    for (const out of ["once", "twice"]) {
      const metrics = "multi_turn_task_success,tool_use_quality,latency";
      expect(await run("--since", "1h", "--metrics", metrics, "--write-back", "--out", out)).toMatchObject({ code: 0 });
    }
    const { cases, results, summary } = space.results("twice");
    const annotations = await annotationsOf(name, cases);
    const { diagnosis, caseId } = results.find((result) => result.diagnosis);
    const named = (wanted) => annotations.filter((each) => each.name === `lossmap.session.${wanted}`);
    expect(annotations).toHaveLength(summary.writeBack.written);
    expect(
      named("latency")
        .map(({ result }) => result.score)
        .sort(),
    ).toEqual(results.map(({ scores }) => scores.latency.score).sort());
    expect(named("diagnosis")).toMatchObject([
      {
        trace_id: cases.find(({ id }) => id === caseId).traceIds[0],
        annotator_kind: "CODE",
        result: { label: diagnosis.blame, explanation: diagnosis.summary },
        metadata: { runId: summary.runId },
      },
    ]);
    expect([named("multi_turn_task_success"), named("tool_use_quality")]).toEqual([[], []]);
  });
});

test("sessions come whole over many pages and a window's edges, and their diagnoses are withdrawn", async () => {
  const space = workspace();
  const sessions = [{ id: "1234", at: [-HOUR, DAY - 500] }, ...traffic(8, { producer: "openInference" })];
  const spans = spansOf(sessions).sort((a, b) => a.spanId.localeCompare(b.spanId));
  await phoenix.send(join(space.folder, space.write("spans.jsonl", otlpFile(spans))), "My shop");
  // Phoenix takes a minute to store a full page of spans, so the pages are made small.
  const real = createSourcePorts(phoenix.env).phoenix;
  const request = (path, { query, body }) => real.request(path, { query: { ...query, limit: "5" }, body });
  const ports = { clock: systemClock, phoenix: { request } };
  const project = openPipeline({ close() {} }, ports, { phoenix: { project: "My shop" } }, () => []);
  const lengths = async (filters) => (await project.fetch({ filters })).cases.map(({ messages }) => messages.length);
  expect(await lengths(windowOf())).toEqual(sessions.map(() => 4));
  expect(await lengths({ ids: ["1234"] })).toEqual([4]);

  const diagnosesAfter = async (model, rulings) => {
    project.home.judges = { ...project.home.judges, open: () => scriptedJudge({ rulings }) };
    const judged = { metrics: ["multi_turn_task_success"], judge: { provider: "function", model, concurrency: 1 } };
    const { cases } = await project.fetch({ filters: windowOf(), ...judged, writeBack: "phoenix:My shop" });
    const annotations = await annotationsOf("My shop", cases);
    return annotations.flatMap(({ name, result }) => (name.endsWith(".diagnosis") ? result.label : []));
  };
  expect(await diagnosesAfter("strict", { g1: fail() })).toEqual(sessions.map(() => "agent"));
  expect(await diagnosesAfter("mild", {})).toEqual(sessions.map(() => "withdrawn"));
  const timing = { clock: systemClock, signal: new AbortController().signal, deadline: () => Infinity };
  expect(await scoresOf(ports, projectNamed("phoenix:My shop"), timing).list(["f".repeat(32)])).toEqual([]);
});

test.each([
  [{ PHOENIX_API_KEY: "wrong" }, "default", /Set PHOENIX_API_KEY.*HTTP 401/],
  [{ PHOENIX_API_KEY: "" }, "default", /Set PHOENIX_API_KEY.*HTTP 401/],
  [{}, "nowhere", /Phoenix has no project nowhere/],
  [{}, "default", /Phoenix has no GenAI trace in the project default from/],
  [{ PHOENIX_ENDPOINT: "http://127.0.0.1:6006/projects" }, "default", /Check PHOENIX_ENDPOINT/],
])("with %j, the project %s gives %s", async (env, project, message) => {
  const ended = await workspace().lossmapWith({ ...phoenix.env, ...env }, "run", "--phoenix", project, "--since", "1h");
  expect(ended.code).not.toBe(0);
  expect(ended.stdout + ended.stderr).toMatch(message);
});
