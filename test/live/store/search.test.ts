import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { openHome } from "../../../shared/adapters/local/home.js";
import { KNOWN_CLUSTERS } from "../../../shared/core/catalog/clusters.js";
import { SESSION_TERMS } from "../../../shared/core/catalog/sessions.js";
import { migrateClusters, splitIdOf } from "../../../shared/diagnose/history/format-1.js";
import { forget } from "../../../shared/live/erase/forget.js";
import { prune } from "../../../shared/live/erase/prune.js";
import { phrasesIn, phrasesWanted, termOf } from "../../../shared/live/store/search/terms.js";
import { calls, chat, lendingChats, says, user } from "../../support/chats.js";
import { jsonl } from "../../support/telemetry/read-all.js";
import { workspace } from "../../support/workspace.js";
import { talk, testStore, traceIdsOf } from "./setup.js";

const said = (id: string, text: string, more = {}) => chat([user("Hello"), says(text)], { id, ...more });
const ask = async (store, query) => (await store.get(`/sessions?${new URLSearchParams(query)}`)).body;

async function found(store, query) {
  const { items, total, unsearched } = await ask(store, typeof query === "string" ? { search: query } : query);
  expect([total, unsearched]).toEqual([items.length, null]);
  return items.map(({ caseId }) => caseId).sort();
}

describe("words", () => {
  const store = testStore();
  beforeAll(() =>
    store.upload(
      jsonl([
        said("order", 'Order **ABC-123** is "late" AND lost; write to ann@example.com by 2026-05-04.'),
        said("other", "ABC-124, XYZ-123, ann@example.org and bob@example.com. Not on 2026-05-05 or 2025-05-04."),
        said("french", "Le Café de la Straße, ΟΔΟΣ, don’t 🚲 2027-01-02T09:30Z"),
        said("chinese", "我想申请退款。订单号A77"),
        said("japanese", "パスワードを忘れました。ｶﾞｲﾄﾞ"),
        said("forms", "Refunded, cancelled, non-returnable. Возврата, Erstattungen"),
        chat(
          [
            user("Go"),
            calls("f", { errors: [] }, JSON.stringify(JSON.stringify({ a: "encoded\ntwice" }))),
            says('{"answer": "No.\\nDenied: cr\\u00e8me"}'),
          ],
          { id: "json" },
        ),
        said("korean", "환불을 원합니다"),
        chat(
          [user("Look"), calls("find_book", { title: "Emma" }, '{"note": "one\\nshelved \\u00e9clair"}'), says("Done")],
          { id: "tools" },
        ),
      ]),
    ),
  );

  test.each([
    ["abc-123", ["order"]],
    ["123", ["order", "other"]],
    ["ANN@example.com", ["order"]],
    ["2026-05-04", ["order"]],
    ["2027-01-02", ["french"]],
    ['"lost" late', ["order"]],
    ["AND", ["order", "other"]],
    ["late OR Emma", []],
    ["lost -late", ["order"]],
    ['NOT "bob', ["other"]],
    ["lo*", []],
    ["refund cancel", ["forms"]],
    ["возврат ERSTATT", ["forms"]],
    ["non-return", ["forms"]],
    ["refunds", []],
    ["fund", []],
    ["abc-12", []],
    ["202", []],
    ["denied crème errors", ["json"]],
    ["twice", ["json"]],
    ["*", []],
    ["terms:x') --\0", []],
    ["cafe STRASSE οδός don't", ["french"]],
    ["Cafe\u0301 🚲", ["french"]],
    ["退款", ["chinese"]],
    ["申请退款 a77", ["chinese"]],
    ["款退", []],
    ["パスワード ガイド", ["japanese"]],
    ["ハスワード", []],
    ["환불", ["korean"]],
    ["find_book emma shelved eclair", ["tools"]],
  ])("%j finds %j", async (search, ids) => {
    expect(await found(store, search)).toEqual(ids);
  });

  test("a blank search lists all, and a long one is refused", async () => {
    expect(await found(store, "  ")).toHaveLength(9);
    expect((await store.get(`/sessions?search=${"a".repeat(501)}`)).status).toBe(400);
  });

  test("whatever is copied from a text between two spaces finds it, in capitals too", () => {
    const piece = fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ unit: fc.constantFrom(..."aB1-_.@éß退パ*") }));
    const property = fc.property(fc.array(piece, { minLength: 1 }), fc.nat(), (pieces, at) => {
      const indexed = phrasesIn(pieces.join(" "));
      const copied = pieces.slice(at % pieces.length).join(" ");
      expect(phrasesWanted(`${copied} ${copied.toUpperCase()}`).filter((phrase) => !indexed.has(phrase))).toEqual([]);
    });
    fc.assert(property, { seed: 19, numRuns: 300 });
  });
});

