/** A team's day with a deployment. Each test goes on from the one before. */
import { once } from "node:events";
import { get as httpGet } from "node:http";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, jest, test } from "@jest/globals";
import { BACKGROUND_MESSAGE } from "../../shared/adapters/gcp/names.js";
import { lendingChats } from "../support/chats.js";
import { OPERATOR, startServedStack, VIEWER } from "../support/cloud/served-stack.js";
import { SLOW, waitFor } from "../support/cloud/stack.js";
import { visits } from "../support/cloud/visits.js";
import { jsonl } from "../support/telemetry/read-all.js";
import { AGENT } from "../support/telemetry/script.js";
import { workspace } from "../support/workspace.js";

jest.setTimeout(SLOW);
const METRIC = "multi_turn_task_success";
const { start } = workspace();
let stack: Awaited<ReturnType<typeof startServedStack>>;
let run: { id: string };

beforeAll(async () => {
  stack = await startServedStack();
}, SLOW);
afterAll(() => stack?.stop());

/** The body of an answer that must be a success. */
async function ask(method: string, path: string, json?: unknown, email?: string) {
  const { status, body } = await stack.call(method, path, json, email);
  if (status >= 300) throw new Error(`${method} ${path}: ${status} ${JSON.stringify(body)}\n${stack.explain()}`);
  return body;
}
const read = (path: string) => ask("GET", path, undefined, VIEWER);

function send(request: object, credentials = stack.senderHeaders(), service = "receiver") {
  const headers = { ...credentials, "content-type": "application/json", "content-encoding": "gzip" };
  return stack.request(service, "/v1/traces", { method: "POST", headers, body: gzipSync(JSON.stringify(request)) });
}

/** The output of a command that must succeed. */
async function lossmap(...args: string[]) {
  const { code, stdout, stderr } = await start([...args, "--cloud", "demo"], { env: stack.env }).ended;
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

const objectsIn = async (prefix: string) => (await stack.cloud.artifacts.getFiles({ prefix }))[0];

test("the console is served from the bundle, at its own name, and knows callers by IAP's signature alone", async () => {
  const { body: page } = await stack.request("console", "/", { headers: stack.signedFor(VIEWER) });
  const script = await stack.request("console", /<script[^>]* src="([^"]+)"/.exec(page)[1]);
  expect(script.body).toContain("/api/v1");
  expect(await read("/me")).toMatchObject({ name: VIEWER, role: "viewer", usesTokens: false });
  expect(await ask("GET", "/me")).toMatchObject({ name: OPERATOR, role: "operator" });

  const unsigned = { "x-goog-authenticated-user-email": `accounts.google.com:${OPERATOR}` };
  expect((await stack.request("console", "/api/v1/me", { headers: unsigned })).status).toBe(401);
  const headers = { ...stack.signedFor(OPERATOR), host: "other.example.com" };
  const [foreign] = await once(httpGet(`${stack.services.get("console").url}/api/v1/me`, { headers }), "response");
  expect(foreign.resume().statusCode).toBe(403);
});

test("a sender's traces become sessions, and it can do nothing else", async () => {
  expect((await send(visits(0, 6), {})).status).toBe(401);
  const rate = (conversationId: string) =>
    stack.request("receiver", "/api/v1/feedback", {
      method: "POST",
      headers: { ...stack.senderHeaders(), "content-type": "application/json" },
      body: JSON.stringify({ conversationId, name: "app.thumbs", value: "down" }),
    });
  expect((await rate("visit-2")).status).toBe(200);
  expect(await send(visits(0, 6))).toEqual({ status: 200, body: {} });
  const first = await read("/sessions?limit=4");
  const rest = await read(`/sessions?limit=4&cursor=${first.next}`);
  expect([...first.items, ...rest.items].map(({ caseId }) => caseId)).toEqual(
    [5, 4, 3, 2, 1, 0].map((at) => `visit-${at}`),
  );
  expect((await read(`/sessions/${first.items[0].id}`)).traces).toHaveLength(2);
  await rate("visit-3");
  const { items: rated } = await read("/sessions?attribute=feedback.app.thumbs=down");
  expect(rated.map(({ caseId }) => caseId)).toEqual(["visit-3", "visit-2"]);

  for (const [method, path] of [
    ["GET", "sessions"],
    ["POST", "runs"],
    ["DELETE", `sessions/${first.items[0].id}`],
  ]) {
    const request = { method, headers: stack.senderHeaders() };
    const replies = await Promise.all(
      ["receiver", "console"].map((name) => stack.request(name, `/api/v1/${path}`, request)),
    );
    expect(replies.map(({ status }) => status)).toEqual([403, 401]);
  }
});

