import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { readResults } from "../../../shared/engine/files/result-files.js";
import { allRuns } from "../../../shared/engine/runs/find-run.js";
import { createJudges } from "../../../shared/evaluate/judge/judges.js";
import { tendRated } from "../../../shared/live/monitors/rated/tend.js";
import { getMonitor } from "../../../shared/live/monitors/rows.js";
import { loopbackJudge } from "../../functions/api/setup.js";
import { answerTo, fail, isDiagnosis } from "../../support/scripted-judge.js";
import { runsOf, seedRanges } from "../../support/seeds.js";
import { PRODUCERS } from "../../support/telemetry/producers.js";
import { AGENT, BASE_TIME, play } from "../../support/telemetry/script.js";
import { sessions, turnsOf, watch } from "./setup.js";

const badRatings = { name: "thumbs", values: ["Dreadful", 0] };
const CAUSE = "It names a shelf that no tool gave.";

const rate = (site, conversationId: string, value: unknown = "dreadful") =>
  site.post("/feedback", { conversationId, name: "thumbs", value, comment: "Dreadful service." });
const ratedOf = async (site) => (await site.get(`${site.path}/rated`)).body;
const statesOf = async (site) =>
  Object.fromEntries((await ratedOf(site)).items.map(({ caseId, state }) => [caseId, state]));

async function rounds(site, count: number, minutes = 10) {
  for (let round = 0; round < count; round++) await site.after(minutes);
}

/** Fails the sessions whose id says so, and finds a cause in any that it is asked to diagnose. */
function answer(request) {
  const cause = fail({ rationale: CAUSE, problem: "Invents a shelf", pattern: "incomplete_execution" });
  const rulings = request.user.includes("failing") ? { g1: fail() } : {};
  return { answer: answerTo(request, { rulings, diagnosis: { cause } }) };
}

async function judged(wanted, handler = answer) {
  const { server, spec } = await loopbackJudge(handler, "unlisted");
  const site = await watch({ metrics: ["multi_turn_task_success"], ...wanted }, { settings: { judge: spec } });
  site.platform.judges = createJudges(
    { ...site.platform, clock: { now: site.clock.now, sleep: () => setTimeout(2) } },
    {},
  );
  return { site, requests: server.requests };
}

/** All that the sample gives, without the ids that differ from home to home. */
async function figuresOf(site) {
  const { id, totals, alerts } = await site.monitor();
  const row = await getMonitor(site.platform.catalog, id);
  const paths = [`/dashboard?agent=${AGENT}`, `/causes?agent=${AGENT}`, "/clusters"];
  const pages = await Promise.all(paths.map(site.get));
  expect(pages.map(({ status }) => status)).toEqual([200, 200, 200]);
  const all = { totals, alerts, trends: row.trends, cycles: await site.cycles(), judged: await site.judged() };
  const text = JSON.stringify({ ...all, pages: pages.map(({ body }) => body) });
  return JSON.parse(text.replaceAll(id, "ID"));
}

test.each(seedRanges(1, 10))(
  "whatever is rated and when, the sample's figures are those with no rating: %s",
  async (_, range) => {
    const session = fc.record({
      bad: fc.boolean(),
      round: fc.nat(2),
      rating: fc.option(fc.record({ value: fc.constantFrom("dreadful", 0, "fine"), round: fc.nat(7) }), { freq: 4 }),
    });
    const settings = fc.record({ samplingRate: fc.constantFrom(0.5, 0.7), cap: fc.constantFrom(50, 3) });
    const kinds = new Set();
    await fc.assert(
      fc.asyncProperty(fc.array(session, { minLength: 4, maxLength: 8 }), settings, async (drawn, wanted) => {
        // These are rated badly before, during and after their cycles, whatever is drawn.
        const fixed = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => ({
          bad: at % 2 === 0,
          round: at % 3,
          rating: { value: 0, round: at },
        }));
        const all = [...fixed, ...drawn];
        const [plain, rated] = [await watch(wanted), await watch({ ...wanted, badRatings })];
        for (let round = 0; round < 13; round++) {
          for (const [at, { bad, rating, ...own }] of all.entries()) {
            if (rating?.round === round) await rate(rated, `s-${at}`, rating.value);
            if (own.round === round)
              for (const site of [plain, rated]) await site.send(turnsOf(`s-${at}`, 1, { bad }).flat());
          }
          for (const site of [plain, rated]) await site.after(20);
        }
        expect(await figuresOf(rated)).toEqual(await figuresOf(plain));
        const wantedIds = all.flatMap(({ rating }, at) => (rating && rating.value !== "fine" ? `s-${at}` : []));
        expect(await statesOf(rated)).toEqual(Object.fromEntries(wantedIds.map((id) => [id, "diagnosed"])));
        const sampled = (await rated.judged()).flat();
        for (const { caseId, runId } of (await ratedOf(rated)).items)
          kinds.add(`${sampled.includes(caseId)} ${runId.includes("rated")}`);
      }),
      { seed: 19, ...runsOf(range) },
    );
    // Failed in the sample, passed in it, and left out of it.
    expect(kinds).toEqual(new Set(["true false", "true true", "false true"]));
  },
);