test("terms that are nearly alike have different hashes", () => {
  const terms = Array.from({ length: 100_000 }, (_, at) => termOf("words", at.toString(at % 2 ? 10 : 36), `${at % 2}`));
  expect(new Set(terms).size).toBe(terms.length);
  expect(termOf("attribute", "ab", "c")).not.toBe(termOf("attribute", "a", "bc"));
});

describe("filters", () => {
  const store = testStore();
  const ids = (...numbers: number[]) => numbers.map((number) => `chat-${number}`).sort();
  const clusterOf = {};
  beforeAll(async () => {
    const chats = lendingChats(12).map((each, at) => ({
      ...each,
      metadata: { ...each.metadata, userId: `U-${at % 4}` },
    }));
    await store.upload(jsonl([...chats, said("new", "Hi")]));
    const knownFailures = { when: [], ids: ["chat-3"] };
    const { index, evaluated } = await store.runFile(jsonl(chats), { knownFailures });
    await index();
    for (const { result } of evaluated) clusterOf[result.caseId] = result.losses[0]?.clusterId;
  });

  test("each finds its sessions, and all that are given must hold", async () => {
    const failed = await found(store, { outcome: "failed", metric: "tool_use_quality" });
    expect(failed).toEqual(expect.arrayContaining(ids(0, 6)));
    expect(await found(store, { outcome: "failed" })).toEqual([...failed, "chat-3"].sort());
    expect((await ask(store, { outcome: "known_failure" })).items).toMatchObject([
      { caseId: "chat-3", knownFailure: true },
    ]);
    expect(await found(store, { outcome: "not_evaluated" })).toEqual(["new"]);
    expect(await found(store, { metric: "tool_use_quality" })).toHaveLength(12);
    expect(await found(store, { user: "u-2" })).toEqual(ids(2, 6, 10));
    expect(await found(store, { attribute: "branch = 1" })).toEqual(ids(1, 4, 7, 10));
    expect(await found(store, { attribute: "branch" })).toHaveLength(12);
    expect(
      await found(store, [
        ["attribute", "branch=1"],
        ["attribute", "userId=U-2"],
      ]),
    ).toEqual(ids(10));
    expect(await found(store, { cluster: clusterOf["chat-0"] })).toEqual(ids(0, 6));
    const all = { search: "sorry", user: "U-2", outcome: "failed", agent: "desk", agentVersion: "v0", id: "chat-6" };
    expect(await found(store, { ...all, since: "2026-05-07", until: "2026-05-08" })).toEqual(ids(6));
    for (const miss of [
      { agent: "x" },
      { agentVersion: "v1" },
      { id: "chat-0" },
      { id: "x" },
      { until: "2026-05-07" },
    ]) {
      expect(await found(store, { ...all, ...miss })).toEqual([]);
    }
  });

  test("a cluster takes in those that are merged into it", async () => {
    await store.post(`/clusters/${clusterOf["chat-1"]}/merge`, { into: clusterOf["chat-0"] });
    expect(await found(store, { cluster: clusterOf["chat-0"] })).toEqual(ids(0, 1, 6, 7));
  });

  test("pages come newest first, and an evaluation takes just the sessions on them", async () => {
    const filter = { search: "renewed two", agentVersion: "v1" };
    const first = await ask(store, { ...filter, limit: 4 });
    const second = await ask(store, { ...filter, limit: 4, cursor: first.next });
    const listed = [...first.items, ...second.items].map(({ caseId }) => caseId);
    expect([listed.length, first.total, second.next]).toEqual([6, 6, null]);
    expect(listed.slice(0, 4)).toEqual(["chat-9", "chat-7", "chat-5", "chat-3"]);
    expect((await store.runStored({ filter })).cases.map(({ id }) => id).sort()).toEqual(listed.sort());
    const ofTraces = await store.post("/runs", { scope: "trace", source: { stored: { filter } } });
    expect(ofTraces.body.error.message).toContain("whole sessions");
  });
});

