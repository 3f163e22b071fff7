// Writes the home folder of this version's format from the example agent. An earlier format's is never written again.
import { createReadStream, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { CONVERSATIONS } from "../../examples/bike-rental/conversations.js";
import { flawed } from "../../examples/bike-rental/flawed.js";
import { traceToFile } from "../../examples/bike-rental/telemetry.js";
import { createApp } from "../../functions/api/app.js";
import { runBackgroundJobs } from "../../functions/api/background-jobs.js";
import { ALL_HANDLERS } from "../../functions/handlers.js";
import { drain } from "../../shared/adapters/local/drain.js";
import { openHome } from "../../shared/adapters/local/home.js";
import { FORMAT_VERSION } from "../../shared/core/model/format.js";
import { triageCluster } from "../../shared/diagnose/history/triage.js";
import { deleteSent, keepSent } from "../../shared/engine/files/sent-files.js";
import { startJudgeServer } from "../support/judge-server.js";
import { answerTo, fail } from "../support/scripted-judge.js";

const folder = join(import.meta.dirname, `format-${FORMAT_VERSION}`);
if (existsSync(folder)) throw new Error(`${folder} stands for homes that people already have. Leave it as it is.`);

const scratch = mkdtempSync(join(tmpdir(), "lossmap-home-"));
const recording = join(scratch, "traces.jsonl");
const tracing = traceToFile(recording, flawed.version);
const { converse } = await import("../../examples/bike-rental/converse.js");
for (const conversation of CONVERSATIONS.filter(({ turns }) => /1[34]\/06\/2027/.test(turns.join()))) {
  await converse(flawed, conversation);
}
await tracing.shutdown();

const rule = { source: "", text: "Is polite.", kind: "reply", tools: [], critical: false };
const goal = [{ text: "Tells the customer which bikes are free.", critical: true }];
const unmet = fail({ pattern: "incomplete_execution", problem: "Gives up on the stock" });
const script = { rules: [rule], goals: { task: goal, toolUse: goal, response: goal }, rulings: { g1: unmet } };
const judge = await startJudgeServer((request) => ({ answer: answerTo(request, script) }));

let ahead = 0;
const home = openHome(folder);
const platform = {
  ...home,
  // The usual worker is named after the machine.
  worker: { id: "writer", isGone: () => false },
  clock: { ...home.clock, now: () => Date.now() + ahead },
};
const settings = {
  judge: { provider: "openai", model: "scripted", url: judge.openaiUrl, concurrency: 4 },
  judgeContext: 120_000,
  allowedBuckets: [],
  traceProjects: [],
};
const server = { platform, settings };
const app = createApp(server, { isOwnHost: () => true, identify: async () => ({ name: "ann", role: "operator" }) });

async function send(method: string, path: string, json: unknown) {
  const headers = { "content-type": "application/json" };
  const body = typeof json === "string" ? json : JSON.stringify(json);
  const response = await app.request(path, { method, headers, body });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return response.json();
}

async function work() {
  await runBackgroundJobs(server, new AbortController().signal);
  for (const run of await home.state.listRuns({ settled: false, limit: 10 })) await drain(platform, ALL_HANDLERS, run);
  await runBackgroundJobs(server, new AbortController().signal);
}

const metrics = ["multi_turn_task_success"];
// Unlike a path, a sent file's address says nothing of this machine.
const sent = await keepSent(home.blobs, "judged", "traces.jsonl", createReadStream(recording));
await send("POST", "/api/v1/runs", { id: "judged", name: "judged", metrics, source: { files: [sent.location] } });
await work();
await deleteSent(home.blobs, "judged");

const [cluster] = JSON.parse(String(await home.blobs.read("runs/judged/1/clusters.json"))).clusters;
const [{ agent }] = (await (await app.request("/api/v1/sessions")).json()).items;
const triage = { name: "Dates in the wrong order", status: "investigating", ticket: "https://example.com/7" };
await triageCluster(home.catalog, cluster.id, triage, Date.now());
const label = { caseId: cluster.caseIds[0], metric: metrics[0], agrees: true, note: "It never found the stock." };
await send("PUT", "/api/v1/runs/judged/labels", label);

await send("POST", "/api/v1/monitors", { name: "live", agent, metrics, samplingRate: 1, idleSeconds: 1 });
ahead += 1000;
for (const line of readFileSync(recording, "utf8").trim().split("\n")) await send("POST", "/v1/traces", line);
const [{ caseId: conversationId }] = (await (await app.request("/api/v1/sessions")).json()).items;
await send("POST", "/api/v1/feedback", { conversationId, name: "thumbs", value: "down", comment: "No bike for me." });
ahead += 3_600_000;
await work();

const stop = new AbortController();
const stopAfterScore = ({ event, task }) => event === "task_finished" && task.stage === "score" && stop.abort();
await send("POST", "/api/v1/runs", {
  id: "unfinished",
  name: "unfinished",
  metrics: ["multi_turn_tool_use_quality"],
  source: { stored: { filter: {} } },
  budget: 5,
  judgePrice: { input: 1, output: 10 },
});
await drain({ ...platform, log: stopAfterScore }, ALL_HANDLERS, await home.state.getRun("unfinished"), stop.signal);

await home.catalog.purge();
home.close();
await judge.close();
rmSync(scratch, { recursive: true });
// A home ignores itself in git, and this one is to be committed.
for (const file of ["lossmap.db-wal", "lossmap.db-shm", ".gitignore"]) rmSync(join(folder, file), { force: true });

for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
  const path = join(entry.parentPath, entry.name);
  // The report's script is mostly other packages' code, and no later version reads it.
  if (entry.name === "report.html")
    writeFileSync(path, readFileSync(path, "utf8").replace(/<script>.*<\/script>/s, ""));
  const bytes = readFileSync(path);
  const found = [process.cwd(), scratch, `${homedir()}/`, `"${hostname()}`].find((text) => bytes.includes(text));
  if (found) throw new Error(`${entry.name} names this machine (${found}). Do not commit it.`);
}
