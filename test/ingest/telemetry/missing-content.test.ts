import { describe, expect, test } from "@jest/globals";
import { cloudLogEntries, cloudTracePage } from "../../support/telemetry/cloud.js";
import { otlpFile } from "../../support/telemetry/otlp.js";
import { expectedOutline, gapsOf, outline } from "../../support/telemetry/outline.js";
import { PRODUCERS } from "../../support/telemetry/producers.js";
import { jsonl, readAll } from "../../support/telemetry/read-all.js";
import { play } from "../../support/telemetry/script.js";

const scriptWith = (result) => ({
  id: "s",
  turns: [{ user: "Emma?", steps: [{ calls: [{ name: "find", args: {}, result }] }, { text: "In." }] }],
});
const script = scriptWith({ shelf: 4 });
const CONTENT = /messages|instructions|definitions|^(input|output)\.value|^gen_ai\.(prompt|completion)|^ai\.response/;

function withoutContent(record) {
  const kept = Object.entries(record.attributes).filter(([key]) => !CONTENT.test(key));
  const attributes = Object.fromEntries(kept.map(([key, value]) => [key, key.includes("llm_re") ? "{}" : value]));
  return { ...record, attributes, body: record.body && {} };
}

describe("a trace with no content is refused with the setting that records it", () => {
  test.each([
    ["genAiSpans", "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true"],
    ["messageEvents", "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true"],
    ["adkEvents", "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=EVENT_ONLY"],
    ["adkJs", "ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true"],
    ["vercel6", "recordInputs: true"],
    ["openInference", "OPENINFERENCE_HIDE_INPUTS"],
    ["openLlmetry", "TRACELOOP_TRACE_CONTENT=true"],
  ])("%s", async (name, setting) => {
    const { cases, problems } = await readAll({ file: otlpFile(play(script, PRODUCERS[name]).map(withoutContent)) });
    expect(cases).toEqual([]);
    expect(problems).toMatchObject([{ remedy: expect.stringContaining(setting) }]);
  });

  test("even if its call failed", async () => {
    const records = play({ id: "s", turns: [{ user: "Emma?", steps: [{ fails: true }] }] }, PRODUCERS.adkEvents);
    expect(await readAll({ file: otlpFile(records.map(withoutContent)) })).toMatchObject({
      cases: [],
      problems: [{ reason: expect.stringContaining("capture is off") }],
    });
  });

  test("spans without their logs say that the logs are missing", async () => {
    const { problems } = await readAll({
      file: otlpFile(play(script, PRODUCERS.adkEvents).filter((record) => !record.isLog)),
    });
    expect(problems[0].reason).toMatch(/no log events came with them/);
  });
});

describe("uploads", () => {
  function uploaded(format) {
    const uploads = {};
    const records = play(script, PRODUCERS.adkEvents).map((record) => {
      const entries = Object.entries(record.attributes).map(([key, value]) => {
        if (!CONTENT.test(key)) return [key, value];
        const uri = `gs://bucket/${record.spanId}-${key}`;
        uploads[uri] =
          format === "json" ? JSON.stringify(value) : jsonl(value.map((item, index) => ({ ...item, index })));
        return [`${key}_ref`, uri];
      });
      return { ...record, attributes: Object.fromEntries(entries) };
    });
    return { file: otlpFile(records), uploads };
  }

  test.each(["json", "jsonl"])("in %s are followed", async (format) => {
    const { file, uploads } = uploaded(format);
    const { cases } = await readAll({ file }, { uploads });
    expect(cases.map(outline)).toEqual([expectedOutline(script)]);
    expect(cases[0].agents.librarian.tools).toHaveLength(2);
  });

  test("one that dangles is a gap", async () => {
    const { file, uploads } = uploaded("jsonl");
    delete uploads[Object.keys(uploads).at(-1)];
    const { cases } = await readAll({ file }, { uploads });
    expect(outline(cases[0])).toEqual(expectedOutline(script).slice(0, -1));
    expect(new Set(gapsOf(cases[0]))).toEqual(new Set(["0 missing_content"]));
  });

  test("if all dangle, the trace is refused with the reader's reason", async () => {
    const { problems } = await readAll({ file: uploaded("jsonl").file });
    expect(problems).toMatchObject([
      { reason: expect.stringMatching(/gs:\/\/bucket.* does not exist/), remedy: expect.stringContaining("--buckets") },
    ]);
  });
});

test("a label cut by Cloud Logging is a gap, and the rest is kept", async () => {
  const records = play(scriptWith({ text: "x".repeat(70_000) }), PRODUCERS.adkEvents);
  const { cases } = await readAll({ file: jsonl([cloudTracePage(records), { entries: cloudLogEntries(records) }]) });
  expect(outline(cases[0])).toEqual(["0 user: Emma?", "0 assistant: find({})", "0 assistant: In."]);
  expect(gapsOf(cases[0])).toEqual(["0 missing_tool_result", "0 cut_content"]);
});

test("a tool span's cut result is kept as text, and marked", async () => {
  const records = play(scriptWith({ text: "x".repeat(70_000) }), PRODUCERS.adkJs);
  const { cases } = await readAll({ file: jsonl([cloudTracePage(records)]) });
  expect(cases[0].messages[2].parts[0].response).toHaveLength(65_536);
  expect(gapsOf(cases[0])).toContain("0 cut_content");
});

test("a call that was lost without a sign of failure does not take an earlier answer for its own", async () => {
  const turns = [
    script.turns[0],
    { user: "yes", steps: [{ fails: true }] },
    { user: "Hello?", steps: [{ text: "Sorry." }] },
  ];
  const { cases } = await readAll({ file: jsonl([cloudTracePage(play({ id: "s", turns }, PRODUCERS.genAiSpans))]) });
  expect(outline(cases[0])).toEqual(expectedOutline({ id: "s", turns }));
  expect(gapsOf(cases[0])).toEqual(["1 missing_content"]);
});

test("a malformed span is refused by its field, and the others are read", async () => {
  const records = play(script, PRODUCERS.genAiSpans);
  const { cases, problems } = await readAll({ file: otlpFile([...records, { ...records[0], traceId: "" }]) });
  expect(cases).toHaveLength(1);
  expect(problems).toMatchObject([{ line: 1, reason: expect.stringContaining('"traceId"') }]);
});

test.each([
  ["only its text", { content: { role: "model", parts: [{ text: "Looking." }] } }],
  ["a fragment", { content: { role: "model", parts: [{ text: "ing." }] }, partial: true }],
  ["an empty last chunk", { finishReason: "STOP" }],
])("a streamed answer of which ADK kept %s is completed from the next input", async (_, response) => {
  const steps = [{ ...script.turns[0].steps[0], text: "Looking." }, { text: "In." }];
  const streamed = { id: "s", turns: [{ user: "Emma?", steps }] };
  const records = play(streamed, PRODUCERS.adkJs);
  records[1].attributes["gcp.vertex.agent.llm_response"] = JSON.stringify(response);
  expect((await readAll({ file: otlpFile(records) })).cases.map(outline)).toEqual([expectedOutline(streamed)]);
});

test("log records with no trace id each count as unread", async () => {
  const logRecords = [1, 2, 3].map(() => ({ eventName: "gen_ai.choice" }));
  const { problems } = await readAll({ file: JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }) });
  expect(problems).toMatchObject([{ reason: expect.stringContaining("trace id is missing"), unread: 3 }]);
});