test("a session that grows, or is joined from parts that came apart, is found by all its words", async () => {
  const store = testStore();
  const records = talk(null, ["alpha", "beta", "gamma"]);
  const [first, second, third] = traceIdsOf(records).map((id) => records.filter(({ traceId }) => traceId === id));
  await store.send(first);
  expect([await found(store, "alpha"), await found(store, "gamma")]).toEqual([[expect.any(String)], []]);
  await store.send(third);
  await store.background();
  await store.send(second);
  expect([await found(store, "alpha beta gamma"), await found(store, "gamma")]).toEqual([
    [first[0].traceId],
    [first[0].traceId],
  ]);
});

test("a conversation that is uploaded again is found by its new attributes alone", async () => {
  const store = testStore();
  for (const plan of ["free", "pro"]) {
    await store.upload(jsonl([said("one", "Hi", { metadata: { plan } })]));
    expect(await found(store, { attribute: `plan=${plan}` })).toEqual(["one"]);
  }
  expect(await found(store, { attribute: "plan=free" })).toEqual([]);
});

test("a session is found by its latest rating", async () => {
  const store = testStore();
  await store.send(talk("rated", ["Hi"]));
  for (const value of ["up", "down"]) {
    await store.post("/feedback", { conversationId: "rated", name: "thumbs", value });
    expect(await found(store, { attribute: `feedback.thumbs=${value}` })).toEqual(["rated"]);
  }
  expect(await found(store, { attribute: "feedback.thumbs=up" })).toEqual([]);
});

test("what a search cannot see is counted, and no evaluation starts from such a search", async () => {
  const store = testStore();
  await store.upload(
    jsonl([said("short", "Hi"), said("long", Array.from({ length: 50 }, (_, at) => `w${at}`).join(" "))]),
  );
  const { blobs, catalog } = store.platform;
  blobs.read = () => Promise.reject(new Error("The disk is away."));
  expect(await ask(store, { search: "hi" })).toMatchObject({ items: [], unsearched: { waiting: 2, inPart: 0 } });
  const refused = await store.post("/runs", { source: { stored: { filter: { search: "hi" } } } });
  expect(refused.body.error.message).toContain("still being indexed");
  delete blobs.read;
  catalog.mostTerms = 30;
  expect(await ask(store, { search: "w49" })).toMatchObject({ items: [], unsearched: { waiting: 0, inPart: 1 } });
  expect(await found(store, { outcome: "not_evaluated" })).toEqual(["long", "short"]);
});

test.each(["{", "{}"])(
  "a session whose file is damaged to %s is counted as unreadable, and holds up no run",
  async (text) => {
    const store = testStore();
    await store.upload(jsonl([said("one", "Hi")]));
    store.platform.blobs.read = async () => Buffer.from(text);
    expect(await ask(store, { search: "hi" })).toMatchObject({ items: [], unsearched: { waiting: 0, inPart: 1 } });
  },
);

test("each agent's part of a cluster of format 1 finds that agent's sessions, by any of its ids", async () => {
  const store = testStore();
  const { catalog } = store.platform;
  const rows = JSON.parse(readFileSync("test/homes/clusters-of-format-1.json", "utf8")).map((row) =>
    KNOWN_CLUSTERS.schema.parse(row),
  );
  await catalog.put(KNOWN_CLUSTERS, rows);
  await migrateClusters(catalog, rows);
  const [id, twin] = ["8bf06f76d6", "09af54b1b1"];
  const [first, second] = rows.find((row) => row.id === id).agents;
  await store.upload(jsonl([first, second].map((agent) => said(agent, "Hi"))));
  await found(store, "hi");
  for (const session of await store.sessions()) {
    const terms = `${termOf("agent", session.caseId)} ${termOf("cluster", id)}`;
    await catalog.update(SESSION_TERMS, session.id, (row) => ({ ...row, terms }));
  }
  for (const own of [id, twin]) {
    expect(await found(store, { cluster: own })).toEqual([first]);
    expect(await found(store, { cluster: splitIdOf(own, second) })).toEqual([second]);
  }
});

