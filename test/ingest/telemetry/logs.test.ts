import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { sessionOf } from "../../../shared/ingest/telemetry/sessions/session.js";
import { toCases } from "../../../shared/ingest/telemetry/to-cases.js";
import { partLines, readJoined } from "../../support/telemetry/part-lines.js";
import { jsonl } from "../../support/telemetry/read-all.js";

async function read(records) {
  const { cases, problems } = await readJoined(jsonl(records));
  expect([cases.length, problems]).toEqual([1, []]);
  return { ...cases[0], outline: partLines(cases[0]), gaps: cases[0].gaps.map(({ turn, kind }) => `${turn} ${kind}`) };
}

async function expectAnyOrder(records) {
  const { messages } = await read(records);
  const shuffled = fc.shuffledSubarray([...records, ...records], { minLength: 2 * records.length });
  await fc.assert(
    fc.asyncProperty(shuffled, async (lines) => expect((await read(lines)).messages).toEqual(messages)),
    { seed: 1, numRuns: 10 },
  );
}

test("ShareGPT, with calls as turns and in tags", async () => {
  const turns = [
    ["human", "Is Emma in?"],
    ["function_call", '[{"name": "find", "arguments": {"title": "Emma"}}]'],
    ["observation", "Shelf 4"],
    ["gpt", '<think>Hold it.</think>Yes.\n<tool_call>\n{"name": "hold", "arguments": {}}\n</tool_call>'],
    ["tool", '<tool_response>\n{"name": "hold", "content": "Held"}\n</tool_response>'],
    ["gpt", "It is held."],
  ];
  const made = await read([{ conversations: turns.map(([from, value]) => ({ from, value })), system: "Lend." }]);
  expect(made).toMatchObject({ gaps: [], agents: { agent: { instructions: "Lend." } } });
  expect(made.outline).toEqual([
    "user: Is Emma in?",
    'call find {"title":"Emma"}',
    "result Shelf 4",
    "(reasoning)",
    "assistant: Yes.",
    "call hold {}",
    "result Held",
    "assistant: It is held.",
  ]);
});

test("an ADK session, with a stream, an approval and a crash", async () => {
  const event = (author, part, more = {}) => ({ author, timestamp: 1790000000.5, content: { parts: [part] }, ...more });
  const events = [
    event("user", { text: "Renew Emma." }),
    event("desk", { functionCall: { id: "a", name: "renew", args: {} } }),
    event("desk", { functionCall: { id: "b", name: "adk_request_confirmation", args: {} } }),
    event("desk", { functionResponse: { id: "a", name: "renew", response: { error: "Waiting" } } }),
    event("user", { functionResponse: { id: "b", name: "adk_request_confirmation", response: { confirmed: true } } }),
    event("desk", { functionResponse: { id: "a", name: "renew", response: { days: 7 } } }),
    { author: "desk", actions: { stateDelta: { n: 1 } } },
    event("desk", { text: "Do" }, { partial: true }),
    event("desk", { text: "Done." }),
    event("user", { text: "Again." }),
    { author: "desk", errorCode: "RESOURCE_EXHAUSTED" },
  ];
  expect(await read([{ id: "s", appName: "library", userId: "u", events }])).toMatchObject({
    id: "s",
    agent: "desk",
    attributes: { "user.id": "u" },
    outline: ["user: Renew Emma.", "call renew {}", 'result {"days":7}', "assistant: Done.", "user: Again."],
    gaps: ["1 model_error"],
  });
});

describe("a Claude Code log", () => {
  const side = { isSidechain: true, agentId: "a1" };
  const use = (id, name) => [{ type: "tool_use", id, name, input: {} }];
  const answer = (id, content) => [{ type: "tool_result", tool_use_id: id, content }];
  const lines = [
    ["user", "Caveat: these are local commands.", { isMeta: true }],
    ["user", "<command-name>/clear</command-name>"],
    ["user", "<system-reminder>Be brief.</system-reminder>Fix the test."],
    ["assistant", "Looking.", {}, "m1"],
    ["assistant", use("t1", "Task"), {}, "m1"],
    ["user", "Find the test.", side],
    ["assistant", use("t2", "Grep"), side],
    ["user", answer("t2", "a.ts"), side],
    ["assistant", "In a.ts.", side],
    ["user", answer("t1", "In a.ts.")],
    ["assistant", "Fixed."],
    ["user", "The story so far.", { isCompactSummary: true }],
    ["user", "<command-message>review</command-message><command-name>/review</command-name>"],
    ["assistant", "API Error: 529", { isApiErrorMessage: true }],
    ["user", "Again."],
    ["user", "[Request interrupted by user]"],
  ].map(([type, content, more, id], at) => ({
    type,
    uuid: `u${at}`,
    sessionId: "s",
    timestamp: new Date(1_790_000_000_001 + at * 1000).toISOString(),
    message: { id, role: type, content },
    ...more,
  }));
  const books = [
    { type: "summary", summary: "A fix", leafUuid: "u1" },
    { type: "file-history-snapshot", messageId: "u1", snapshot: {} },
    { type: "system", subtype: "turn_duration", sessionId: "s", parentUuid: "u9" },
  ];

  test("holds what the person and the agents said, and no more", async () => {
    const made = await read([...books, ...lines]);
    expect(made.outline).toEqual([
      "user: Fix the test.",
      "assistant: Looking.",
      "call Task {}",
      "> call Grep {}",
      "> result a.ts",
      "> assistant: In a.ts.",
      "result In a.ts.",
      "assistant: Fixed.",
      "user: /review",
      "user: Again.",
    ]);
    expect(made.messages[1].parts).toHaveLength(2);
    expect([...new Set(made.gaps)]).toEqual(["1 model_error", "2 missing_content"]);
  });

  test("may be in any order, and repeat", () => expectAnyOrder(lines));
});

