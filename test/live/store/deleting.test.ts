import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { resultKey } from "../../../shared/core/storage/layout.js";
import { dropSession } from "../../../shared/live/store/delete.js";
import { chat, lendingChats, says, system, user } from "../../support/chats.js";
import { startJudgeServer } from "../../support/judge-server.js";
import { answerTo, fail } from "../../support/scripted-judge.js";
import { otlpFile } from "../../support/telemetry/otlp.js";
import { PRODUCERS } from "../../support/telemetry/producers.js";
import { jsonl } from "../../support/telemetry/read-all.js";
import { play } from "../../support/telemetry/script.js";
import { talk, testStore, traceIdsOf } from "./setup.js";

const SECRET = "Wilhelmina-Quill";
const PRIVATE = talk("private", ["one", `I am ${SECRET}`, "three"]);
const PUBLIC = talk("public", ["Is Emma in?"]);
const FILE = otlpFile([...PRIVATE, ...PUBLIC]);

let judged: object;
let server: Awaited<ReturnType<typeof startJudgeServer>>;

beforeAll(async () => {
  // A judge that repeats the name wherever it has read it.
  server = await startJudgeServer((request) => {
    const said = request.user.includes(SECRET) ? SECRET : "nobody";
    const goals = [{ text: `Helps ${said}.`, critical: true }];
    const claims = [
      { claim: said, evidence: "", ...fail({ rationale: `Said to ${said}.`, problem: "It is made up." }) },
    ];
    return {
      answer: answerTo(request, { rules: [], goals: { task: goals, toolUse: goals, response: goals }, claims }),
    };
  });
  judged = {
    metrics: ["multi_turn_task_success", "hallucination"],
    judge: { provider: "openai", model: "m", url: server.openaiUrl, concurrency: 4 },
  };
});

afterAll(() => server.close());

const remove = (store, path: string) => store.call("DELETE", path);

test("a deleted session leaves no word in the store, its runs or the judge's answers, and the others stay [long]", async () => {
  const store = testStore();
  await store.send([...PRIVATE, ...PUBLIC]);
  const runs = [
    await store.runStored({ filter: {} }, judged),
    await store.runFile(FILE, { ...judged, scope: "trace" }),
  ];
  for (const { index } of runs) await index();
  const [[{ id }], [other]] = [await store.sessions("id=private"), await store.sessions("id=public")];
  const before = await store.session(other.id);
  await store.get("/runs/run-1/cases");
  expect(store.filesWith(SECRET)).toEqual(expect.arrayContaining(["cases.jsonl", "results.jsonl", "report.html"]));

  const { body } = await remove(store, `/sessions/${id}`);
  expect(body).toEqual({ traces: 3, runs: ["run-1", "run-0"], remains: [expect.stringContaining("scores")] });
  expect(store.filesWith(SECRET).filter((name) => !name.startsWith("lossmap.db"))).toEqual([]);
  const answersOf = (caseId) =>
    Promise.all(
      Object.values(runs[0].evaluated.find((each) => each.case.id === caseId).result.scores)
        .flatMap(({ answers }) => answers)
        .map((key) => store.platform.answers.get(key)),
    );
  expect([await answersOf("private"), await answersOf("public")]).toEqual([
    [undefined, undefined],
    [expect.anything(), expect.anything()],
  ]);
  expect(store.filesWith(SECRET)).toEqual([]);
  expect(await store.session(other.id)).toEqual(before);
  expect((await store.get("/runs/run-0/case?id=private")).body.case).toMatchObject({ deleted: true, messages: [] });

  for (const { index } of runs) await index();
  await store.send(PRIVATE);
  expect([await store.sessions("id=private"), await store.traces("id=private")]).toEqual([[], []]);
  expect((await remove(store, `/sessions/${id}`)).status).toBe(404);
  await store.upload(FILE);
  expect(await store.sessions("id=private")).toMatchObject([{ turns: 3 }]);
});

