import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { PRODUCERS } from "../../../shared/ingest/telemetry/producers/index.js";
import { DAY, HOUR, iso, MIDNIGHT, MINUTE, traffic, windowOf } from "../../support/cloud-trace/project.js";
import { openService, SERVICES, spansOf } from "../../support/span-apis/open.js";
import { partLines } from "../../support/telemetry/part-lines.js";

const filters = windowOf();
const steps = [{ calls: [{ name: "find", args: { title: "Emma" } }] }, { text: "It is in." }];
const gist = ({ cases }) =>
  cases.map((each) => [each.id, each.traceIds, each.agent, each.agentVersion, each.gaps, each.agents, partLines(each)]);

describe.each(SERVICES)("%s", (service) => {
  test("sessions and traces come whole across the window's edges and those of pages", async () => {
    const sessions = [
      { id: "began-before", at: [-3 * HOUR, HOUR], steps },
      { id: "trace-across-the-end", at: [DAY - 1500], steps, producer: "adkPython" },
      { id: "trace-across-the-look-back", at: [-DAY - 1500, 2 * HOUR], steps },
      { id: "goes-on-after", at: [23 * HOUR, DAY + HOUR] },
      { id: "only-before", at: [-HOUR] },
      { id: null, at: [5 * HOUR, 5 * HOUR + MINUTE] },
      { id: "007", at: [6 * HOUR], root: "missing" },
    ];
    const project = await openService(service, spansOf(sessions), { pageSize: 3 });
    const read = await project.fetch({ filters });
    expect(read.rejected).toEqual([]);
    expect(read.cases.map(({ traceIds }) => traceIds.length).sort()).toEqual([1, 1, 2, 2, 2]);
    expect(gist(read)).toEqual(gist(await project.readExport({ filters })));
    expect(project.server.served.filter(({ status }) => status !== 200)).toEqual([]);
  });

  test("any window, scope, filter and sample gives what a file of the same spans gives [long]", async () => {
    const sessions = traffic(40, { days: [-1, 0], turns: 3 }).map((session, at) => ({
      ...session,
      agents: [at % 3 ? "librarian" : "porter"],
    }));
    const project = await openService(service, spansOf(sessions), { pageSize: 400 });
    const options = fc.record({
      scope: fc.constantFrom("session", "trace"),
      sample: fc.constantFrom(undefined, 1, 7),
      filters: fc.record({
        since: fc.integer({ min: 0, max: 600 }).map((minutes) => iso(MIDNIGHT + minutes * MINUTE)),
        until: fc.constantFrom(undefined, iso(MIDNIGHT + 15 * HOUR)),
        agents: fc.constantFrom(undefined, ["porter"]),
      }),
    });
    const holds = fc.asyncProperty(options, async (chosen) => {
      expect(gist(await project.fetch(chosen))).toEqual(gist(await project.readExport(chosen)));
    });
    await fc.assert(holds, { numRuns: 5 });
  });

  test("a sample reads only the sessions that it needs", async () => {
    const project = await openService(service, spansOf(traffic(210, { turns: 1 })));
    const read = await project.fetch({ filters, sample: 3 });
    expect(read.ids).toEqual((await project.readExport({ filters, sample: 3 })).ids);
    expect(read.summary).toMatchObject({ cases: 3, excluded: 207 });
    expect(project.server.served.at(-1).reply.data).toHaveLength(200);
    const byTrace = project.server.served.filter(({ query }) => query.has("trace_id") || query.has("filter"));
    expect(new Set(byTrace.map(({ query }) => query.get("trace_id") ?? query.get("filter"))).size).toBe(1);
  });

  test("an id of a trace or a session leads to the whole session, and an unknown one is rejected", async () => {
    const records = spansOf(["a", "12", "c"].map((id, at) => ({ id, at: [at * HOUR - 40 * DAY, at * HOUR] })));
    const project = await openService(service, records, { pageSize: 1 });
    const { cases, rejected } = await project.fetch({
      filters: { ids: [records[0].traceId.toUpperCase(), "12", "z"] },
    });
    expect(cases.map(({ id, traceIds }) => [id, traceIds.length]).sort()).toEqual([
      ["12", 2],
      ["a", 2],
    ]);
    expect(rejected).toMatchObject([{ reason: 'The project shop has no trace or session with the id "z".' }]);
    expect((await project.fetch({ filters: { ids: ["z"] } })).summary.reason).toMatch(
      /no trace or session with the id/,
    );
  });

  test("a trace that is under way is not taken for one with no reply", async () => {
    const records = spansOf([{ id: "live", at: [HOUR, 2 * HOUR], steps }]);
    const [root, , , reply] = records.slice(4);
    const sent = records.filter((record) => record !== root && record !== reply);
    const project = await openService(service, sent, { time: MIDNIGHT + 2 * HOUR + MINUTE });
    const { cases, rejected, summary } = await project.fetch({ filters: { since: filters.since } });
    expect(cases).toMatchObject([{ traceIds: [records[0].traceId] }]);
    expect(rejected).toMatchObject([{ traceId: root.traceId, reason: expect.stringContaining("still under way") }]);
    expect(summary.failedCases).toBe(0);
  });

  test("it waits as long as Retry-After says, over many tasks, and loses and repeats nothing", async () => {
    const project = await openService(service, spansOf(traffic(3)), { pageSize: 5 });
    let [free, early] = [0, 0];
    project.server.fault = () => {
      const now = project.clock.now();
      if (now < free) early++;
      if (project.server.served.length % 2 === 0) return false;
      free = now + 300_000;
      return [429, { message: "Slow down." }, { "retry-after": "300" }];
    };
    const read = await project.fetch({ filters });
    expect(early).toBe(0);
    expect(project.logs.filter(({ task }) => task?.taskId.startsWith("read-")).length).toBeGreaterThan(5);
    expect(gist(read)).toEqual(gist(await project.readExport({ filters })));
  });

  test("a server's passing fault is tried again, and a page that is too large is asked for in parts", async () => {
    const project = await openService(service, spansOf(traffic(2)));
    project.server.fault = ({ query }) =>
      project.server.served.length === 1 ? [503, "Busy"] : Number(query.get("limit")) > 4 && [413, "Too large"];
    expect((await project.fetch({ filters })).ids).toEqual(["s0-0", "s0-1"]);
  });
});

