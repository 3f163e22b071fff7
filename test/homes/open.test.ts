import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import Database from "libsql";
import { openHome } from "../../shared/adapters/local/home.js";
import { TABLES } from "../../shared/core/catalog/tables.js";
import { FORMAT_VERSION } from "../../shared/core/model/format.js";
import { NO_USAGE } from "../../shared/core/model/judge.js";
import { testApi } from "../support/api.js";
import { startJudgeServer } from "../support/judge-server.js";
import { answerTo, isDiagnosis } from "../support/scripted-judge.js";
import { workspace } from "../support/workspace.js";

const HOMES = readdirSync("test/homes").filter((name) => name.startsWith("format-"));
const METRIC = "multi_turn_task_success";
const NEWER = FORMAT_VERSION + 1;

function copyOf(name: string) {
  const space = workspace();
  const home = join(space.folder, ".lossmap");
  cpSync(join("test/homes", name), home, { recursive: true });
  return { ...space, home, api: () => testApi({ platform: openHome(home) }) };
}

function inDatabase(home: string, use) {
  const db = new Database(join(home, "lossmap.db"));
  try {
    return use(db);
  } finally {
    db.close();
  }
}

test("the present format has its home", () => {
  expect(HOMES).toContain(`format-${FORMAT_VERSION}`);
});

describe.each(HOMES)("the home of %s", (name) => {
  test("has no row, task or answer that this version cannot read", async () => {
    const { home, api } = copyOf(name);
    const { state, catalog, answers } = api().platform;
    const all = (sql: string) => inDatabase(home, (db) => db.prepare(sql).all());
    const filled = [];
    for (const table of TABLES) {
      await catalog.get(table, []);
      const keys = all(`SELECT key FROM catalog_${table.name.replace(/\W/g, "_")}`).map(({ key }) => key);
      expect((await catalog.get(table, keys)).map(table.keyOf)).toEqual(keys);
      if (keys.length > 0) filled.push(table.name);
    }
    expect(filled).toEqual(expect.arrayContaining(["clusters", "labels", "monitors", "rollups", "sessions", "traces"]));
    const tasks = all("SELECT run_id AS runId, generation, task_id AS taskId FROM tasks");
    for (const task of tasks) expect(await state.getTask(task)).toMatchObject({ status: expect.any(String) });
    const keys = all("SELECT key FROM answers");
    for (const { key } of keys) expect(await answers.get(key)).toMatchObject({ text: expect.any(String) });
    expect(Math.min(tasks.length, keys.length)).toBeGreaterThan(4);
  });

  test("shows its runs, labels, clusters, sessions and monitor through the API", async () => {
    const api = copyOf(name).api();
    const get = async (path: string) => {
      const { status, body } = await api.get(path);
      expect([path, status]).toEqual([path, 200]);
      return body;
    };
    const [monitor] = (await get("/monitors")).items;
    const [cycle] = (await get(`/monitors/${monitor.id}/cycles`)).items;
    expect([monitor.name, cycle.counts.judged]).toEqual(["live", 2]);
    for (const run of ["judged", cycle.runId]) {
      expect((await get(`/runs/${run}`)).summary.metrics[METRIC]).toMatchObject({ basis: "judge", failed: 2 });
      expect((await get(`/runs/${run}/cases`)).items).toHaveLength(2);
    }
    expect((await get("/runs/judged/labels")).items).toMatchObject([{ note: "It never found the stock." }]);
    expect(JSON.stringify(await get("/runs/judged/clusters"))).toContain("Dates in the wrong order");
    const { items: clusters } = await get("/runs/judged/clusters");
    expect(clusters.reduce((sum, { explains }) => sum + explains, 0)).toBe(2);
    expect((await get("/runs/judged/cases")).items[0].diagnosis).toMatchObject({ clusterId: expect.any(String) });
    const [sessions, traces] = [(await get("/sessions")).items, (await get("/traces")).items];
    expect([sessions.length, traces.length]).toEqual([2, 4]);
    for (const { id } of sessions) expect((await get(`/sessions/${id}`)).evaluations).toHaveLength(2);
    for (const { id } of traces) await get(`/traces/${id}`);

    // Its judge is long gone.
    await api.post("/runs/unfinished/cancel");
    await api.post("/runs", { id: "later", metrics: ["tool_use_quality"], source: { stored: { filter: {} } } });
    await api.work();
    expect([(await get("/runs/later")).summary, api.faults]).toMatchObject([{ state: "succeeded", cases: 2 }, []]);
  });

  const classified = { cases: null, classified: "of-another-form", signatures: null, usage: NO_USAGE, answers: [] };
  const CLASSIFIED = `UPDATE tasks SET status = 'done', json = json_set(json, '$.status', 'done', '$.output',
    json('${JSON.stringify({ ...classified, complete: true })}')) WHERE run_id = 'unfinished' AND task_id LIKE 'classify%'`;
  const stages = name === "format-1" ? ["score", "classify"] : ["score"];

  test.each(stages)("has a run interrupted after %s, which resumes with no input and no new verdict", async (stage) => {
    const { home, lossmap, results } = copyOf(name);
    if (stage === "classify") inDatabase(home, (db) => db.exec(CLASSIFIED));
    const judge = await startJudgeServer((request) => ({ answer: answerTo(request) }));
    const moved = `UPDATE runs SET json = json_set(json, '$.options.judge.url', '${judge.openaiUrl}')`;
    inDatabase(home, (db) => db.exec(moved));
    expect((await lossmap("runs")).stdout).toMatch(/unfinished .* interrupted/);
    const { code } = await lossmap("resume", "unfinished", "--out", "out").finally(() => judge.close());
    expect([code, results().summary]).toMatchObject([0, { state: "succeeded", cases: 2, incompleteCases: 0 }]);
    expect(results().summary.metrics.multi_turn_tool_use_quality).toMatchObject({ basis: "judge", failed: 2 });
    expect(judge.requests.filter((request) => request.schemaName === "verdicts" && !isDiagnosis(request))).toEqual([]);
    expect(results().results.map(({ diagnosis }) => diagnosis.clusterId)).toEqual([
      expect.any(String),
      expect.any(String),
    ]);
  });

  test("forgets a case, in the room that its lines had", async () => {
    const { lossmap, results } = copyOf(name);
    await lossmap("show", "judged", "--out", "out");
    const [{ id }] = results().cases;
    expect((await lossmap("forget", "--session", id)).code).toBe(0);
    await lossmap("show", "judged", "--out", "after");
    expect(results("after").cases.map(({ deleted }) => deleted)).toEqual([true, undefined]);
    expect((await lossmap("export", "judged", "--format", "csv")).code).toBe(0);
  });

  test("serves the commands", async () => {
    const { lossmap, results } = copyOf(name);
    expect((await lossmap("show", "judged", "--out", "out")).code).toBe(0);
    const [{ id }] = results().cases;
    expect((await lossmap("show", "judged", "--case", id, "--prompt", METRIC)).stdout).toContain("Gives up on the");
    expect((await lossmap("rubrics", "judged")).stdout).toContain("Is polite.");
    expect((await lossmap("export", "judged", "--format", "adk")).stdout).toContain("which bikes are free");
  });
});