describe("personal data", () => {
  const NAME = termOf("words", "quillfeather");
  const CHATS = jsonl([said("private", "Dear Quillfeather", { metadata: { user_id: "u-7" } }), ...lendingChats(3)]);
  // The full-text index writes a term without the start that it shares with the one before.
  const filesWithTerm = (store, term = NAME) => store.filesWith(term.slice(3));

  test("only masked text is indexed, also once the server masks more", async () => {
    const store = testStore({ platform: { masking: { level: "secrets", fields: [] } } });
    await store.send(talk("mail", ["My card is 4111111111111111, write to ann@example.com"]));
    expect([await found(store, "4111111111111111"), await found(store, "ann@example.com")]).toEqual([[], ["mail"]]);
    store.platform.masking = { level: "personal", fields: [] };
    expect([await found(store, "ann@example.com"), await found(store, "write")]).toEqual([[], ["mail"]]);
    expect(filesWithTerm(store, termOf("words", "ann example com"))).toEqual([]);
    const { case: shown } = await store.session((await store.sessions())[0].id);
    expect(await found(store, /\[email:\w+\]/.exec(JSON.stringify(shown))[0])).toEqual(["mail"]);
  });

  test.each([
    ["deleting", async (store) => store.call("DELETE", `/sessions/${(await store.sessions("id=private"))[0].id}`)],
    ["forgetting", (store) => forget(store.platform, { kind: "user", ids: ["u-7"] }, {})],
    ["pruning", (store) => prune(store.platform, "2999-01-01", {})],
  ])("%s leaves no term in the database's files", async (_, remove) => {
    const store = testStore();
    // The second run has it indexed twice.
    for (let run = 0; run < 2; run++) {
      await (await store.runFile(CHATS)).index();
      expect(await found(store, "quillfeather")).toEqual(["private"]);
    }
    expect(filesWithTerm(store)).not.toEqual([]);
    await remove(store);
    expect([filesWithTerm(store), await found(store, "quillfeather")]).toEqual([[], []]);
  });

  test("deleting a middle trace leaves none of its terms, though its session stays", async () => {
    const store = testStore();
    const records = talk("private", ["one", "Quillfeather", "three"]);
    await store.send(records);
    expect(await found(store, "quillfeather")).toEqual(["private"]);
    await store.call("DELETE", `/traces/${traceIdsOf(records)[1]}`);
    expect([filesWithTerm(store), await found(store, "three")]).toEqual([[], ["private"]]);
  });

  test("a session that is deleted while it is being read leaves no row", async () => {
    const store = testStore();
    await store.upload(jsonl([said("private", "Quillfeather")]));
    const [{ id }] = await store.sessions();
    const { blobs, catalog } = store.platform;
    blobs.read = async (key) => {
      delete blobs.read;
      const content = await blobs.read(key);
      await store.call("DELETE", `/sessions/${id}`);
      return content;
    };
    expect([await found(store, "quillfeather"), await catalog.get(SESSION_TERMS, [id])]).toEqual([[], [undefined]]);
  });
});

test.each(["format-1", "format-2"])("the sessions of a home of %s are found", async (name) => {
  const home = join(workspace().folder, "home");
  cpSync(join("test/homes", name), home, { recursive: true });
  const store = testStore({ platform: openHome(home) });
  const [{ caseId, preview }] = await store.sessions();
  expect(await found(store, preview.split(" ").slice(0, 8).join(" "))).toContain(caseId);
  expect(await found(store, { metric: "multi_turn_task_success", outcome: "failed" })).toHaveLength(2);
  const [{ id: cluster, caseCount }] = (await store.get("/runs/judged/clusters")).body.items;
  expect(await found(store, { cluster })).toHaveLength(caseCount);
});
