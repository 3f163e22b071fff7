import { expect, jest, test } from "@jest/globals";
import fc from "fast-check";
import { POINTERS, RATINGS } from "../../../shared/core/catalog/ratings.js";
import { SESSION_TERMS } from "../../../shared/core/catalog/sessions.js";
import { RATING_LIMITS } from "../../../shared/core/model/feedback.js";
import { fillerOf } from "../../../shared/evaluate/metrics/custom/placeholders.js";
import { maskedAnchorOf } from "../../../shared/ingest/ratings/anchors.js";
import { forget } from "../../../shared/live/erase/forget.js";
import { prune } from "../../../shared/live/erase/prune.js";
import { chat, says, user } from "../../support/chats.js";
import { exportRequest, otlpFile } from "../../support/telemetry/otlp.js";
import { BASE_TIME } from "../../support/telemetry/script.js";
import { testClock } from "../monitors/setup.js";
import { talk, testStore, traceIdsOf } from "./setup.js";

const EVENT = "gen_ai.evaluation.result";
const DAY = 86_400_000;
const COMMENT = "Quillfeather was not helped";
const ELSEWHERE = "e".repeat(32);

/** Its model's responses are ID-0, ID-1 and so on. */
function answered(id: string, more = {}) {
  let responses = 0;
  return talk(id, [`Is Emma in? ${id}`, "And Dune?"], more).map((record) =>
    record.attributes["gen_ai.operation.name"] === "chat"
      ? { ...record, attributes: { ...record.attributes, "gen_ai.response.id": `${id}-${responses++}` } }
      : record,
  );
}

function event(name: string, value: unknown, { traceId = "", second = 0, ...attributes } = {}) {
  const score = typeof value === "string" ? "label" : "value";
  return {
    ...{ isLog: true, name: EVENT, traceId, spanId: traceId.slice(0, 16), time: BASE_TIME + BigInt(second * 1e9) },
    attributes: { "gen_ai.evaluation.name": name, [`gen_ai.evaluation.score.${score}`]: value, ...attributes },
  };
}

const ofConversation = (id: string) => ({ "gen_ai.conversation.id": id });
const ratedIn = ({ attributes }) =>
  Object.fromEntries(Object.entries(attributes).filter(([key]) => key.startsWith("feedback.")));
const byCase = (cases) => Object.fromEntries(cases.map((each) => [each.id, ratedIn(each)]));
const detailOf = async (store, caseId: string) =>
  store.session((await store.sessions()).find((each) => each.caseId === caseId).id);
const rowsIn = ({ platform }) => platform.catalog.count(RATINGS, { order: "checkedAt" });

test("feedback rates a session before or after its spans, and the later of one name stands", async () => {
  const store = testStore({ platform: { clock: testClock() } });
  const rate = (name, value, more = {}) => store.post("/feedback", { conversationId: "c-1", name, value, ...more });
  expect(await rate("thumbs", "up")).toMatchObject({ status: 200, body: { attribute: "feedback.thumbs" } });
  await store.send(answered("c-1"));
  await store.send(answered("c-2"));
  const [before] = await store.sessions("id=c-1");
  await store.platform.clock.sleep(1000);
  for (let tries = 0; tries < 2; tries++) await rate("thumbs", "down", { comment: COMMENT });
  await rate("solved", false);
  await rate("stars", 0, { time: "2026-03-01T12:00:00+01:00" });
  await rate("stars", 5, { time: "2026-03-01T10:59:59Z" });

  const { session, case: subject, ratings } = await detailOf(store, "c-1");
  const feedback = { "feedback.thumbs": "down", "feedback.solved": false, "feedback.stars": 0 };
  expect([ratedIn(subject), session.feedback]).toEqual([feedback, feedback]);
  expect(ratings.map(({ name, comment }) => [name, comment])).toEqual([
    ["solved", undefined],
    ["stars", undefined],
    ["thumbs", COMMENT],
  ]);
  expect(session.receivedAt).toBe(before.receivedAt);
  expect((await detailOf(store, "c-2")).ratings).toEqual([]);
  expect((await store.get("/audit")).body.items).toEqual([]);
});

