import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { FUNCTIONS, SERVICES } from "../../shared/adapters/gcp/names.js";
import { STAGES } from "../../shared/core/model/task.js";
import { chat, lendingChats, says, user } from "../support/chats.js";
import { visits } from "../support/cloud/visits.js";
import { exportRequest } from "../support/telemetry/otlp.js";
import { jsonl } from "../support/telemetry/read-all.js";
import { AGENT } from "../support/telemetry/script.js";
import { observeDeployment } from "./observe-deployment.js";
import { readAllOf, readContract } from "./read-infra.js";

// Terraform grants each account what infra/contract/ says. No emulator checks a grant, so these do.
const [functions, services] = [readContract("functions"), readContract("services")];
const declared = { ...functions, ...services };
const OF_EVERY_FUNCTION = ["runs", "outlet"];
const usesOf = (name: string) => [...declared[name].uses, ...(name in functions ? OF_EVERY_FUNCTION : [])];

/** The uses that are folders of the artifacts bucket, as access.tf grants them. */
const BLOBS_OF_USE = {
  runs: ["read runs/", "change runs/"],
  judge: ["read answers/", "change answers/", "judge"],
  monitors: ["read monitors/", "change monitors/"],
  stored: ["read store/"],
  store: ["read store/", "change store/"],
  deletion: ["read answers/", "change answers/", "change uploads/"],
};

const entryWithUpload = {
  insertId: "1",
  logName: "projects/acme-agents/logs/events",
  timestamp: "2026-05-04T09:00:00Z",
  trace: `projects/acme-agents/traces/${"a".repeat(32)}`,
  spanId: "b".repeat(16),
  labels: {
    "event.name": "gen_ai.client.inference.operation.details",
    "gen_ai.input.messages_ref": "gs://inputs/upload.jsonl",
    "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts: [{ type: "text", content: "Hello." }] }]),
  },
};

const traceWithUpload = {
  traceId: "d".repeat(32),
  spans: [
    {
      spanId: "1",
      name: "chat",
      startTime: entryWithUpload.timestamp,
      endTime: entryWithUpload.timestamp,
      labels: entryWithUpload.labels,
    },
  ],
};

const phoenixSpan = {
  context: { trace_id: "e".repeat(32), span_id: "e".repeat(16) },
  span_kind: "LLM",
  start_time: entryWithUpload.timestamp,
  attributes: {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify([user("Hi.")]),
    "gen_ai.output.messages": JSON.stringify([says("Hello.")]),
  },
};

const chatWithPhoto = chat([
  user([{ type: "image_url", image_url: { url: "gs://inputs/photo.png" } }]),
  says("That is volume 3."),
]);

let observed: ReturnType<typeof observeDeployment>;
let reported: object;

