import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { calls, chat, says, system, TOOLS, user } from "../support/chats.js";
import { DAY, MIDNIGHT, projectOf } from "../support/cloud-trace/project.js";
import { PROJECT, startTraceServer } from "../support/cloud-trace/server.js";
import { otlpFile } from "../support/telemetry/otlp.js";
import { PRODUCERS } from "../support/telemetry/producers.js";
import { play } from "../support/telemetry/script.js";
import { workspace } from "../support/workspace.js";

const turn = { user: "Is it in?", steps: [{ text: "Yes." }] };
const whole = play({ id: "whole", turns: [turn] }, PRODUCERS.adkEvents);
const uncaptured = play({ id: "off", turns: [turn, turn, turn] }, PRODUCERS.adkEvents).filter(({ isLog }) => !isLog);
const unrelated = { traceId: "a".repeat(32), spanId: "b".repeat(16), time: 1n, name: "GET /", attributes: {} };

test("traces without content are counted and given their setting, and nothing is left behind", async () => {
  const { start, write, folder } = workspace();
  const temporary = join(folder, "tmp");
  mkdirSync(temporary);
  const file = write("spans.jsonl", otlpFile([...uncaptured, unrelated]));
  const env = { TMPDIR: temporary, LOSSMAP_JUDGE: "openai:needs-a-key" };
  const { code, stdout } = await start(["doctor", file], { env }).ended;
  expect(code).toBe(2);
  expect(stdout).toContain("Found 3 GenAI traces, from which 0 sessions can be evaluated.\nPassed over 1 trace");
  expect(stdout).toMatch(/gen_ai\.conversation\.id +100%\ngen_ai\.input\.messages +0%/);
  expect(stdout).toMatch(/No messages \(3 of 3, ADK\)\n.*\n.*hallucination.*\n {2}Fix: .*MESSAGE_CONTENT=EVENT_ONLY/);
  expect([readdirSync(folder).sort(), readdirSync(temporary)]).toEqual([["spans.jsonl", "tmp"], []]);
});

test("a run's summary holds what the doctor finds, and its output points to the report [long]", async () => {
  const { lossmap, start, write, results } = workspace();
  const input = otlpFile([...whole, ...uncaptured]);
  const doctor = await start(["doctor", "-", "--json"], { input }).ended;
  const { coverage, ...found } = JSON.parse(doctor.stdout);
  expect([doctor.code, found]).toMatchObject([0, { sessions: 1, rejected: 3, rejections: [{ count: 3 }] }]);
  expect(coverage).toMatchObject({ traces: 4, unusable: 3, gaps: [{ title: "No messages", count: 3, of: 3 }] });

  const metrics = coverage.gaps[0].metrics.join();
  const { stdout } = await lossmap("run", write("in.jsonl", input), "--metrics", metrics, "--out", "out");
  expect(results().summary.coverage).toEqual(coverage);
  expect(stdout).toMatch(/^Gaps in the input limit these metrics: no messages \(\d+ of \d+.*\)\. The report says how/m);
});

test("a run that no gap limits speaks of none", async () => {
  const { lossmap, write } = workspace();
  const { code, stdout } = await lossmap("run", write("in.jsonl", otlpFile(whole)));
  expect([code, stdout]).toEqual([0, expect.not.stringContaining("Gaps in the input")]);
});

test("--tools closes the gap of schemas, and its calls are then checked", async () => {
  const { lossmap, write, results } = workspace();
  const messages = [system("Help."), user("Renew"), calls("renew_loan", { weeks: 2 }, "ok"), says("Ok")];
  const file = write("chat.jsonl", [chat(messages, { tools: ["renew_loan"], agent_version: "1" })]);
  const tools = write("tools.json", `\ufeff${JSON.stringify({ tools: TOOLS }, null, 2).replaceAll("\n", "\r\n")}`);
  expect((await lossmap("doctor", file)).stdout).toMatch(/Tools without parameter schemas[\s\S]*--tools FILE/);
  expect((await lossmap("doctor", file, "--tools", tools)).stdout).toMatch(/100% with --tools\s+No gap limits/);
  await lossmap("run", file, "--tools", write("tools.jsonl", TOOLS), "--out", "out");
  expect(results().results[0].losses).toMatchObject([{ pattern: "failure_to_set_parameter", parameter: "loan_id" }]);
  expect(await lossmap("run", file, "--tools", write("bad.json", "{"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--tools bad.json: It is not JSON."),
  });
});

test("it reads the last day of Cloud Trace [long]", async () => {
  const sessions = [0.5, 5].map((days) => ({
    id: `${days}`,
    at: [Date.now() - days * DAY - MIDNIGHT],
    producer: "adkEvents",
  }));
  const server = await startTraceServer(projectOf(sessions));
  const env = { LOSSMAP_TRACE_ENDPOINT: server.url };
  const { ended } = workspace().start(["doctor", "--cloud-trace", PROJECT, "--json"], { env });
  expect(JSON.parse((await ended.finally(server.close)).stdout)).toMatchObject({
    sessions: 1,
    coverage: { traces: 1, formats: [{ name: "Cloud Trace" }, { name: "Cloud Logging" }] },
  });
});
