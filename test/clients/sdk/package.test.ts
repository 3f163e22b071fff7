import { execFile } from "node:child_process";
import { cpSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "@jest/globals";
import { evaluateSchema } from "../../../clients/sdk/options.js";
import { lendingChats } from "../../support/chats.js";
import { DAY, MIDNIGHT, projectOf } from "../../support/cloud-trace/project.js";
import { PROJECT, startTraceServer } from "../../support/cloud-trace/server.js";
import { startJudgeServer } from "../../support/judge-server.js";
import { answerTo } from "../../support/scripted-judge.js";
import { workspace } from "../../support/workspace.js";

const JEST = resolve("node_modules/jest/bin/jest.js");
const TYPES = "clients/sdk/types";

/** A user's project with the built package in it. `npm run test:install` does the same with real installs. */
function project(source?: string) {
  const space = workspace();
  const installed = join(space.folder, "node_modules/lossmap");
  for (const path of ["package.json", "dist/sdk.cjs", TYPES]) cpSync(path, join(installed, path), { recursive: true });
  if (source) cpSync(source, space.folder, { recursive: true });
  return {
    ...space,
    addDependencies: () => symlinkSync(realpathSync("node_modules"), join(installed, "node_modules"), "junction"),
    node: (args: string[], env = {}) =>
      new Promise((done) => {
        const options = { cwd: space.folder, env: { ...process.env, ...env } };
        execFile(process.execPath, args, options, (error, stdout, stderr) =>
          done({ code: error?.code ?? 0, stdout, stderr }),
        );
      }),
  };
}

test("the types compile in a strict project that has no other package", async () => {
  const { node } = project("test/clients/sdk/user-project");
  expect(await node([resolve("node_modules/typescript/bin/tsc")])).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("the public types and options are these, and each option is documented", () => {
  const files = ["index", "options", "results", "comparison", "metrics", "conversations", "simulation"];
  const text = files.map((file) => readFileSync(`${TYPES}/${file}.d.cts`, "utf8")).join("");
  expect([...text.matchAll(/^export (?:interface|type) (\w+)/gm)].map(([, name]) => name).join(" ")).toBe(
    "ErrorCode PlaceOptions JudgeRequest JudgeFunction Progress FollowOptions Filters EvaluateOptions ResumeOptions " +
      "CompareOptions Evaluation Summary MetricSummary EvaluatedCase Blame Diagnosis " +
      "Score Step Verdict Loss LossCluster Rejection " +
      "Comparison MetricComparison ConductChange ClusterChange MetricInput MetricOutput Metric Conversation Part Message CaseInfo Case " +
      "Scenario AgentTurn AgentReply SimulateOptions",
  );
  const options = Object.keys(evaluateSchema.shape).sort();
  expect(options.join(" ")).toBe(
    "allowBuckets buckets budget by cloud cloudTrace concurrency config conversations embeddings embeddingsUrl " +
      "failedLabels failedWhen files filters " +
      "home judge judgeContext judgePrice judgeTier judgeUrl keepSecrets langfuse language mask maskFields metrics name onProgress out phoenix references rubricsFrom sample scope " +
      "signal tools votes writeBack",
  );
  const docs = readFileSync("docs/sdks.md", "utf8");
  expect(options.filter((name) => !docs.includes(`\`${name}\``) || !text.includes(`  ${name}?:`))).toEqual([]);
});

test("what the command, the SDK and the pages bundle has its licence in the package", () => {
  const notices = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");
  for (const name of ["eld", "@stdlib/stats-base-dists-t-cdf", "zod", "preact", "d3-scale"]) {
    expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
    expect(notices).toContain(readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim());
  }
  expect(notices).not.toMatch(/carries no licence text|node_modules|\(undefined\)/);
});

test("import and require give one copy, which prints nothing and leaves nothing behind [long]", async () => {
  const { node, write, addDependencies } = project();
  addDependencies();
  write("chats.jsonl", lendingChats(6));
  const script = `import { createRequire } from "node:module";
    import { evaluate, LossmapError } from "lossmap";
    const required = createRequire(import.meta.url)("lossmap");
    const listeners = process.eventNames().join();
    const result = await evaluate({ files: "chats.jsonl", onProgress() {} });
    result.show();
    const judge = { name: "mute", ask: () => "" };
    const { code } = await evaluate({ files: "chats.jsonl", judge }).catch((error) => error);
    await new Promise((resolve) => setTimeout(resolve, 200));
    await new Promise(setImmediate);
    console.log(JSON.stringify({
      names: Object.keys(required).sort(),
      isOneCopy: required.LossmapError === LossmapError,
      outcomes: [result.summary.failedCases, code],
      open: process.getActiveResourcesInfo().filter((kind) => !["PipeWrap", "Immediate"].includes(kind)),
      listens: process.eventNames().join() !== listeners,
    }));`;
  const { code, stdout, stderr } = await node([write("use.mjs", script)]);
  expect([code, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toEqual({
    names: ["LossmapError", "compare", "defineMetric", "evaluate", "resume", "simulate"],
    isOneCopy: true,
    outcomes: [2, "incomplete"],
    open: [],
    listens: false,
  });
});

test("the example passes in a plain jest, and fails once the agent misnames a parameter [long]", async () => {
  const { node, write, addDependencies } = project("examples/jest");
  addDependencies();
  const passed = await node([JEST, "--detectOpenHandles"]);
  expect(passed).toMatchObject({ code: 0, stderr: expect.stringContaining("1 passed") });
  expect(passed.stderr).not.toContain("open handle");

  write("agent.js", readFileSync("examples/jest/agent.js", "utf8").replace("({ order_id: id })", "({ order: id })"));
  expect(await node([JEST])).toMatchObject({ code: 1, stderr: expect.stringMatching(/\+ .*get_order.*order_id/) });
});

test("what is loaded on demand works in a plain jest: both judges, Cloud Trace and a config's module [long]", async () => {
  const { node, write, addDependencies } = project("examples/custom-metrics");
  addDependencies();
  const judge = await startJudgeServer((request) => ({ answer: answerTo(request) }));
  const traces = await startTraceServer(projectOf([{ id: "yesterday", at: [Date.now() - DAY - MIDNIGHT] }]));
  const conversations = lendingChats(3).slice(2);
  const jobs = [
    { conversations, metrics: ["safety"], judge: "gemini:gemini-2.5-flash", judgeUrl: judge.url },
    { conversations, metrics: ["safety"], judge: "openai:gpt-4o", judgeUrl: judge.openaiUrl },
    { cloudTrace: PROJECT, filters: { since: "2d", until: "1h" }, metrics: ["safety"] },
    { conversations, metrics: ["reply_length"], by: ["language"] },
  ];
  write("package.json", "{}");
  write(
    "lazy.test.js",
    `test.each(${JSON.stringify(jobs)})("%#", async (job) => {
      const { summary } = await require("lossmap").evaluate(job);
      expect(Object.values(summary.metrics)).toMatchObject([{ scored: 1 }]);
    }, 200000);`,
  );
  const ended = node([JEST], { LOSSMAP_TRACE_ENDPOINT: traces.url });
  const { stderr } = await ended.finally(() => Promise.all([judge.close(), traces.close()]));
  expect(stderr).toContain("4 passed, 4 total");
  expect(judge.requests).toHaveLength(2);
});