beforeAll(async () => {
  observed = observeDeployment(
    {
      "chats.jsonl": jsonl([...lendingChats(6), chatWithPhoto]),
      "photo.png": "A stand-in, which only has to be opened.",
      "logs.jsonl": jsonl([entryWithUpload]),
      "upload.jsonl": jsonl([{ role: "user", parts: [{ type: "text", content: "Hi." }] }]),
    },
    [traceWithUpload],
    [phoenixSpan],
  );
  const { deliver, background, call, state } = observed;
  const api = (method, path, json) => call("console", method, `/api/v1${path}`, json);
  await deliver("trigger", { id: "files", source: { files: ["gs://inputs/chats.jsonl", "gs://inputs/logs.jsonl"] } });
  // With no cases, a planner passes over the stages that have nothing to do.
  const filters = { since: "2d", until: "1d" };
  await deliver("trigger", { id: "empty", source: { cloudTrace: { project: "acme-agents" } }, filters });
  const named = { ids: [phoenixSpan.context.trace_id] };
  await deliver("trigger", {
    id: "written",
    source: { phoenix: { project: "shop" } },
    filters: named,
    writeBack: true,
  });
  await deliver("tick", {});

  await api("POST", "/monitors", { agent: AGENT, idleSeconds: 1, everySeconds: 1 });
  await api("POST", "/imports", { project: "acme-agents", ids: [traceWithUpload.traceId] });
  await call("receiver", "POST", "/v1/traces", visits(0, 4));
  const { spanId, labels } = entryWithUpload;
  const log = {
    traceId: "c".repeat(32),
    spanId,
    time: 10n ** 18n,
    name: labels["event.name"],
    attributes: labels,
    isLog: true,
  };
  await call("receiver", "POST", "/v1/logs", { resourceLogs: exportRequest([log]).resourceLogs });
  // Spans are read from a cache that one process shares, so only an upload shows who reads the store.
  await api("POST", "/uploads?name=chat.json", chat([user("Hi."), says("Hello.")], { agent: AGENT }));
  await api("POST", "/estimates", { source: { files: ["gs://inputs/chats.jsonl"] } });
  await api("POST", "/runs", { name: "stored", source: { stored: { filter: { agent: AGENT } } } });
  for (const _ of ["runs", "digests", "ends the cycle"]) await background();
  const runs = await state.listRuns({ settled: true, limit: 9 });
  reported = Object.fromEntries(
    runs.map((run) => [run.monitor ? "monitor" : run.name === "stored" ? run.name : run.id, run.reported]),
  );

  const [{ id }] = (await api("GET", "/sessions?id=visit-0")).items;
  await api("DELETE", `/sessions/${id}`);
  await api("DELETE", "/runs/stored");
  // The monitor's run is then past its time.
  await background(40 * 86_400_000);
});
afterAll(() => observed?.close());

test("the runs that these tests observe reach their reports", () => {
  expect(observed.faults).toEqual([]);
  expect(reported).toEqual({ files: 1, empty: 1, written: 1, stored: 1, monitor: 1 });
});

test("Terraform deploys exactly the bundle's functions and services", () => {
  expect([Object.keys(functions), Object.keys(services)]).toEqual([FUNCTIONS, SERVICES]);
});

test.each(STAGES)("%s may publish to itself, for work that it hands back, and to just the stages it wakes", (stage) => {
  expect(new Set(declared[stage].publishes)).toEqual(new Set([stage, ...observed.seen[stage].publishes]));
});

test.each(["trigger", "tick", "console"])(
  "%s may publish to every stage, since it wakes a run wherever that stands",
  (name) => {
    expect(declared[name].publishes).toEqual([...STAGES]);
  },
);

test("an administrator may change all that the console does, since `serve --cloud` runs its code", () => {
  const granted = Object.values(readContract("people"))
    .flat()
    .map((folder) => `change ${folder}`);
  const changes = [...observed.seen.console.blobs].filter((use) => use.startsWith("change"));
  expect(changes.sort()).toEqual(granted.sort());
});

test("the receiver starts no work", () => {
  expect([declared.receiver.publishes, [...observed.seen.receiver.publishes]]).toEqual([[], []]);
});

test.each(Object.keys(declared))("%s is granted all that its code uses", (name) => {
  const { uses, blobs } = observed.seen[name];
  const granted = usesOf(name).flatMap((use) => BLOBS_OF_USE[use] ?? use);
  expect([...uses, ...blobs]).not.toEqual([]);
  expect([...uses, ...blobs].filter((need) => !granted.includes(need))).toEqual([]);
});

test.each(Object.keys(declared))("%s is granted nothing that its code does not use", (name) => {
  const needs = [...observed.seen[name].uses, ...observed.seen[name].blobs];
  const isNeeded = (use) => needs.includes(BLOBS_OF_USE[use]?.at(-1) ?? use);
  expect(declared[name].uses.filter((use) => !isNeeded(use))).toEqual([]);
});

test.each(FUNCTIONS)("%s names no port that it is not granted, even on a path that these runs miss", (name) => {
  const code = readAllOf(`functions/${name}`, ".ts");
  expect(code).toContain("export");
  const mentions = {
    inputs: /platform\.source\b/,
    traces: /platform\.cloudTrace\b|\breadSource\(/,
    scores: /\bscoresOf\(/,
    judge: /\bopenJudge\(/,
  };
  const named = Object.keys(mentions).filter((use) => mentions[use].test(code));
  expect(named.filter((use) => !declared[name].uses.includes(use))).toEqual([]);
});