describe("rows of BigQuery Agent Analytics", () => {
  const inner = { session_id: "inner", agent: "expert", attributes: '{"adk": {"parent_session_id": "s"}}' };
  const rows = [
    ["USER_MESSAGE_RECEIVED", "1", { text_summary: "Is Emma in?" }],
    ["LLM_REQUEST", "2", { system_prompt: "Lend." }, { attributes: { tools: ["expert", "hold"] } }],
    ["LLM_RESPONSE", "2", { response: "text: 'One moment.' | call: expert" }],
    ["TOOL_STARTING", "3", { tool: "expert", args: { request: "Emma?" } }],
    ["USER_MESSAGE_RECEIVED", "4", { text_summary: "Emma?" }, inner],
    ["LLM_RESPONSE", "5", { response: "text: 'Shelf 4'" }, inner],
    ["TOOL_COMPLETED", "3", { tool: "expert", result: "Shelf 4" }],
    ["TOOL_STARTING", "6", { tool: "hold", args: {} }],
    ["TOOL_ERROR", "6", { tool: "hold", args: {} }, { error_message: "Closed" }],
    ["LLM_RESPONSE", "7", { response: "text: 'It'" }],
    ["LLM_RESPONSE", "7", { response: "text: 'Hm.' | text: 'It's in | shelf 4.'" }],
    ["AGENT_RESPONSE", "1", { response: "text: 'It's in | shelf 4.'" }],
    ["INVOCATION_COMPLETED", "1", null],
  ].map(([event_type, span_id, content, more], at) => ({
    timestamp: `2026-05-04 09:00:00.0000${10 + at} UTC`,
    event_type,
    span_id,
    agent: "desk",
    session_id: "s",
    invocation_id: "e",
    content: content && JSON.stringify(content),
    ...more,
  }));

  test("make one conversation", async () => {
    expect(await read(rows)).toMatchObject({
      agent: "desk",
      agents: { desk: { instructions: "Lend.", tools: [{ name: "expert" }, { name: "hold" }] } },
      gaps: [],
      outline: [
        "user: Is Emma in?",
        "assistant: One moment.",
        'call expert {"request":"Emma?"}',
        "> assistant: Shelf 4",
        "result Shelf 4",
        "call hold {}",
        'error {"error":"Closed"}',
        "assistant: It's in | shelf 4.",
      ],
    });
  });

  test("may be in any order, and repeat", () => expectAnyOrder(rows));

  test("have a gap if the tools' rows were left out", async () => {
    expect((await read(rows.filter((row) => !row.event_type.startsWith("TOOL")))).gaps).toEqual(["0 missing_content"]);
  });

  test("are in doubt if whole seconds cannot order them", async () => {
    const coarse = rows.map((row, at) => ({ ...row, timestamp: `2026-05-04 09:00:0${at >> 2}` }));
    expect((await read(coarse)).gaps).toEqual([]);
    expect((await read(coarse.toReversed())).gaps).toContain("0 not_understood");
  });

  describe("of several turns, at trace scope", () => {
    const asks = (text) => ["USER_MESSAGE_RECEIVED", { text_summary: text }];
    const says = (response) => ["LLM_RESPONSE", { response }];
    const rowsOf = (steps, timeOf) =>
      steps.map(([event_type, content], at) => {
        return { ...rows[0], event_type, content, span_id: `${at}`, timestamp: `2026-05-04 09:00:0${timeOf(at)}` };
      });
    async function gapsOf(records) {
      const [whole] = (await readJoined(jsonl(records))).cases;
      return [...toCases(sessionOf(whole), "trace")].map((made) =>
        made.case.gaps.map(({ turn, kind }) => `${turn} ${kind}`),
      );
    }

    test("are all in doubt if they cannot be ordered", async () => {
      const steps = [asks("A?"), says("text: 'a'"), asks("B?"), says("text: 'b'")];
      const gaps = await gapsOf(rowsOf(steps, (at) => 1 - (at >> 1)));
      expect(gaps).toEqual([["0 not_understood"], ["0 not_understood", "1 not_understood"]]);
    });

    test("lack a call in the turn that made it, and every later case knows", async () => {
      const steps = [
        ...[asks("A?"), says("text: 'a'"), asks("B?"), says("text: 'b' | call: find")],
        ...[asks("C?"), says("text: 'c'"), asks("D?")],
      ];
      expect(await gapsOf(rowsOf(steps, String))).toEqual([[], ["1 missing_content"], ["1 missing_content"]]);
    });
  });
});