test("a cause that only they show is listed apart, can be triaged, and comes back after a fix", async () => {
  const site = await watch({ badRatings, filters: { turns: { min: 2 } } });
  const causes = async (query = "") => (await site.get(`/causes?agent=${AGENT}${query}`)).body;
  async function complain(...ids: string[]) {
    for (const id of ids) {
      await rate(site, id);
      const offset = BigInt(site.clock.now() + 1000) * 1_000_000n - BASE_TIME;
      await site.send(turnsOf(id, 1, { bad: true, offset }).flat());
    }
    await rounds(site, 3, 40);
  }
  await site.send(turnsOf("fine", 2).flat());
  await complain("first", "second");
  expect(await causes()).toMatchObject({ items: [], totals: { scored: 1, failed: 0 }, views: { rated: 1, to_do: 1 } });
  const [cause] = (await causes("&view=rated")).items;
  expect(cause).toMatchObject({ rated: 2, explains: 0, cases: 0, days: [], runId: expect.stringContaining("rated") });
  expect((await site.get(`/dashboard?agent=${AGENT}`)).body.clusters).toEqual([]);
  for (const period of ["since=2099-01-01", "until=2001-01-01"]) expect((await causes(`&${period}`)).views.all).toBe(0);

  await site.call("PATCH", `/clusters/${cause.id}`, { name: "Teleports", status: "fixed" });
  await complain("third");
  expect((await causes("&view=to_do")).items).toMatchObject([{ title: "Teleports", standing: "returned", rated: 3 }]);
  await site.call("DELETE", `/runs/${cause.runId}`);
  expect((await causes("&view=rated")).items).toMatchObject([{ rated: 1 }]);

  await site.send(turnsOf("sampled", 2, { bad: true }).flat());
  await rounds(site, 2, 40);
  expect((await causes()).items).toMatchObject([{ id: cause.id, title: "Teleports", rated: 0, cases: 1, of: 2 }]);
});

test("a sampled session is not paid for twice, and no prompt holds its rating", async () => {
  const { site, requests } = await judged({ badRatings });
  // Instructions that differ by session would get another rulebook in a run of one.
  const talk = (id: string, at: number) => {
    const instructions = `You help readers find books. Check the shelf before you promise one. The reader has card ${7000 + at}.`;
    return play(
      { id, turns: [{ user: `Is Emma in? ${id}`, steps: [{ text: "On shelf B.", instructions }] }] },
      PRODUCERS.genAiSpans,
    );
  };
  await rate(site, "failing");
  await site.send(["failing", "passing", "other", "fourth"].flatMap(talk));
  await site.after();
  await rounds(site, 2);
  const [paid, { totals }] = [requests.length, await site.monitor()];
  expect(await ratedOf(site)).toMatchObject({ items: [{ state: "diagnosed", runId: (await site.cycles())[0].runId }] });

  await rate(site, "passing", 0);
  await rounds(site, 3);
  const again = requests.slice(paid).filter(({ schemaName }) => !["causes", "cluster"].includes(schemaName));
  expect(again.map(isDiagnosis)).toEqual([true]);
  expect((await ratedOf(site)).items[0]).toMatchObject({ caseId: "passing", value: 0, diagnosis: { summary: CAUSE } });
  expect((await site.monitor()).totals).toEqual(totals);
  expect(JSON.stringify(requests)).not.toMatch(/dreadful|thumbs/i);
});

test("a rating that an invented argument happens to match changes no check", async () => {
  const site = await watch();
  const talk = (id: string) => {
    const steps = [
      { calls: [{ name: "find", args: { title: "QX-48213" }, raises: "Not found" }] },
      { text: "It is in." },
    ];
    return play({ id, turns: [{ user: "Is Emma in?", steps }] }, PRODUCERS.genAiSpans);
  };
  await rate(site, "rated", "QX-48213");
  await site.send(["rated", "unrated"].flatMap(talk));
  await site.after();
  const patterns = [];
  const run = await site.platform.state.getRun((await site.cycles())[0].runId);
  for await (const { losses } of readResults(site.platform.blobs, run))
    patterns.push(losses.map(({ pattern }) => pattern));
  expect(patterns).toEqual([patterns[0], patterns[0]]);
  expect(patterns[0]).toContain("hallucination_of_parameter_value");
});