test("in any order and with repeats, events give the store and a run the same ratings", async () => {
  const [a, b, unnamed] = [answered("a"), answered("b"), talk(null, ["Who is there?"])];
  const [[inA], [inB], [inUnnamed]] = [a, b, unnamed].map(traceIdsOf);
  const inSpan = { name: EVENT, attributes: event("tone", "curt").attributes };
  const parts = [
    a,
    b.map((record, at) => (at === 0 ? { ...record, events: [inSpan] } : record)),
    unnamed,
    [event("thumbs", "up", { ...ofConversation("a"), second: 1 })],
    [event("thumbs", "down", { traceId: inA, second: 2 })],
    // Its parent is the span of another conversation, as an evaluator's would be.
    [event("stars", 1, { "gen_ai.response.id": "a-0", traceId: inB, "gen_ai.evaluation.score.label": "poor" })],
    [event("solved", true, { ...ofConversation("b"), traceId: ELSEWHERE })],
    // Its session records neither id, so the parent decides.
    [event("solved", false, { ...ofConversation("z"), "gen_ai.response.id": "z-0", traceId: inUnnamed })],
    [event("thumbs", "up", ofConversation("nobody"))],
    [event("clear", 0, { "gen_ai.response.id": "b-1", "session.id": "browser-tab" })],
  ];
  const wanted = {
    a: { "feedback.thumbs": "down", "feedback.stars": 1, "feedback.stars.label": "poor" },
    b: { "feedback.tone": "curt", "feedback.solved": true, "feedback.clear": 0 },
    [inUnnamed]: { "feedback.solved": false },
  };
  const orders = fc.shuffledSubarray([...parts, ...parts.slice(3)], { minLength: 2 * parts.length - 3 });
  await fc.assert(
    fc.asyncProperty(orders, async (order) => {
      const store = testStore();
      for (const records of order) await store.send(records);
      const rows = await store.sessions();
      expect(Object.fromEntries(rows.map(({ caseId, feedback }) => [caseId, feedback]))).toEqual(wanted);
      expect(byCase((await store.runStored({ filter: {} })).cases)).toEqual(wanted);
      const { run, cases } = await store.runFile(otlpFile(order.flat(), 4));
      expect(byCase(cases)).toEqual(wanted);
      expect((await store.get(`/runs/${run.id}`)).body.summary.rejected).toBe(0);
    }),
    { seed: 19, numRuns: 5 },
  );
});

test("events in a file rate its chats too, for a filter and as known failures", async () => {
  const chats = [{ id: "one" }, { id: "two" }, { id: "case", conversation_id: "three" }].map((labels) =>
    JSON.stringify(chat([user(`Hello, ${labels.id}.`), says("Hello.")], labels)),
  );
  const events = otlpFile(["one", "three"].map((id) => event("thumbs", "down", ofConversation(id))));
  const [store, when] = [testStore(), [{ key: "feedback.thumbs", value: "down" }]];
  const file = `${chats.join("\n")}\n${events}`;
  const { evaluated } = await store.runFile(file, { knownFailures: { when, ids: [] } });
  const known = evaluated.filter(({ result }) => result.diagnosis?.knownFailure);
  expect([evaluated.length, known.map(({ result }) => result.caseId).sort()]).toEqual([3, ["case", "one"]]);
  expect((await store.runFile(file, { filters: { where: when } })).cases).toHaveLength(2);

  await store.upload(chats.join("\n"));
  expect(await store.upload(events)).toMatchObject({ rejected: 0 });
  const rated = (await store.sessions()).filter(({ feedback }) => feedback);
  expect(rated.map(({ caseId }) => caseId).sort()).toEqual(["case", "one"]);
});

test("a session that only a run holds is rated by any of its ids, and loses an earlier rating's label", async () => {
  const store = testStore();
  const earlier = event("stars", 1, { ...ofConversation("a"), "gen_ai.evaluation.score.label": "poor" });
  const named = chat([user("Hello."), says("Hello.")], { id: "case", conversation_id: "talk" });
  await (await store.runFile(`${JSON.stringify(named)}\n${otlpFile([...answered("a"), earlier])}`)).index();
  for (const id of [{ conversationId: "talk" }, { responseId: "a-2" }])
    await store.post("/feedback", { ...id, name: "stars", value: 5 });
  const found = await store.sessions("attribute=feedback.stars=5");
  const five = { "feedback.stars": 5 };
  expect(found.map(({ feedback }) => feedback)).toEqual([five, five]);
  expect(byCase((await store.runStored({ filter: {} })).cases)).toEqual({ a: five, case: five });
});