test("an evaluation that is started over the API reaches its report, and the dashboard without waiting for a tick", async () => {
  const order = { name: "first", metrics: [METRIC], source: { stored: { filter: { agent: AGENT } } } };
  expect(await ask("POST", "/estimates", order, VIEWER)).toMatchObject({ cases: 6 });
  // As when Evaluate is pressed twice.
  const start = () => ask("POST", "/runs", { ...order, id: "pressed-twice" });
  await Promise.all([start(), start()]);
  run = await stack.waitForRun((await start()).id);
  expect((await read("/runs?name=first")).items).toHaveLength(1);

  expect((await read("/runs/first")).summary).toMatchObject({
    state: "succeeded",
    metrics: { [METRIC]: { basis: "judge", scored: 6, passRate: 0.5 } },
    embeddings: { name: "openai:test-vectors", error: null },
  });
  expect(stack.embedded).not.toEqual([]);
  expect(await read(`/runs/${run.id}/files/report.html`)).toContain("visit-4");

  await waitFor(
    "the dashboard",
    async () => (await read(`/dashboard?agent=${AGENT}`)).pendingRuns === 0,
    stack.explain,
  );
  const [{ id }] = (await read("/sessions?id=visit-0")).items;
  expect((await read(`/sessions/${id}`)).evaluations).toMatchObject([
    { runId: run.id, result: { scores: { [METRIC]: { passed: false } } } },
  ]);
});

test("an operator labels a verdict and renames a cluster, and both acts are logged", async () => {
  await ask("PUT", `/runs/${run.id}/labels`, { caseId: "visit-0", metric: METRIC, agrees: true });
  expect((await read(`/runs/${run.id}/case?id=visit-0`)).labels).toMatchObject([{ metric: METRIC, agrees: true }]);

  const [{ id }] = (await read(`/runs/${run.id}/clusters`)).items;
  await ask("PATCH", `/clusters/${id}`, { name: "Timeouts are hidden" });
  expect((await read(`/runs/${run.id}/clusters`)).items[0]).toMatchObject({ id, title: "Timeouts are hidden" });

  expect(await lossmap("clusters", "list")).toContain("Timeouts are hidden");

  const acts = () => stack.logs.filter(({ event }) => event === "operator_act");
  // The run was asked for three times.
  await waitFor("the log's lines", () => acts().length === 5);
  expect(acts().map(({ who }) => who)).toEqual(Array(5).fill(OPERATOR));
  expect((await ask("GET", "/audit")).items).toHaveLength(5);
});

