import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { findRun } from "../../../shared/engine/runs/find-run.js";
import { resumeRun } from "../../../shared/engine/runs/resume-run.js";
import { chatFile } from "./inputs.js";
import { openTrigger } from "./setup.js";

const FILE = "gs://traces/chats.jsonl";
const source = { files: [FILE] };

function withChats(env?) {
  const trigger = openTrigger(env);
  trigger.put(FILE, chatFile(6));
  return trigger;
}

describe("a valid request", () => {
  test("runs with its own choices and the deployment's judge", async () => {
    const { send, runs } = withChats({ LOSSMAP_JUDGE: "gemini:some-model" });
    const filters = { agents: ["librarian"], since: "36h", until: "2026/05/05 02:00+02:00" };
    await send({ id: "weekly-1", name: "Weekly", source, scope: "trace", metrics: ["SAFETY_v1"], filters, sample: 3 });
    expect(await runs()).toMatchObject([
      {
        id: "weekly-1",
        name: "Weekly",
        state: "running",
        options: {
          scope: "trace",
          metrics: ["safety"],
          filters: { agents: ["librarian"], since: "2026-05-03T16:00:00.123Z", until: "2026-05-05T00:00:00.000Z" },
          sample: 3,
          judge: { provider: "gemini", model: "some-model" },
        },
      },
    ]);
  });

  test("needs only a source, and may have a byte order mark and nulls", async () => {
    const { send, finish } = withChats();
    await send(`\ufeff${JSON.stringify({ source: { ...source, cloudTrace: null }, name: null, filters: null })}\r\n`);
    const { run, cases } = await finish("message.1");
    expect([run.state, cases.length]).toEqual(["succeeded", 6]);
  });

  test("may read the Cloud Trace of an allowed project", async () => {
    const { send, runs } = openTrigger({ LOSSMAP_TRACE_PROJECTS: "agents" });
    await send({ source: { cloudTrace: { project: "agents" } }, filters: { since: "1d" } });
    expect(await runs()).toMatchObject([
      { state: "running", name: expect.stringMatching(/^agents-/), options: { cloudTrace: { project: "agents" } } },
    ]);
  });
});

describe("a repeated request", () => {
  test("makes one run for a message id, and one for an id of its own, even side by side", async () => {
    const { send, runs } = withChats();
    await Promise.all([1, 2].flatMap(() => [send({ source }, { messageId: "77" }), send({ id: "own", source })]));
    expect((await runs()).map(({ id }) => id).sort()).toEqual(["message.77", "own"]);
  });

  test("leaves a finished run as it is", async () => {
    const { send, finish, runs, announced } = withChats();
    await send({ id: "own", source });
    const { run } = await finish("own");
    await send({ id: "own", source: { files: ["gs://traces/gone.jsonl"] } });
    expect([await runs(), announced.length]).toEqual([[run], 1]);
  });

  test("publishes the first task if the first delivery could not", async () => {
    const { send, platform } = withChats();
    const { queue } = platform;
    platform.queue = { publish: () => Promise.reject(new Error("UNAVAILABLE")) };
    await expect(send({ id: "own", source })).rejects.toThrow("UNAVAILABLE");
    platform.queue = queue;
    await send({ id: "own", source });
    expect(queue.isEmpty("own")).toBe(false);
  });
});

describe("an invalid request", () => {
  test.each([
    ["is not JSON", "{source: secret-text"],
    ["is not JSON", ""],
    ["is over 256 KiB", { source, filters: { ids: ["x".repeat(300_000)] } }],
    ["The message: ", [source]],
    ["The message: ", `${"[".repeat(500)}${"]".repeat(500)}`],
    ["source: ", {}],
    ["source: Give files, cloudTrace, langfuse or phoenix", { source: {} }],
    ["source.files[1]: Give an address", { source: { files: [FILE, "/home/me/secret-text"] } }],
    ["source.files: There is no file", { source: { files: ["gs://traces/none.jsonl"] } }],
    ["source.cloudTrace.project: ", { source: { cloudTrace: { project: "other" } }, filters: { since: "1d" } }],
    ["filters.since or filters.ids", { source: { cloudTrace: { project: "agents" } } }],
    ["judgeUrl: There is no such field", { source, judgeUrl: "http://127.0.0.1/secret-text" }],
    ["filters.agent: There is no such field", { source, filters: { agent: "librarian" } }],
    ["filters.agents: ", { source, filters: { agents: [] } }],
    ["filters.since cannot read", { source, filters: { since: "05/04/2026" } }],
    ["is not before filters.until", { source, filters: { since: "1d", until: "2d" } }],
    ['metrics: There is no metric "speed"', { source, metrics: ["speed"] }],
    ["scope: ", { source, scope: "turn" }],
    ["sample: ", { source, sample: 0 }],
    ["id: ", { source, id: "a/b" }],
    ["output: This deployment writes only to", { source, output: "gs://elsewhere/results" }],
    ["output: Results cannot go to the drop bucket", { source, output: "gs://demo-lossmap-drop" }],
    ["output: The path is over", { source, output: `gs://demo-lossmap-results/${"é".repeat(500)}` }],
  ])("is an announced, failed run that says: %s", async (words, body) => {
    const { send, runs, announced } = withChats({ LOSSMAP_TRACE_PROJECTS: "agents" });
    await send(body);
    const [run, ...others] = await runs();
    expect(run).toMatchObject({ name: "message.1", state: "failed", settled: true });
    expect(run.halt.reason).toContain(words);
    expect(run.halt.reason).not.toContain("secret-text");
    expect([others.length, announced.length]).toEqual([0, 1]);
  });

  test("is recorded once, is found by its id, cannot be resumed, and leaves the id to a corrected one", async () => {
    const { send, runs, platform } = withChats();
    await send({ id: "own", source, sample: "ten" });
    await send({ id: "own", source, sample: "ten" });
    expect(await runs()).toHaveLength(1);
    await expect(resumeRun(platform, await findRun(platform.state, "own"))).rejects.toThrow(/corrected.*sample/);
    await send({ id: "own", source, sample: 10 });
    expect(await findRun(platform.state, "own")).toMatchObject({ id: "own", state: "running" });
  });

  test("is acknowledged and recorded, whatever it holds", async () => {
    const { send, platform } = withChats();
    const keys = fc.constantFrom("source", "schedule", "filters", "name", "metrics", "output", "__proto__");
    const bodies = fc.oneof(fc.string({ unit: "binary" }), fc.json(), fc.dictionary(keys, fc.jsonValue()));
    await fc.assert(
      fc.asyncProperty(bodies, fc.uuid(), async (body, messageId) => {
        await send(body, { messageId });
        expect(await findRun(platform.state, `message.${messageId}`)).toMatchObject({ state: "failed", refused: true });
      }),
    );
  });
});

test.each([
  ["source", "list"],
  ["blobs", "create"],
  ["state", "getRun"],
  ["state", "getSetting"],
  ["state", "createRun"],
])("a passing fault of %s.%s records nothing, and the next delivery starts the run", async (port, method) => {
  const { send, runs, platform } = withChats();
  platform[port][method] = () => Promise.reject(new Error("503 Service Unavailable"));
  await expect(send({ id: "own", source })).rejects.toThrow("503");
  delete platform[port][method];
  expect(await runs()).toEqual([]);
  await send({ id: "own", source });
  expect(await runs()).toMatchObject([{ id: "own", state: "running" }]);
});