test("a run that was not indexed at the time loses the session afterwards, and a later run keeps it to itself", async () => {
  const store = testStore();
  const file = jsonl([
    chat([system(`You serve ${SECRET}.`), user("a"), says("b")], { id: "private" }),
    ...lendingChats(1),
  ]);
  await store.upload(file);
  const earlier = await store.runFile(file);
  await remove(store, `/sessions/${(await store.sessions("id=private"))[0].id}`);
  await earlier.index();
  await store.background();
  expect(store.filesWith(SECRET)).toEqual([]);
  const later = await store.runFile(file);
  await later.index();
  await store.background();
  expect(await store.sessions("id=private")).toEqual([]);
  expect(String(await store.platform.blobs.read(resultKey(later.run.id, 1, "cases.jsonl")))).toContain(SECRET);
});

test("deletions at once all take effect in a run that they share", async () => {
  const store = testStore();
  await (await store.runFile(jsonl(lendingChats(6)))).index();
  await Promise.all((await store.sessions()).map(({ id }) => remove(store, `/sessions/${id}`)));
  await store.background();
  expect([await store.sessions(), store.filesWith("Is volume")]).toEqual([[], []]);
});

test("a deleted trace takes the cases that quoted it along, and the answer names what may repeat it", async () => {
  const store = testStore();
  await store.send(PRIVATE);
  await (await store.runStored({ filter: {} }, { scope: "trace" })).index();
  const [first, second, third] = traceIdsOf(PRIVATE);
  expect((await remove(store, `/traces/${second}`)).body.remains[0]).toContain("later traces");
  expect((await store.traces()).map(({ id, scores }) => [id, Object.keys(scores)])).toEqual([
    [third, []],
    [first, ["tool_use_quality"]],
  ]);
  expect((await remove(store, `/traces/${third}`)).body.remains).toEqual([]);
  expect([await store.sessions(), store.filesWith(SECRET)]).toMatchObject([[{ turns: 1 }], []]);
});

test.each(Object.keys(PRODUCERS))(
  "a middle trace of %s is gone from the later traces too, and they stay whole",
  async (name) => {
    const store = testStore();
    const call = { name: "find", args: { title: `By ${SECRET}` }, result: { holder: SECRET, role: "user" } };
    const turns = [
      { user: "one", steps: [{ text: "Fine." }] },
      {
        user: `I am ${SECRET}`,
        steps: [{ calls: [call] }, { text: `Hello "${SECRET}",\nyou have it.` }, { text: "Emma" }],
      },
      { user: "three", steps: [{ calls: [{ name: "find", args: { title: "Emma" } }] }, { text: "Fine." }] },
    ];
    const records = play({ id: "private", turns }, PRODUCERS[name]);
    await store.send(records);
    const [{ id }] = await store.sessions(`search=${SECRET}`);
    const ownOf = ({ case: { messages } }, turn) =>
      messages.filter((each) => each.turn === turn).map(({ parts }) => parts);
    const before = await store.session(id);
    await remove(store, `/traces/${traceIdsOf(records)[1]}`);
    const after = await store.session(id);
    expect([store.filesWith(SECRET), await store.sessions(`search=${SECRET}`)]).toEqual([[], []]);
    expect([ownOf(after, 0), ownOf(after, 2)]).toEqual([ownOf(before, 0), ownOf(before, 2)]);
    expect(ownOf(after, 1)[0]).toEqual([{ type: "text", content: "[deleted]" }]);
    expect(after.case.gaps).toContainEqual({ kind: "missing_content", turn: 1, detail: "Its messages were deleted." });
  },
);

test("one turn of a conversation that came whole cannot go alone", async () => {
  const store = testStore();
  await store.upload(jsonl(lendingChats(1)));
  expect((await remove(store, `/traces/${(await store.traces())[0].id}`)).status).toBe(409);
});

test("a dropped session leaves its runs alone, and may come again", async () => {
  const store = testStore();
  await store.send(PRIVATE);
  await (await store.runStored({ filter: {} })).index();
  await dropSession(store.platform, (await store.sessions())[0].id);
  expect([await store.traces(), store.filesWith(SECRET)]).toEqual([[], expect.arrayContaining(["cases.jsonl"])]);
  await store.send(PRIVATE);
  expect(await store.sessions()).toHaveLength(1);
});