test("a viewer can neither spend, change, delete nor send", async () => {
  const replies = await Promise.all([
    stack.call("POST", "/runs", { source: { stored: { filter: {} } } }, VIEWER),
    stack.call("POST", "/monitors", { agent: AGENT }, VIEWER),
    stack.call("DELETE", `/runs/${run.id}`, undefined, VIEWER),
    send(visits(90, 1), stack.signedFor(VIEWER), "console"),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  expect((await read("/runs")).items.map(({ id }) => id)).toEqual([run.id]);
});

test("ticks that overlap give a monitor one cycle, whose scores go to Cloud Monitoring", async () => {
  const settings = { agent: AGENT, name: "watch", metrics: [METRIC], idleSeconds: 1, everySeconds: 1 };
  const { id } = await ask("POST", "/monitors", settings);
  await send(visits(10, 4));
  // All of them are then finished, and so fall into one cycle.
  await setTimeout(settings.idleSeconds * 1000);
  const gauge = (name, more = {}) =>
    stack.monitoring.points.find(
      (point) =>
        point.name === `monitor/${name}` && Object.entries(more).every(([key, value]) => point.labels[key] === value),
    );
  await waitFor(
    "the monitor's score",
    async () => {
      await Promise.all([1, 2].map(() => stack.push("tick", BACKGROUND_MESSAGE)));
      return gauge("pass_rate");
    },
    stack.explain,
  );

  const { items: cycles } = await read(`/monitors/${id}/cycles`);
  expect(cycles).toMatchObject([{ counts: { seen: 4, sampled: 4, judged: 4, errored: 0 } }]);
  expect(gauge("pass_rate")).toMatchObject({ labels: { monitor: "watch", agent: AGENT, metric: METRIC }, value: 0.5 });
  expect(gauge("cases", { outcome: "judged" }).value).toBe(4);
  expect(gauge("open_alerts", { kind: "score_fell" }).value).toBe(0);
  expect(stack.monitoring.refusals).toEqual([]);
  expect((await read("/runs")).items).toHaveLength(1);
  const { attributes } = await waitFor("the event", () =>
    stack.finished.find(({ json }) => json.runId === cycles[0].runId),
  );
  expect(attributes.monitor).toBe(id);

  await lossmap("monitors", "create", "--agent", "other");
  expect(await lossmap("monitors", "list")).toMatch(/other[\s\S]*watch/);
  await ask("DELETE", `/monitors/${id}`);
  expect((await read("/monitors")).items).toMatchObject([{ agent: "other" }]);
});

test("a night that is worse than the past week says so in its event, the log and the webhook", async () => {
  const schedule = {
    name: "desk",
    timeZone: "UTC",
    maxCases: 50,
    request: { metrics: [METRIC], source: { files: ["gs://traces/{day}/"] } },
  };
  const chats = lendingChats(72);
  const events = [];
  for (const [day, kind] of [
    [4, 2],
    [5, 1],
  ]) {
    const night = chats
      .filter((_, at) => at % 6 === kind)
      .map((chat) => ({ ...chat, start_time: `2026-05-0${day}T12:00:00Z` }));
    await stack.drop(`2026/05/0${day}/chats.jsonl`, jsonl(night), "traces");
    await stack.push("trigger", { schedule }, { publishTime: `2026-05-0${day + 1}T04:00:00Z` });
    const { id } = await stack.waitForRun(`desk.2026-05-0${day}`);
    events.push(await waitFor("the event", () => stack.finished.find(({ json }) => json.runId === id)));
  }
  expect(events.map(({ json, attributes }) => [json.pastWeek, attributes.regression])).toMatchObject([
    [null, undefined],
    [{ regression: true, runIds: ["desk.2026-05-04"], metrics: { [METRIC]: { verdict: "worse" } } }, "true"],
  ]);
  expect(stack.posted).toMatchObject([{ url: "/secret-path", text: expect.stringContaining("desk.2026-05-05") }]);
  expect(stack.logs.filter(({ event }) => event === "regression_found")).toMatchObject([{ runId: "desk.2026-05-05" }]);
});

test("`lossmap serve --cloud` shows the deployment's data, and starts runs with the deployment's judge", async () => {
  const env = Object.fromEntries(Object.entries(stack.env).filter(([name]) => /EMULATOR|STORAGE/.test(name)));
  const { child, ended } = start(["serve", "--cloud", "demo/lossmap", "--port", "0"], { env });
  try {
    const [line] = await Promise.race([
      once(child.stdout, "data"),
      ended.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    const api = new URL("/api/v1", String(line).trim().split(" ").at(-1));
    const order = { metrics: [METRIC], source: { stored: { filter: { id: "visit-1" } } } };
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(order) };
    const started = await (await fetch(`${api}/runs`, request)).json();
    expect(started).toHaveProperty("id");
    expect(await stack.waitForRun(started.id)).toMatchObject({
      state: "succeeded",
      options: { judge: { model: "test-model" } },
    });
    expect(await (await fetch(`${api}/runs/${started.id}/cases`)).json()).toMatchObject({ items: [{ id: "visit-1" }] });
  } finally {
    child.kill();
    await ended;
  }
});

test("a deleted session, and then a deleted run, leave none of their words in the artifacts bucket", async () => {
  const holding = async (words: string) => {
    const files = await objectsIn("");
    const contents = await Promise.all(files.map((file) => file.download()));
    return files.filter((_, at) => contents[at][0].includes(words)).map(({ name }) => name);
  };
  expect(await holding("Is Book 2 in?")).not.toEqual([]);
  const [{ id }] = (await read("/sessions?id=visit-2")).items;
  expect(await ask("DELETE", `/sessions/${id}`)).toMatchObject({ traces: 2 });
  expect(await holding("Is Book 2 in?")).toEqual([]);
  expect((await read("/sessions?id=visit-2")).items).toEqual([]);

  const answers = (await objectsIn("answers/")).length;
  await ask("DELETE", `/runs/${run.id}`);
  expect((await stack.call("GET", `/runs/${run.id}`)).status).toBe(404);
  expect(await objectsIn(`runs/${run.id}/`)).toEqual([]);
  expect((await objectsIn("answers/")).length).toBeLessThan(answers);
});

test("all along, nothing failed, and no line of the log held a conversation or the webhook's URL", () => {
  expect(stack.logs.filter(({ severity, event }) => severity !== "INFO" && event !== "regression_found")).toEqual([]);
  expect(stack.deadLetters).toEqual([]);
  expect(JSON.stringify(stack.logs)).not.toMatch(/Book \d|secret-path/);
});
