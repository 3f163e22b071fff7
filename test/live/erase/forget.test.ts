import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import fc from "fast-check";
import { readClusters } from "../../../shared/engine/files/result-files.js";
import { forget } from "../../../shared/live/erase/forget.js";
import { anyNames, searchFor } from "../../../shared/live/erase/search-files.js";
import { lendingChats } from "../../support/chats.js";
import { startJudgeServer } from "../../support/judge-server.js";
import { otlpFile } from "../../support/telemetry/otlp.js";
import { jsonl } from "../../support/telemetry/read-all.js";
import { talk, testStore, traceIdsOf } from "../store/setup.js";
import { CHATS, chatOf, echo, filesWith, MARKER, METRICS } from "./setup.js";

let server: Awaited<ReturnType<typeof startJudgeServer>>;
let judged: object;
let isBlocked = (_request) => false;

beforeAll(async () => {
  server = await startJudgeServer((request) => (isBlocked(request) ? { fault: "blocked" } : echo(request)));
  judged = { metrics: METRICS, judge: { provider: "openai", model: "m", url: server.openaiUrl, concurrency: 4 } };
});
afterAll(() => server.close());

const USER = { kind: "user", ids: ["u-7"] };
const forgetIn = (store, subject = USER, more = {}) =>
  forget(store.platform, subject, { isInterrupted: async () => false, ...more });
const ofUser = (records, isSignedIn = (_record) => true) =>
  records.map((each) => (isSignedIn(each) ? { ...each, attributes: { ...each.attributes, "user.id": "u-7" } } : each));

test("a forgotten user leaves no byte in the home, and the others lose nothing", async () => {
  const store = testStore();
  const traced = talk("traced", [`I am ${MARKER}`, "Signed in now", "Bye"]);
  const signedIn = ofUser(traced, ({ traceId }) => traceId === traceIdsOf(traced)[1]);
  const other = talk("other", ["Is Emma in?"]);
  const plainSpan = { traceId: "ab".repeat(16), spanId: "cd".repeat(8), name: "GET /", startTimeUnixNano: "1" };
  const attributes = Object.entries({ "enduser.id": "u-7", q: MARKER }).map(([key, stringValue]) => ({
    key,
    value: { stringValue },
  }));
  await store.postRaw(
    "/v1/traces",
    JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [{ ...plainSpan, attributes }] }] }] }),
  );
  expect(filesWith(store.folder, MARKER)).not.toEqual([]);
  await store.send([...signedIn, ...other]);
  await store.upload(jsonl(CHATS));
  const { run } = await store.runFile(jsonl([...CHATS, ...lendingChats(6)]), { ...judged, by: ["nickname"] });
  await store.runStored({ filter: {} }, judged);
  await store.background();
  await store.call("PUT", "/runs/run-0/labels", { caseId: "first", metric: METRICS[0], agrees: true, note: MARKER });
  // The store never learns of these two.
  await store.runFile(otlpFile([...signedIn, ...other]), { ...judged, scope: "trace", metrics: ["tool_use_quality"] });
  await store.runFile(jsonl(CHATS), { scope: "trace" });

  const before = filesWith(store.folder, MARKER);
  for (const place of [
    "clusters.json",
    "summary.json",
    "report.html",
    "rubrics/",
    "rulebooks/",
    "store/traces",
    "store/conversations",
    "lossmap.db",
  ])
    expect(before.join()).toContain(place);
  const bystander = async () => (await store.get("/runs/run-0/case?id=third")).body;
  const unrelated = async () =>
    (await readClusters(store.platform.blobs, run)).filter(({ caseIds }) => caseIds.join() === "chat-0");
  const kept = [await bystander(), await unrelated(), (await store.get("/runs/run-0")).body.summary.metrics];
  expect(kept[1]).not.toEqual([]);

  const diagnosisAnswer = async (id) => (await store.get(`/runs/run-0/case?id=${id}`)).body.result.diagnosis.answer;
  const diagnosisKeys = [await diagnosisAnswer("first"), await diagnosisAnswer("third")];
  const plan = await forgetIn(store, USER, { dryRun: true });
  expect(filesWith(store.folder, MARKER)).toEqual(expect.arrayContaining(before));
  expect(await forgetIn(store)).toEqual(plan);
  const stored = await Promise.all(diagnosisKeys.map((key) => store.platform.answers.get(key)));
  expect(stored.map(Boolean)).toEqual([false, true]);
  expect(plan.runs.map(({ id, cases, outcome }) => [id, cases, outcome]).sort()).toEqual([
    ["run-0", 2, "erased"],
    ["run-1", 3, "erased"],
    ["run-2", 3, "erased"],
    ["run-3", 2, "erased"],
  ]);
  expect(filesWith(store.folder, MARKER)).toEqual([]);
  expect([await bystander(), await unrelated(), (await store.get("/runs/run-0")).body.summary.metrics]).toEqual(kept);
  await store.background();
  expect([await store.sessions("id=first"), await store.sessions("id=traced"), store.faults]).toEqual([[], [], []]);
  expect(await store.sessions("id=other")).toHaveLength(1);
  expect(await forgetIn(store)).toEqual({ traces: 0, ratings: 0, simulations: 0, runs: [], busy: [] });
});