test("they use a quarter of the daily cap, the sample goes on, and the rest are diagnosed on later days", async () => {
  const { site, requests } = await judged({ badRatings, dailyCalls: 24, filters: { turns: { min: 2 } } });
  await site.send(sessions("rated", 3));
  for (let at = 0; at < 3; at++) await rate(site, `rated-${at}`);
  await site.after();
  await rounds(site, 3);
  expect([requests.length, (await ratedOf(site)).holdUp]).toEqual([6, expect.stringContaining("25%")]);

  await site.send([0, 1, 2].flatMap((at) => turnsOf(`sampled-${at}`, 2).flat()));
  await site.after();
  expect(await site.monitor()).toMatchObject({ alerts: [], totals: { seen: 6, sampled: 3, judged: 3 } });
  await rounds(site, 4, 24 * 60);
  expect(Object.values(await statesOf(site))).toEqual(["diagnosed", "diagnosed", "diagnosed"]);

  await rounds(site, 2, 31 * 24 * 60);
  expect([
    (await ratedOf(site)).items,
    (await allRuns(site.platform.state)).filter(({ monitor }) => monitor.rated),
  ]).toEqual([[], []]);
});

test("they leave the sample what it used the day before [long]", async () => {
  const { site, requests } = await judged({ badRatings, dailyCalls: 16, filters: { turns: { max: 1 } } });
  for (const day of ["a", "b"]) {
    if (day === "b") {
      await site.send(turnsOf("rated", 2).flat());
      await rate(site, "rated");
      await site.after();
      await rounds(site, 2);
    }
    await site.send(sessions(day, 7));
    await site.after();
    expect(await site.monitor()).toMatchObject({ alerts: [], lastCycle: { counts: { judged: 7 } } });
    await site.clock.sleep(day === "a" ? 24 * 3_600_000 : 0);
  }
  expect(requests.length).toBeLessThanOrEqual(2 * 16);
  expect(await statesOf(site)).toEqual({ rated: "running" });
});

test("a process that dies at any step of a batch, beside another, starts it once", async () => {
  const site = await watch({ badRatings, filters: { turns: { min: 2 } } });
  await site.send(sessions("s", 2));
  for (const id of ["s-0", "s-1"]) await rate(site, id);
  await site.after();
  await site.clock.sleep(10 * 60_000);
  let [steps, hasDied] = [0, true];
  while (hasDied) {
    let left = ++steps;
    hasDied = false;
    const mortal = (port) =>
      new Proxy(port, {
        get: (target, name) => {
          hasDied ||= left-- < 0;
          return hasDied ? () => Promise.reject(new Error("Died.")) : target[name].bind(target);
        },
      });
    const { catalog, state } = site.platform;
    const server = { ...site.server, platform: { ...site.platform, catalog: mortal(catalog), state: mortal(state) } };
    const tend = async () => tendRated(server, await getMonitor(catalog, (await site.monitor()).id));
    await Promise.allSettled([tend(), tend()]);
  }
  await rounds(site, 2);
  expect(steps).toBeGreaterThan(10);
  expect(await statesOf(site)).toEqual({ "s-0": "diagnosed", "s-1": "diagnosed" });
  expect(await allRuns(site.platform.state)).toHaveLength(1);
});

test("they wait while the sample needs the whole cap, and one whose rating turns good waits no more [long]", async () => {
  const { site } = await judged({ badRatings, dailyCalls: 4 });
  await site.send(sessions("s", 3));
  for (const id of ["s-0", "s-1"]) await rate(site, id);
  await site.after();
  await site.after(24 * 60);
  await rounds(site, 2);
  expect(await ratedOf(site)).toMatchObject({ holdUp: expect.stringContaining("The sample comes first") });
  expect(await statesOf(site)).toEqual({ "s-0": "waiting", "s-1": "waiting" });
  await rate(site, "s-1", "fine");
  await site.edit({ dailyCalls: 100 });
  await site.after(24 * 60);
  await rounds(site, 2);
  expect(await statesOf(site)).toEqual({ "s-0": "diagnosed" });
});

test("a cycle whose run is resumed is counted anew, once, whatever cycles came after it", async () => {
  let isDown = true;
  const { site } = await judged({}, (request) => (isDown ? { fault: "blocked" } : answer(request)));
  for (const prefix of ["a", "b"]) {
    await site.send(sessions(prefix, 5));
    await site.after();
  }
  expect(await site.monitor()).toMatchObject({ totals: { errored: 10 }, alerts: [{ kind: "judged_nothing" }] });
  isDown = false;
  for (const [at, { runId }] of (await site.cycles()).entries()) {
    await site.post(`/runs/${runId}/resume`);
    await rounds(site, 2, 1);
    const totals = { seen: 10, judged: 5 + 5 * at, errored: 5 - 5 * at };
    expect(await site.monitor()).toMatchObject({ totals, totalsByScope: { session: totals }, alerts: [] });
  }
  const ended = {
    counts: { judged: 5, errored: 0 },
    reason: null,
    metrics: { multi_turn_task_success: { scored: 5 } },
  };
  expect([...(await site.cycles()), (await site.monitor()).lastCycle]).toMatchObject([ended, ended, ended]);
});