test("the home of format 2 keeps its rating, and is searched by it", async () => {
  const api = copyOf("format-2").api();
  const { items } = (await api.get("/sessions?attribute=feedback.thumbs=down&search=bike")).body;
  expect(items).toHaveLength(1);
  expect(JSON.stringify((await api.get(`/sessions/${items[0].id}`)).body)).toContain("No bike for me.");
});

describe("data of a newer format is refused", () => {
  const sql = (statement: string) => (home: string) => inDatabase(home, (db) => db.exec(statement));
  // A newer format has other fields too, which must not drown the one thing to say.
  const rows = (table: string) => sql(`UPDATE ${table} SET json = '{"formatVersion":${NEWER}}'`);
  const file = (path: string) => (home: string) => {
    const raised = readFileSync(join(home, path), "utf8").replace(/(?<="formatVersion": ?)\d+/g, String(NEWER));
    writeFileSync(join(home, path), raised);
  };

  test.each([
    ["the database", sql(`PRAGMA user_version = ${NEWER}`), "runs"],
    ["a run", rows("runs"), "runs"],
    ["a task", rows("tasks"), "rubrics judged"],
    ["a row of the catalog", rows("catalog_clusters"), "clusters"],
    ["a summary", file("runs/judged/1/summary.json"), "show judged"],
    ["a case", file("runs/judged/1/cases.jsonl"), "export judged --format adk"],
  ])("in %s", async (_, raise, command) => {
    const { home, lossmap } = copyOf(`format-${FORMAT_VERSION}`);
    raise(home);
    const { code, stderr } = await lossmap(...command.split(" "));
    expect(stderr).toMatch(new RegExp(`^lossmap: .*has format ${NEWER}, .* Update lossmap.*\n$`));
    expect(code).toBe(2);
  });

  test("by the API", async () => {
    const { home, api } = copyOf(`format-${FORMAT_VERSION}`);
    rows("catalog_sessions")(home);
    const { status, body } = await api().get("/sessions");
    expect([status, body.error.message]).toEqual([409, expect.stringContaining("A newer lossmap wrote this")]);
  });
});