test.each([[{ level: "personal", fields: ["name", "value", "label", "id"] }], [{ level: "secrets", fields: [] }]])(
  "a rating finds its session and keeps its name and value under the masking %j",
  async (masking) => {
    const store = testStore({ platform: { masking } });
    const ids = ["+1 415 555 2671", "4155552671", "4111111111111111", "whatsapp:+14155552671", "10.1.2.3"];
    await store.send(ids.flatMap((id) => answered(id)));
    await store.upload(ids.map((id) => JSON.stringify(chat([user("Hi."), says("Hi.")], { id }))).join("\n"));
    for (const id of ids) {
      await store.post("/feedback", { conversationId: id, name: "thumbs", value: "down" });
      await store.send([event("stars", 1, ofConversation(id))]);
    }
    const feedback = { "feedback.thumbs": "down", "feedback.stars": 1 };
    expect((await store.sessions()).map((row) => row.feedback)).toEqual([...ids, ...ids].map(() => feedback));
    expect((await store.runStored({ filter: {} })).cases.map(ratedIn)).toEqual([...ids, ...ids].map(() => feedback));
  },
);

test("a chat that an earlier release stored is rated by its conversation's id", async () => {
  const store = testStore();
  const { catalog } = store.platform;
  await store.upload(JSON.stringify(chat([user("Hello."), says("Hello.")], { id: "case", conversation_id: "talk" })));
  await catalog.delete(POINTERS, [maskedAnchorOf("conversation", "talk", undefined)]);
  await catalog.delete(SESSION_TERMS, [(await store.sessions())[0].id]);
  await store.background();
  await store.post("/feedback", { conversationId: "talk", name: "stars", value: 5 });
  expect(await store.sessions()).toMatchObject([{ feedback: { "feedback.stars": 5 } }]);
});

test("a run keeps the newest ratings, and says how many it left out", async () => {
  const limit = jest.replaceProperty(RATING_LIMITS, "inRun", 2);
  const store = testStore();
  const ids = ["b", "a", "c"];
  const events = ids.map((id, second) => event("n", 1, { ...ofConversation(id), second }));
  const { run, cases } = await store.runFile(otlpFile([...ids.flatMap((id) => answered(id)), ...events]));
  limit.restore();
  expect(byCase(cases)).toEqual({ a: { "feedback.n": 1 }, b: {}, c: { "feedback.n": 1 } });
  const rejected = await store.app.request(`/api/v1/runs/${run.id}/files/rejected.jsonl`);
  expect(await rejected.text()).toContain("the oldest 1 was left out");
});

test("a custom metric's prompt gets an attribute that it names, also a rating", () => {
  expect(fillerOf("attributes.feedback.note")({ case: { attributes: { "feedback.note": "Curt" } } })).toContain("Curt");
});

test("lossmap's own scores, sent back, rate nothing and leave their sessions as they were", async () => {
  const store = testStore();
  await store.send(answered("a"));
  const before = await store.sessions();
  const { run } = await store.runStored({ filter: {} });
  const exported = await (await store.app.request(`/api/v1/runs/${run.id}/export?format=otlp`)).text();
  expect(exported).toContain(EVENT);
  expect(await (await store.postRaw("/v1/logs", exported.trim())).json()).toEqual({});
  expect([await store.sessions(), await rowsIn(store)]).toEqual([before, 0]);
  expect(byCase((await store.runFile(otlpFile(answered("a")) + exported)).cases)).toEqual({ a: {} });
});

test("what is over a limit, or rates nothing, is refused with its cause", async () => {
  const store = testStore();
  const rate = (more) => store.post("/feedback", { conversationId: "a", name: "thumbs", value: 1, ...more });
  const wrong = {
    name: ["", "a=b", "x".repeat(101)],
    value: [null, {}, " ", "x".repeat(201)],
    comment: ["x".repeat(2001)],
  };
  for (const [field, values] of Object.entries({ ...wrong, conversationId: [undefined, ""] })) {
    for (const value of values) expect((await rate({ [field]: value })).body.error.fields[0].field).toBe(field);
  }
  for (let at = 0; at < RATING_LIMITS.names; at++) await rate({ name: `name-${at}` });
  expect((await rate({})).body.error.message).toMatch(/50 names/);
  expect((await rate({ name: "name-0", value: 2 })).status).toBe(200);

  const { resourceLogs } = exportRequest([
    event("thumbs", "down"),
    event("", 1, ofConversation("b")),
    event("tone", undefined, { ...ofConversation("b"), "error.type": "timeout" }),
  ]);
  expect(await (await store.postRaw("/v1/logs", JSON.stringify({ resourceLogs }))).json()).toEqual({
    partialSuccess: { rejectedLogRecords: "2", errorMessage: expect.stringContaining("does not say what it rates") },
  });

  await store.send(answered("b"));
  store.platform.catalog.count = async () => RATING_LIMITS.waiting;
  expect([(await rate({ conversationId: "c" })).status, (await rate({ conversationId: "b" })).status]).toEqual([
    429, 200,
  ]);
});

