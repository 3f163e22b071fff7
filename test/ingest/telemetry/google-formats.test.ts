import { describe, expect, test } from "@jest/globals";
import { caseSchema } from "../../../shared/core/model/case.js";
import { outline } from "../../support/telemetry/outline.js";
import { readAll } from "../../support/telemetry/read-all.js";

const said = (role, text) => ({ role, parts: [{ text }] });
const call = { name: "find", args: { title: "Emma" } };
const result = { name: "find", response: { shelf: 4 } };
const steps = [
  { author: "librarian", content: { role: "model", parts: [{ function_call: call }] } },
  { author: "tool", content: { role: "user", parts: [{ function_response: result }] } },
];
const declared = (...names) => [
  { function_declarations: names.map((name) => ({ name, parameters: { type: "OBJECT" } })) },
];
const TURN = ["0 user: Emma?", '0 assistant: find({"title":"Emma"})', '0 tool: {"shelf":4}', "0 assistant: Shelf 4."];

async function read(record) {
  const { cases, problems } = await readAll({ file: JSON.stringify(record, null, 2) });
  return { cases: cases.map((made) => caseSchema.parse(made)), problems };
}

test("a case that is read without its time does not count as unread", async () => {
  const { cases, problems } = await read({ eval_cases: [{ prompt: "Emma?", response: "Yes.", date: "04/05/2026" }] });
  expect(cases).toHaveLength(1);
  expect(problems).toMatchObject([{ reason: expect.stringMatching(/^Case 1: .*either way round/), unread: 0 }]);
});

describe("Google's evaluation datasets", () => {
  const events = [
    { author: "user", event_time: "2026-05-24T13:30:00Z", content: said("user", "Emma?") },
    ...steps,
    { author: "librarian", state_delta: { a: 1 } },
    { author: "cashier", content: said("model", "Shelf 4."), active_tools: declared("waive") },
  ];
  const agents = {
    librarian: { instruction: "Find.", tools: declared("find"), sub_agents: ["cashier"] },
    cashier: { instruction: "Charge.", tools: declared("fine") },
  };
  const data = { agents, turns: [{ events }] };

  test.each([data, JSON.stringify(data)])(
    "agent_data gives each agent its own instructions and tools (%#)",
    async (given) => {
      const { cases } = await read({ eval_cases: [{ eval_case_id: "e1", agent_data: given }] });
      expect(cases.map(outline)).toEqual([TURN]);
      expect(cases[0]).toMatchObject({
        id: "e1",
        agent: "librarian",
        startTime: "2026-05-24T13:30:00.000Z",
        agents: { cashier: { instructions: "Charge." } },
      });
      expect(cases[0].agents.librarian.tools.map((tool) => tool.name)).toEqual(["find", "transfer_to_agent"]);
      expect(cases[0].messages.slice(2)).toMatchObject([
        { author: "librarian" },
        { author: "cashier", offeredTools: ["waive"] },
      ]);
    },
  );

  test("a prompt gives a case for each response, with its history as context", async () => {
    const history = [{ author: "user", content: said("user", "Hi") }, { content: said("model", "Hello") }];
    const responses = ["Shelf 4.", "No."].map((text) => ({ response: said("model", text) }));
    const { cases } = await read({
      eval_cases: [
        { conversation_history: history, prompt: said("user", "Emma?"), intermediate_events: steps, responses },
      ],
    });
    expect(outline(cases[0])).toEqual([
      "0 user context: Hi",
      "0 assistant context: Hello",
      ...TURN.map((line) => line.replace("0", "1")),
    ]);
    expect(outline(cases[1]).at(-1)).toBe("1 assistant: No.");
    expect(cases[1].id).not.toBe(cases[0].id);
  });

  test("a flat row is read, and its reference is not taken for an attribute", async () => {
    const { cases } = await read({
      prompt: "Emma?",
      response: "Shelf 4.",
      reference: "Shelf 5.",
      instruction: "Find.",
    });
    expect(cases.map(outline)).toEqual([[TURN[0], TURN[3]]]);
    expect([cases[0].attributes, cases[0].agents.agent.instructions]).toEqual([{}, "Find."]);
  });

  test("a failed run and a prompt with no response are refused by their place", async () => {
    const { cases, problems } = await read({
      eval_cases: [{ agent_data: { error: "boom" } }, { agent_data: data }, { prompt: "Emma?" }],
    });
    expect(cases).toHaveLength(1);
    expect(problems.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/^Case 1: .*run failed/),
      expect.stringMatching(/^Case 3: .*no assistant message/),
    ]);
  });
});

describe("ADK's eval results", () => {
  const resultFile = (data, more = {}) => ({
    eval_set_id: "set",
    eval_case_results: [
      {
        eval_id: "e1",
        final_eval_status: 2,
        eval_metric_result_per_invocation: [
          {
            actual_invocation: {
              user_content: said("user", "Emma?"),
              final_response: said("model", "Shelf 4."),
              intermediate_data: data,
              app_details: {
                agent_details: { librarian: { instructions: "Find.", tool_declarations: declared("find") } },
              },
            },
            expected_invocation: { final_response: said("model", "Expected.") },
          },
        ],
        ...more,
      },
    ],
  });
  const withEvents = resultFile({ invocation_events: steps });
  const reply = { author: "librarian", content: said("model", "Shelf 4.") };

  test.each(
    Object.entries({
      events: withEvents,
      "events that include the reply": resultFile({ invocation_events: [...steps, reply] }),
      "lists of calls and results": resultFile({ tool_uses: [call], tool_responses: [result] }),
      "a saved session": resultFile(
        {},
        { session_details: { events: [{ author: "user", content: said("user", "Emma?") }, ...steps, reply] } },
      ),
      camelCase: JSON.parse(JSON.stringify(withEvents).replace(/_(\w)/g, (_, letter) => letter.toUpperCase())),
      "JSON encoded twice": JSON.stringify(withEvents),
    }),
  )("give what the agent really did: %s", async (_, record) => {
    const { cases } = await read(record);
    expect(cases.map(outline)).toEqual([TURN]);
    expect(cases[0]).toMatchObject({
      id: "e1",
      agent: "librarian",
      attributes: { final_eval_status: 2 },
      agents: { librarian: { instructions: "Find.", tools: [{ name: "find" }] } },
    });
  });

  test("an eval set is refused, as it holds only what is expected", async () => {
    const { cases, problems } = await read({ eval_set_id: "set", eval_cases: [{ eval_id: "e1", conversation: [] }] });
    expect([cases, problems]).toMatchObject([[], [{ remedy: expect.stringContaining("evalset_result.json") }]]);
  });
});
