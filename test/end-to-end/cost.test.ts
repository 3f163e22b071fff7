import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { afterEach, expect, test } from "@jest/globals";
import { confirmCost } from "../../clients/cli/preview-cost.js";
import { lendingChats, system } from "../support/chats.js";
import { startJudgeServer } from "../support/judge-server.js";
import { answerTo } from "../support/scripted-judge.js";
import { jsonl } from "../support/telemetry/read-all.js";
import { workspace } from "../support/workspace.js";

const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** At this price an answer costs $1, and a call could cost $8.192. */
const PRICE = ["--judge-price", "0,1000"];

async function judged(onCall = (_count: number): unknown => undefined) {
  const server = await startJudgeServer((request) => {
    onCall(server.requests.length);
    return { answer: answerTo(request, {}), outputTokens: 1000 };
  });
  servers.push(server);
  const space = workspace();
  const judge = ["--judge", "openai:some-model", "--judge-url", server.openaiUrl, "--concurrency", "4"];
  const args = ["run", space.write("desk.jsonl", lendingChats(12)), "--name", "desk", "--out", "out", ...judge];
  return { ...space, requests: server.requests, args };
}

test("a dry run counts the calls that an eval set brings", async () => {
  const { lossmap, args, write, results } = await judged();
  const set = write(
    "set.jsonl",
    lendingChats(12).map(({ id }) => ({ id, prompt: "Renew it.", reference: "Renewed." })),
  );
  const withSet = [...args, "--references", set, "--metrics", "final_response_match"];
  const { calls } = JSON.parse((await lossmap(...withSet, "--dry-run", "--json")).stdout);
  await lossmap(...withSet);
  expect(results().summary.judge.calls).toBe(12);
  // The rest are for the mistakes of a usual run, and this one has none.
  expect([calls >= 12, calls < 20]).toEqual([true, true]);
});

test("a dry run sends and stores nothing, and comes close to what the run then takes", async () => {
  const { lossmap, args, requests, folder, results } = await judged();
  expect((await lossmap(...args, "--dry-run")).stdout).toMatch(/about 12 cases[\s\S]*cost unknown.*--judge-price/);
  const estimate = JSON.parse((await lossmap(...args, "--dry-run", "--json", "--judge-price", "2,10")).stdout);
  expect(estimate.costUsd).toBeCloseTo((estimate.inputTokens * 2 + estimate.outputTokens * 10) / 1e6);
  expect([requests.length, existsSync(join(folder, ".lossmap")), existsSync(join(folder, "out"))]).toEqual([
    0,
    false,
    false,
  ]);

  await lossmap(...args);
  const { judge } = results().summary;
  expect(Math.abs(estimate.calls / judge.calls - 1)).toBeLessThan(0.25);
  // This server counts no schema, which is a fifth of such short prompts.
  expect(estimate.inputTokens / judge.inputTokens).toBeGreaterThan(1);
  expect(estimate.inputTokens / judge.inputTokens).toBeLessThan(1.7);
});

test("an estimate counts rules by the instructions' length, one rulebook for a template, and the cache", async () => {
  const { lossmap, write } = workspace();
  const estimateFor = async (instructionsOf: (index: number) => string) => {
    const chats = lendingChats(30).map((chat, index) => ({
      ...chat,
      messages: chat.messages.with(0, system(instructionsOf(index))),
    }));
    const judge = ["--judge", "anthropic:claude-sonnet-4-5"];
    return JSON.parse((await lossmap("run", write("desk.jsonl", chats), ...judge, "--dry-run", "--json")).stdout);
  };
  const policy = Array.from({ length: 150 }, (_, index) => `Keep to clause ${index} of the house rules.`).join("\n");
  const [short, long] = [await estimateFor(() => "Be kind."), await estimateFor(() => policy)];
  expect(long.outputTokens - short.outputTokens).toBeGreaterThan(30 * 20 * 22);
  expect(long.costUsd).toBeLessThan(0.75 * long.uncachedCostUsd);
  expect((await estimateFor((index) => `You serve desk ${index}. ${policy}`)).calls).toBe(long.calls);
});