test("a session goes alone, and its words go from shared clusters with the last session that has them", async () => {
  const store = testStore();
  await store.runFile(jsonl(CHATS), judged);
  expect((await forgetIn(store, { kind: "session", ids: ["first"] })).runs).toMatchObject([{ cases: 1 }]);
  expect([filesWith(store.folder, "(first)"), filesWith(store.folder, "(second)").length > 0]).toEqual([[], true]);
  await forgetIn(store, { kind: "session", ids: ["second"] });
  expect(filesWith(store.folder, MARKER)).toEqual([]);
});

test("a resumable run loses its work files if they hold the user, even one whom its filters left out [long]", async () => {
  const store = testStore();
  isBlocked = (request) => request.schemaName !== "rulebook" && /\(third\)|Is volume 0/.test(request.user);
  await store.runFile(jsonl(CHATS), judged);
  // At this scope, conversations are written before the filters apply.
  await store.runFile(jsonl(CHATS), { ...judged, scope: "trace", filters: { ids: ["third"] } });
  // It has only a copy of the known clusters.
  await store.runFile(jsonl(lendingChats(2)), judged);
  isBlocked = () => false;
  for (const id of ["run-0", "run-1", "run-2"]) expect(filesWith(store.folder, MARKER).join()).toContain(`${id}/work/`);

  const { runs } = await forgetIn(store);
  expect(runs.map(({ id, cases, outcome }) => [id, cases, outcome]).sort()).toEqual([
    ["run-0", 2, "sealed"],
    ["run-1", 0, "sealed"],
  ]);
  expect(filesWith(store.folder, MARKER)).toEqual([]);
  expect((await store.get("/runs/run-0")).body.resumable).toBe(false);
  expect((await store.post("/runs/run-0/resume")).body.error.message).toContain("a user was forgotten");
  await store.post("/runs/run-2/resume");
  await store.work();
  expect((await store.get("/runs/run-2")).body.summary).toMatchObject({ state: "succeeded", incompleteCases: 0 });
});

test.each([
  ["an address", "ann@example.com", []],
  ["a named field", "u-7", ["user_id"]],
  ["a named number", 70_412, ["user_id"]],
])("a user whose id was masked as %s is found, in encrypted work files too", async (_, id, fields) => {
  const store = testStore();
  const file = jsonl([chatOf(MARKER, "first", id), ...CHATS.slice(2)]);
  const { cases } = await store.runFile(file, { masking: { level: "personal", fields } });
  expect(cases.map(({ attributes }) => attributes.user_id)).not.toContain(id);
  isBlocked = (request) => request.schemaName !== "rulebook";
  await store.runFile(file, {
    ...judged,
    masking: { level: "personal", fields },
    scope: "trace",
    filters: { ids: ["third"] },
  });
  isBlocked = () => false;
  expect((await forgetIn(store, { kind: "user", ids: ["nobody"] })).runs).toEqual([]);
  const { runs } = await forgetIn(store, { kind: "user", ids: [String(id)] });
  expect(runs.map(({ cases, outcome }) => [cases, outcome]).sort()).toEqual([
    [0, "sealed"],
    [1, "erased"],
  ]);
  expect(filesWith(store.folder, MARKER)).toEqual([]);
});

test("a masking server's traces are found by the id that they came with", async () => {
  const store = testStore({ platform: { masking: { level: "personal", fields: ["user.id"] } } });
  await store.send([...ofUser(talk("traced", [`I am ${MARKER}`])), ...talk("other", ["Is Emma in?"])]);
  expect(await forgetIn(store)).toMatchObject({ traces: 1 });
  expect([await store.sessions(), await store.platform.blobs.list("store/")]).toMatchObject([
    [{ caseId: "other" }],
    [expect.any(String)],
  ]);
});

