import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { fillOutFolder, prepareOutFolder } from "../../clients/backends/out-folder.js";
import { writeWhole } from "../../clients/backends/own-files.js";
import { evaluate } from "../../clients/sdk/index.js";
import { RESULT_FILES } from "../../shared/core/storage/layout.js";
import { EXPORT_FORMATS } from "../../shared/results/export/formats.js";
import { calls, chat, says, user } from "../support/chats.js";
import { workspace } from "../support/workspace.js";

const CHATS = [chat([user("Is Emma in?"), calls("teleport", {}, "Error: no such tool"), says("Done.")]), "no chat"];
const MINE = '{"id":"mine"}\n';
const REFUSED = { code: 2, stderr: expect.stringContaining("as lossmap wrote it") };

test.each(RESULT_FILES)("a user's own %s is refused before the run starts", async (file) => {
  const { lossmap, write, folder } = workspace();
  const [out, home] = [join(folder, "data"), join(folder, ".lossmap")];
  mkdirSync(out);
  write(`data/${file}`, MINE);
  expect(await lossmap("run", write("chats.jsonl", CHATS), "--out", "data")).toMatchObject(REFUSED);
  await expect(evaluate({ conversations: CHATS.slice(0, 1), out, home })).rejects.toThrow("as lossmap wrote it");
  expect([readdirSync(out), readFileSync(join(out, file), "utf8")]).toEqual([[file], MINE]);
  expect(existsSync(join(home, "runs"))).toBe(false);
});

test("every command replaces what it wrote, and nothing else [long]", async () => {
  const { lossmap, write, folder } = workspace();
  const run = ["run", write("chats.jsonl", CHATS), "--name", "a"];
  await lossmap(...run, "--out", "out");
  const commands = [
    [...run, "--out", "out", "--junit"],
    ...["--markdown", "--html", "--junit"].map((flag) => ["compare", "out", "out", flag]),
    ...EXPORT_FORMATS.map((format) => ["export", "a", "--format", format, "--out"]),
  ];
  for (const [index, command] of commands.entries()) {
    await lossmap(...command, `file-${index}`);
    expect(statSync(join(folder, `file-${index}`)).size).toBeGreaterThan(0);
    expect([command, (await lossmap(...command, `file-${index}`)).code]).not.toEqual([command, 2]);
    expect(await lossmap(...command, write("mine", MINE))).toMatchObject(REFUSED);
    expect(readFileSync(join(folder, "mine"), "utf8")).toBe(MINE);
  }

  const set = ["export", "a", "--format", "chat", "--out", "set.jsonl"];
  await lossmap(...set);
  appendFileSync(join(folder, "set.jsonl"), MINE);
  expect(await lossmap(...set)).toMatchObject(REFUSED);
});

test("an export that fails halfway leaves no file that could pass for all of it", async () => {
  const { lossmap, write, folder } = workspace();
  await lossmap("run", write("chats.jsonl", CHATS), "--name", "a");
  const runs = join(folder, ".lossmap", "runs");
  rmSync(join(runs, readdirSync(runs)[0], "1", "cases.jsonl"));
  const { code } = await lossmap("export", "a", "--format", "csv", "--out", "a.csv");
  expect([code > 0, existsSync(join(folder, "a.csv"))]).toEqual([true, false]);
});

test("a file that may not be written is left as it is", async () => {
  const { write, folder } = workspace();
  const path = join(folder, write("kept", MINE));
  chmodSync(folder, 0o777);
  chmodSync(path, 0o444);
  // Root may write any file.
  const own = process.geteuid();
  process.seteuid(own || 65_534);
  await expect(writeWhole(path, "new").finally(() => process.seteuid(own))).rejects.toThrow("EACCES");
  expect(readFileSync(path, "utf8")).toBe(MINE);
});

test("a run with no results yet does not put its summary beside another run's results", async () => {
  const { folder } = workspace();
  cpSync("test/homes/format-1/runs/judged/1", folder, { recursive: true });
  await fillOutFolder(folder, undefined, { id: "later", reported: null }, "{}");
  expect(RESULT_FILES.filter((file) => existsSync(join(folder, file)))).toEqual(["summary.json"]);
});

test("the results of format 1 are lossmap's own", async () => {
  const { folder } = workspace();
  cpSync("test/homes/format-1/runs/judged/1", folder, { recursive: true });
  await expect(prepareOutFolder(folder, [])).resolves.toBeUndefined();
});

test("in a folder that exists, what is lossmap's is closed to others and ignored by git, and the rest is left", async () => {
  const { lossmap, write, folder } = workspace();
  chmodSync(folder, 0o755);
  write(".gitignore", "dist");
  await lossmap("run", write("chats.jsonl", CHATS), "--home", ".");
  chmodSync(join(folder, "lossmap.db"), 0o644);
  await lossmap("runs", "--home", ".");
  const own = readdirSync(folder).filter((name) => ![".gitignore", "chats.jsonl"].includes(name));
  expect(own).toEqual(expect.arrayContaining(["lossmap.db", "runs"]));
  expect(own.filter((name) => statSync(join(folder, name)).mode & 0o077)).toEqual([]);
  expect(statSync(folder).mode & 0o777).toBe(0o755);
  const ignored = (home) => readFileSync(join(folder, home, ".gitignore"), "utf8").match(/^[^#\n]+$/gm);
  const entries = ["/lossmap.db*", "/runs/", "/store/", "/monitors/", "/uploads/", "/drafts/"];
  expect(ignored(".")).toEqual(["dist", ...entries]);
  await lossmap("run", "chats.jsonl");
  expect(ignored(".lossmap")).toEqual(["/.gitignore", ...entries]);
});

test("a folder whose own runs are not lossmap's is no home", async () => {
  const { lossmap, write, folder } = workspace();
  mkdirSync(join(folder, "runs"));
  const { code, stderr } = await lossmap("run", write("chats.jsonl", CHATS), "--home", ".");
  expect([code, stderr]).toEqual([2, expect.stringContaining("cannot be a home")]);
});