test("Langfuse's metadata is read whole, although it is cut at 200 characters", async () => {
  const note = "📚 A long note. ".repeat(20);
  const project = await openService("langfuse", spansOf([{ id: "s", at: [HOUR], steps, labels: { note } }]));
  const [subject] = (await project.fetch({ filters })).cases;
  expect(subject.attributes.note).toBe(note);
  expect(subject.agents.librarian.tools).toEqual(
    (await project.readExport({ filters })).cases[0].agents.librarian.tools,
  );
  expect(subject.agents.librarian.tools[0].parameters).toHaveProperty("properties");
});

test("Langfuse's sessions that only the metadata names are found by a trace's id", async () => {
  const records = spansOf([{ id: "s", at: [HOUR, 2 * HOUR] }]);
  const project = await openService("langfuse", records);
  for (const row of project.server.rows) {
    Object.assign(row, { sessionId: "", metadata: { thread_id: "t-1" } });
  }
  const { cases } = await project.fetch({ filters: { ids: [records[0].traceId] } });
  expect(cases.map(({ id, traceIds }) => [id, traceIds.length])).toEqual([["t-1", 2]]);
});

test("what Phoenix's API has flattened is an object again", async () => {
  const labels = { "metadata.tier": "gold", "metadata.cart.0.sku": "a" };
  const project = await openService("phoenix", spansOf([{ id: "s", at: [HOUR], producer: "openInference", labels }]));
  expect((await project.fetch({ filters })).cases[0].attributes).toEqual({ tier: "gold" });
});

test.each([
  [
    "openai-agents",
    "desk",
    [
      ["Agent workflow", {}],
      ["desk", { "graph.node.id": "desk", "agent.name": "desk" }],
    ],
  ],
  ["claude-agent-sdk", null, [["ClaudeAgentSDK.query", {}]]],
  [
    "openinference",
    "router",
    [
      ["router", {}],
      ["desk", { "graph.node.id": "desk" }],
    ],
  ],
])("Phoenix keeps no library's name, and %s is still known", async (producer, agent, above) => {
  const [root, call] = spansOf([{ id: "s", at: [HOUR], producer: "openInference" }]);
  const agents = above.map(([name, more], at) => ({
    ...{ ...root, name, attributes: { ...root.attributes, ...more } },
    ...{ spanId: `a${at}`, parentId: at > 0 ? `a${at - 1}` : undefined, time: root.time + BigInt(at) * 1_000_000n },
  }));
  const project = await openService("phoenix", [...agents, { ...call, parentId: agents.at(-1).spanId }]);
  const { cases, summary } = await project.fetch({ filters });
  expect(cases[0].agent).toBe(agent);
  expect(JSON.stringify(summary.coverage)).toContain(`"${PRODUCERS[producer].name}"`);
});