test("a file that was sent for a run goes, packed or not, and a run that is under way is named [long]", async () => {
  const store = testStore();
  const start = async (id: string, content: Buffer) => {
    const headers = { "content-type": "application/octet-stream" };
    const { address } = await (await store.postRaw(`/api/v1/uploads/files?run=${id}&name=a`, content, headers)).json();
    await store.post("/runs", { id, filters: { ids: ["third"] }, source: { files: [address] } });
  };
  await start("packed", gzipSync(jsonl(CHATS)));
  await start("unrelated", gzipSync(jsonl(CHATS.slice(2))));
  await store.work();
  await start("going", Buffer.from(jsonl(CHATS)));
  expect(await forgetIn(store)).toMatchObject({ runs: [{ id: "packed", cases: 0 }], busy: [{ id: "going" }] });
  const sent = (id: string) => store.platform.blobs.list(`uploads/${id}/`);
  expect([await sent("packed"), (await sent("unrelated")).length]).toEqual([[], 2]);
  await store.work();
  expect(await forgetIn(store)).toMatchObject({ runs: [{ id: "going" }], busy: [] });
  expect(filesWith(store.folder, MARKER)).toEqual([]);
});

test("a deletion that is cut short at any write is completed by asking again [long]", async () => {
  let writes = 0;
  for (let isCut = true; isCut; writes++) {
    const store = testStore();
    await store.runFile(jsonl(CHATS), { by: ["nickname"] });
    await store.upload(jsonl([chatOf(MARKER, "only-stored", "u-7")]));
    await store.background();
    let left = writes;
    const blobs = Object.create(store.platform.blobs);
    for (const method of ["replace", "delete"]) {
      blobs[method] = (...given) =>
        left-- > 0 ? store.platform.blobs[method](...given) : Promise.reject(new Error("cut"));
    }
    isCut = await forgetIn({ platform: { ...store.platform, blobs } }).then(
      () => false,
      (error) => error.message === "cut" || Promise.reject(error),
    );
    await forgetIn(store);
    expect([writes, filesWith(store.folder, MARKER)]).toEqual([writes, []]);
  }
  expect(writes).toBeGreaterThan(5);
});

test("an id is found in JSON however it is cut into chunks, and not inside a longer id", async () => {
  const ids = fc.string({ unit: "grapheme", minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(ids, fc.integer({ min: 1, max: 9 }), async (id, size) => {
      async function* chunks(value: string) {
        const bytes = Buffer.from(JSON.stringify({ user_id: value }));
        for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
      }
      const search = searchFor({ kind: "user", ids: [`u${id}`] });
      expect([await search(chunks(`u${id}`)), await search(chunks(`u${id}0`))]).toEqual([true, false]);
    }),
    { seed: 9 },
  );
});

test.each([
  ["user", { user_id: 1 }, true],
  ["user", { user: { id: "1" } }, true],
  ["user", { key: "enduser.id", value: { stringValue: "1" } }, true],
  ["user", { metadata: '{"userId": "1"}' }, true],
  ["user", { formatVersion: 1, role: "user", id: "1", content: "1", user_id: 1.5 }, false],
  ["session", { conversation_id: "1" }, true],
  ["session", { formatVersion: 1, user_id: 1 }, false],
])("the %s 1 is named in %j: %s", async (kind, record, expected) => {
  async function* chunks() {
    yield Buffer.from(JSON.stringify(record, null, 2));
  }
  expect(await searchFor({ kind, ids: ["1"] })(chunks())).toBe(expected);
});

test.each(["utf8", "utf16le"] as const)("a table in %s names a user in its column", async (encoding) => {
  async function* stream() {
    yield Buffer.from("\ufeffquestion,answer,User ID\n7,8,9\n", encoding);
  }
  const names = (id) => anyNames({ stream }, ["table"], { kind: "user", ids: [id] });
  expect([await names("9"), await names("8")]).toEqual([true, false]);
});

test("a user who is an object with an id is forgotten", async () => {
  const store = testStore();
  await store.runFile(jsonl([{ ...CHATS[0], metadata: undefined, user: { id: "u-7" } }, ...CHATS.slice(2)]), {});
  expect((await forgetIn(store)).runs).toMatchObject([{ cases: 1 }]);
  expect(filesWith(store.folder, MARKER)).toEqual([]);
});
