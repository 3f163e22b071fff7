import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { MONITOR_CAP, SERVER_CAP } from "../../shared/core/model/daily-cap.js";
import { requestOptions } from "../../shared/engine/runs/request-options.js";
import { createJudges } from "../../shared/evaluate/judge/judges.js";
import { simulatedClock } from "../evaluate/judge/setup.js";
import { answerWell, apiWithBucket, loopbackJudge } from "../functions/api/setup.js";
import { lendingChats } from "../support/chats.js";
import { sessions, testClock, watch } from "./monitors/setup.js";

const DAY_MINUTES = 24 * 60;
const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);
/** They go by the test's days, but really wait, since their calls are real. */
const judgesOn = (platform, { now }) => createJudges({ ...platform, clock: { now, sleep: () => setTimeout(2) } }, {});

test("whatever processes, runs and monitors call at once, no budget and no day's cap is overspent", async () => {
  const worker = fc.record({
    process: fc.nat(2),
    run: fc.nat(2),
    isPriced: fc.boolean(),
    most: fc.integer({ min: 1, max: 9 }),
    minutes: fc.integer({ min: 1, max: 4 }),
    fails: fc.boolean(),
  });
  const cap = fc.record({ dailyBudget: fc.integer({ min: 5, max: 60 }), dailyCalls: fc.integer({ min: 1, max: 9 }) });
  const codes = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(worker, { minLength: 1, maxLength: 5 }), cap, cap, async (workers, server, monitor) => {
      const clock = simulatedClock();
      const rows = new Map();
      const catalog = {
        update: async (_, key, change) => rows.set(key, change(rows.get(key)) ?? rows.get(key)).get(key),
      };
      const processes = [0, 1, 2].map(() => createJudges({ clock, log() {} }, {}));
      const runs = [
        { runId: "budgeted", usd: 30, dailyCaps: [server] },
        { runId: "dropped", usd: Infinity, dailyCaps: [server] },
        { runId: "cycle", usd: Infinity, dailyCaps: [{ ...monitor, monitorId: "m" }, server] },
      ];
      const billed = new Map();
      async function work({ process, run, isPriced, most, minutes, fails }) {
        const limits = { ...runs[run], catalog, worker: { id: `${process}`, isGone: () => false } };
        const price = isPriced ? { input: 0, output: 1e6 } : undefined;
        const spec = { provider: "function", model: "unlisted", price };
        for (let days = 0; days < 2; ) {
          const send = async () => {
            const [day, usd] = [dayOf(clock.now()), isPriced ? most / 2 : 0];
            const shares = limits.dailyCaps.flatMap(({ monitorId, dailyBudget, dailyCalls }) => [
              [`${day} ${monitorId} usd`, usd, dailyBudget],
              [`${day} ${monitorId} calls`, 1, dailyCalls],
            ]);
            for (const [name, amount, limit] of [[limits.runId, usd, limits.usd], ...shares]) {
              billed.set(name, { total: (billed.get(name)?.total ?? 0) + amount, limit });
            }
            await clock.sleep(minutes * 60_000);
            if (fails) throw new Error("Dropped.");
            return { result: true, usd };
          };
          const call = { spec, tokens: () => ({ input: 0, output: most }), stop: new AbortController().signal, send };
          const paying = processes[process].spenderOf(limits).pay(call);
          const { halt } = await paying.catch((error) => {
            expect(error.message).toBe("Dropped.");
            return {};
          });
          if (!halt) continue;
          codes.add(halt.code);
          if (!halt.until) return;
          days++;
          await clock.sleep(Date.parse(halt.until) - clock.now());
        }
      }
      await clock.run(Promise.all(workers.map(work)));
      expect([...billed].filter(([, { total, limit }]) => total > limit)).toEqual([]);
    }),
    { seed: 4, numRuns: 40 },
  );
  expect([codes.has("over_budget"), codes.has("over_daily_cap")]).toEqual([true, true]);
});

test("a server, a deployment and a monitor have a cap unless told another", async () => {
  expect(requestOptions({ judge: null, traceProjects: [] }, { budget: 1e6 }, 0).dailyCaps).toEqual([SERVER_CAP]);
  expect(await (await watch()).monitor()).toMatchObject(MONITOR_CAP);
});

test("a monitor at its cap raises an alert, and judges every session that waited once the day is over", async () => {
  const { server, spec } = await loopbackJudge(answerWell, "unlisted");
  const site = await watch({ metrics: ["safety"], dailyCalls: 3, cap: 4 }, { settings: { judge: spec } });
  site.platform.judges = judgesOn(site.platform, site.clock);
  for (const prefix of ["a", "b", "c"]) {
    await site.send(sessions(prefix, 4));
    await site.after();
  }
  await site.after(13 * 60);
  expect(server.requests).toHaveLength(3);
  expect(await site.monitor()).toMatchObject({
    alerts: [{ kind: "over_daily_cap", message: expect.stringContaining("monitor's 3 daily calls") }],
  });

  await site.after(10 * 60);
  await site.after(1);
  expect(server.requests).toHaveLength(6);
  await site.edit({ dailyCalls: 100 });
  for (let round = 0; round < 9; round++) await site.after(1);
  expect(await site.monitor()).toMatchObject({ alerts: [], totals: { seen: 12, judged: 12, errored: 0, overCap: 0 } });
  expect((await site.alerts()).map(({ kind }) => kind)).not.toContain("judged_nothing");
});

test("the price that a server is given holds a monitor to its daily budget", async () => {
  const { server, spec } = await loopbackJudge(
    (request) => ({ ...answerWell(request), outputTokens: 1000 }),
    "unlisted",
  );
  const judge = { ...spec, price: { input: 0, output: 1000 } };
  const site = await watch({ metrics: ["safety"], dailyBudget: 10 }, { settings: { judge } });
  site.platform.judges = judgesOn(site.platform, site.clock);
  await site.send(sessions("a", 12));
  await site.after();
  await site.after();
  expect((await site.monitor()).alerts).toMatchObject([{ message: expect.stringContaining("daily budget of $10.00") }]);
  expect(server.requests.length).toBeLessThanOrEqual(10);
});

test("a server's runs share its budget, tell of it once, and go on the next day unless cancelled", async () => {
  const { server, spec } = await loopbackJudge((request) => ({ ...answerWell(request), outputTokens: 8000 }));
  const [clock, logs] = [testClock(), []];
  const api = apiWithBucket({ judge: spec, dailyBudget: 0.02 });
  const log = (entry) => logs.push(entry);
  Object.assign(api.platform, { clock, log, judges: judgesOn(api.platform, clock) });
  const chats = lendingChats(8);
  const first = await api.evaluate(chats.slice(0, 5), { id: "first", metrics: ["safety"] });
  const second = await api.evaluate(chats.slice(5), { id: "second", metrics: ["safety"] });
  expect([first, second].map(({ summary }) => summary.reasonCode)).toEqual(["over_daily_cap", "over_daily_cap"]);
  expect(first.summary.judge.costUsd + second.summary.judge.costUsd).toBeLessThanOrEqual(0.02);
  expect(logs.filter(({ event }) => event === "daily_cap_reached")).toHaveLength(1);

  await api.post("/runs/second/cancel");
  await clock.sleep(DAY_MINUTES * 60_000);
  await api.work();
  await api.work();
  const states = ["second", "first"].map(async (id) => (await api.get(`/runs/${id}`)).body.state);
  expect(await Promise.all(states)).toEqual(["cancelled", "succeeded"]);
  expect(server.requests).toHaveLength(5);
});
