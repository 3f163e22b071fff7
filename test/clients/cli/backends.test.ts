import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { clientSettings } from "../../../clients/backends/client-settings.js";
import { planUploads } from "../../../clients/backends/uploads.js";
import { chatFile, questionsOf, referringTrace } from "../../functions/trigger/inputs.js";
import { DAY, MIDNIGHT, projectOf } from "../../support/cloud-trace/project.js";
import { PROJECT, startTraceServer } from "../../support/cloud-trace/server.js";
import { workspace } from "../../support/workspace.js";

/** Each of these ends before any client is made. If one did not, it would find only a closed port here. */
const NOWHERE = {
  LOSSMAP_STORAGE_ENDPOINT: "http://127.0.0.1:1",
  LOSSMAP_TRACE_ENDPOINT: "http://127.0.0.1:1",
  PUBSUB_EMULATOR_HOST: "127.0.0.1:1",
  FIRESTORE_EMULATOR_HOST: "127.0.0.1:1",
};

test.each([
  ["run a --cloud demo --judge none", "--judge does not apply in the cloud"],
  ["run a --cloud demo --judge-url http://127.0.0.1:1", "--judge-url does not apply"],
  ["run a --cloud demo --concurrency 4", "--concurrency does not apply"],
  ["run a --cloud demo --judge-context 4000", "--judge-context does not apply"],
  ["run a --cloud demo --buckets copy", "--buckets does not apply"],
  ["run a --cloud demo --allow-bucket b", "--allow-bucket does not apply"],
  ["run a --cloud demo --detach --out results", "cannot be used with"],
  ["runs --cloud demo --home here", "--home or --cloud, not both"],
  ["runs --cloud demo/a/b", "PROJECT/PREFIX"],
  ["run a --detach", "--detach needs --cloud"],
  ["resume a --detach", "--detach needs --cloud"],
  ["run", "Name the input"],
  ["run --cloud-trace agents", "give --since"],
  ["run a --allow-bucket gs://b/folder", "a whole bucket"],
  ["run a --out gs://b/results", "--out takes a folder on this machine"],
])("lossmap %s is bad usage: %s", async (line, words) => {
  const { lossmapWith, write } = workspace();
  write("a", chatFile(1));
  const { code, stdout, stderr } = await lossmapWith(NOWHERE, ...line.split(" "));
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(words)]);
});

test("LOSSMAP_CLOUD outranks LOSSMAP_HOME, and gives way to --home or when it is empty [long]", async () => {
  const { start, write, folder } = workspace();
  const run = (cloud, ...flags) =>
    start(["run", write("a", chatFile(1)), "--judge", "none", ...flags], {
      env: { ...NOWHERE, LOSSMAP_CLOUD: cloud, LOSSMAP_HOME: "by-variable" },
    }).ended;
  expect((await run("demo")).stderr).toContain("does not apply in the cloud");
  expect([(await run("demo", "--home", "by-flag")).code, (await run("")).code]).toEqual([0, 0]);
  expect(["by-flag", "by-variable"].map((home) => existsSync(join(folder, home)))).toEqual([true, true]);
});

test("an empty LOSSMAP_HOME is not set", async () => {
  const { lossmapWith, write, folder } = workspace();
  const { code } = await lossmapWith({ LOSSMAP_HOME: "" }, "run", write("a", chatFile(1)));
  expect([code, existsSync(join(folder, ".lossmap"))]).toEqual([0, true]);
});

test("a deployment's settings are not taken from this machine's", () => {
  const env = { LOSSMAP_JUDGE: "mistyped", LOSSMAP_PREFIX: "other", LOSSMAP_PROJECT: "other" };
  expect(clientSettings("demo", env)).toMatchObject({ project: "demo", prefix: "lossmap", judge: null });
  expect(clientSettings("demo/staging", env)).toMatchObject({ project: "demo", prefix: "staging" });
});

test("uploads keep equal names apart, take a file once, and are never hidden", async () => {
  const { folder, write } = workspace();
  for (const name of ["a/logs", "b"]) mkdirSync(join(folder, name), { recursive: true });
  for (const name of ["a/x", "a/logs/x", "a/.hidden", "b/x", "b/.named"]) write(name, name);
  const uploads = await planUploads([...["a", "a/x", "b/x", "b/.named"].map((name) => join(folder, name)), "-"], []);
  expect(uploads.map(({ key }) => key)).toEqual(["1-a/logs/x", "1-a/x", "3-x", "4-.named", "5-standard-input"]);
});

test("uploads list in the order of their inputs", async () => {
  const { folder, write } = workspace();
  const inputs = [..."zyxwvutsrqpo"].map((name) => join(folder, write(name, name)));
  const keys = (await planUploads(inputs, [])).map(({ key }) => key);
  expect(keys.toSorted()).toEqual(keys);
});

test("the command says how long Cloud Trace will take", async () => {
  const at = [Date.now() - DAY - MIDNIGHT];
  const server = await startTraceServer(projectOf([{ id: "yesterday", at }]));
  const env = { ...NOWHERE, LOSSMAP_TRACE_ENDPOINT: server.url };
  const args = ["run", "--cloud-trace", PROJECT, "--since", "2d", "--json"];
  const { stdout, stderr } = await workspace()
    .lossmapWith(env, ...args)
    .finally(server.close);
  expect(stderr).toMatch(/^Cloud Trace: 1 trace to read, .* about \d+ seconds?\.\n$/);
  expect(JSON.parse(stdout)).toMatchObject({ cases: 1, name: expect.stringContaining(PROJECT) });
});

test("a reference into a bucket that was not named is not followed, and --buckets stands in for any", async () => {
  const { lossmapWith, write, folder, results } = workspace();
  const { trace, upload } = referringTrace("gs://content/input.json");
  const run = (...flags) => lossmapWith(NOWHERE, "run", write("t.jsonl", trace), "--out", "out", ...flags);
  expect((await run()).stderr).toMatch(/^Traces refer to the bucket content, .*--allow-bucket.*\n$/);
  expect(results().cases[0].gaps).toContainEqual(expect.objectContaining({ kind: "missing_content" }));

  mkdirSync(join(folder, "copy/content"), { recursive: true });
  write("copy/content/input.json", upload);
  await run("--buckets", "copy");
  expect(results().cases.map(questionsOf)).toEqual([["Where is the uploaded book?"]]);
});