test("a rating that no session comes for expires, and one that has a session stays", async () => {
  const clock = testClock();
  const store = testStore({ platform: { clock } });
  for (const conversationId of ["soon", "late"]) await store.post("/feedback", { conversationId, name: "n", value: 1 });
  for (const [days, id] of [
    [6, "soon"],
    [2, "late"],
    [30, "last"],
  ]) {
    await clock.sleep(days * DAY);
    await store.background();
    await store.send(answered(id));
  }
  expect((await store.sessions()).flatMap(({ caseId, feedback }) => (feedback ? caseId : []))).toEqual(["soon"]);
  expect(await rowsIn(store)).toBe(1);
});

test("a comment is masked as its conversation is, and a masked id still finds its session", async () => {
  const masking = { level: "personal", fields: ["customer", "gen_ai.conversation.id"] };
  const store = testStore({ platform: { masking } });
  const comment = "Quillfeather here, write to me at ann@example.com";
  await store.post("/feedback", { conversationId: "order-77123", name: "Thumbs", value: "Down", comment });
  const records = answered("order-77123").map((each) => ({
    ...each,
    attributes: { ...each.attributes, customer: "Quillfeather" },
  }));
  await store.send(records);
  await store.post("/feedback", { conversationId: "order-77123", name: "stars", value: 2 });
  const [row] = await store.sessions();
  const feedback = { "feedback.Thumbs": "Down", "feedback.stars": 2 };
  expect(row.feedback).toEqual(feedback);
  const shown = (await store.session(row.id)).ratings.find((each) => each.comment).comment;
  expect(shown).toMatch(/^\[.*\] here, write to me at \[.*\]$/);
  expect(["Quillfeather", "ann@example", "order-77123"].flatMap(store.filesWith)).toEqual([]);
  const file = otlpFile([...records, event("Thumbs", "Down", ofConversation("order-77123"))]);
  expect(ratedIn((await store.runFile(file, { masking })).cases[0])).toEqual({ "feedback.Thumbs": "Down" });
});

const said = { "gen_ai.evaluation.explanation": COMMENT, "user.id": "u-7", traceId: ELSEWHERE };
const ERASERS = {
  "deleting its session": async (store) => store.call("DELETE", `/sessions/${(await store.sessions("id=a"))[0].id}`),
  "forgetting its session": ({ platform }) => forget(platform, { kind: "session", ids: ["a"] }, {}),
  "forgetting its user": ({ platform }) => forget(platform, { kind: "user", ids: ["u-7"] }, {}),
};

test.each(Object.entries(ERASERS))("%s erases a rating, with those that it replaced", async (_, erase) => {
  const store = testStore();
  await store.send([...answered("a"), ...answered("b")]);
  await store.send([event("thumbs", "up", { ...ofConversation("a"), ...said, traceId: "d".repeat(32) })]);
  await store.send([event("thumbs", "down", { ...ofConversation("a"), ...said, second: 1 })]);
  await store.send([event("stars", 1, { "gen_ai.response.id": "a-1", ...said })]);
  await store.post("/feedback", { conversationId: "b", name: "thumbs", value: "up" });
  expect(store.filesWith(COMMENT)).not.toEqual([]);
  await erase(store);
  expect([store.filesWith(COMMENT), await rowsIn(store)]).toEqual([[], 1]);
  expect((await store.sessions()).flatMap(({ caseId, feedback }) => (feedback ? caseId : []))).toEqual(["b"]);
});

test("forget reaches a rating that waits, and prune those of the sessions that went with its runs", async () => {
  const store = testStore();
  const rate = (conversationId) => store.post("/feedback", { conversationId, name: "n", value: 1, comment: COMMENT });
  await rate("waiting");
  expect(await forget(store.platform, { kind: "session", ids: ["waiting"] }, {})).toMatchObject({ ratings: 1 });
  await (await store.runFile(otlpFile(answered("a")))).index();
  await rate("a");
  expect((await detailOf(store, "a")).ratings).toHaveLength(1);
  await prune(store.platform, new Date(Date.now() + 1).toISOString(), {});
  expect([store.filesWith(COMMENT), await rowsIn(store)]).toEqual([[], 0]);
});