test("a dry run needs no key, reads standard input, and halves the list price for the flex tier [long]", async () => {
  const { start } = workspace();
  const costOf = async (...more) => {
    const args = ["run", "-", "--judge", "gemini:gemini-2.5-flash", "--dry-run", "--json", ...more];
    return JSON.parse((await start(args, { input: jsonl(lendingChats(3)) }).ended).stdout).costUsd;
  };
  const standard = await costOf();
  expect(standard).toBeGreaterThan(0);
  expect((await costOf("--judge-tier", "flex")) / standard).toBeCloseTo(0.5);
});

test("a dry run writes standard input nowhere, and counts what it does not read of it [long]", async () => {
  const { start, folder, write } = workspace();
  const input = jsonl(lendingChats(900).map((chat) => ({ ...chat, padding: "x".repeat(100_000) })));
  const env = { TMPDIR: join(folder, write("no-folder", "")) };
  const { stdout, code } = await start(["run", "-", "--mask", "--dry-run", "--json"], { input, env }).ended;
  expect([code, readdirSync(folder)]).toEqual([0, ["no-folder"]]);
  expect(JSON.parse(stdout).cases / 900).toBeCloseTo(1, 1);
});

test("a budget pauses the run with what it has, and a higher one finishes it without paying twice [long]", async () => {
  const { lossmap, args, requests, results } = await judged();
  const { code, stdout } = await lossmap(...args, ...PRICE, "--budget", "40");
  const { summary } = results();
  expect([code, requests.length, summary.state, summary.judge.costUsd]).toEqual([3, 32, "paused", 32]);
  expect(stdout).toMatch(/higher budget[\s\S]*To continue: lossmap resume \w+ --out out --budget USD/);
  expect(Object.values(summary.metrics).map(({ errors }) => errors)).toEqual([0, 0, 0, 0]);
  expect(Object.values(summary.metrics).some(({ scored }) => scored > 0)).toBe(true);

  expect([(await lossmap("resume", "desk")).code, requests.length]).toEqual([3, 32]);
  expect([(await lossmap("resume", "desk", "--budget", "50")).code, requests.length]).toEqual([3, 42]);
  expect((await lossmap("resume", "desk", "--budget", "100", "--out", "out")).code).toBe(0);
  expect(results().summary.judge).toMatchObject({ calls: requests.length, costUsd: requests.length });
  expect(requests.filter(({ attempt }) => attempt > 1)).toEqual([]);
});

test("the calls that a killed process had in flight count against the budget [long]", async () => {
  const { start, lossmap, args, requests } = await judged((count) => count === 10 && running.child.kill("SIGKILL"));
  const running = start([...args, ...PRICE, "--budget", "60"]);
  await running.ended;
  const { code, stdout } = await lossmap("resume", "desk");
  expect([code, stdout]).toEqual([3, expect.stringContaining("The budget of $60.00")]);
  // Without the kill it would allow 52.
  expect(requests.length).toBeLessThan(50);
});

test.each([
  [["--budget", "5"], /price of openai:some-model is unknown.*--judge-price/],
  [["--budget", "0"], /above 0/],
  [["--budget", "1,000"], /above 0/],
  [["--judge-price", "2"], /in and out/],
  [["--judge-price", "2,"], /in and out/],
])("%j is refused before any call", async (flags, message) => {
  const { lossmap, args, requests } = await judged();
  const { code, stderr } = await lossmap(...args, ...flags);
  expect([code, stderr, requests.length]).toEqual([2, expect.stringMatching(message), 0]);
});

test.each([
  ["a cheap run starts unasked", 1, "", false, true],
  ["an expensive one starts on a yes", 1000, "Y\n", true, true],
  ["Enter declines", 1000, "\ny\n", true, false],
  ["so does the end of the input", 1000, "", true, false],
])("at a terminal, %s", async (_, output, typed, isAsked, starts) => {
  const { folder, write } = workspace();
  const flags = {
    home: folder,
    scope: "session",
    language: "English",
    judge: "openai:some-model",
    judgeUrl: "http://127.0.0.1:9/v1",
    judgePrice: { input: 0, output },
  };
  const terminal = { input: Readable.from([typed]), output: new PassThrough() };
  const outcome = await confirmCost([join(folder, write("desk.jsonl", lendingChats(12)))], flags, terminal).catch(
    String,
  );
  expect(outcome).toEqual(starts ? undefined : expect.stringContaining("No run was started"));
  expect(/cost \$[\s\S]*Start the run\?/.test(terminal.output.read())).toBe(isAsked);
});
