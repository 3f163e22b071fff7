import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { ALL_HANDLERS } from "../../../functions/handlers.js";
import { drain } from "../../../shared/adapters/local/drain.js";
import { rankOf } from "../../../shared/ingest/case-ids.js";
import { tendMonitors } from "../../../shared/live/monitors/cycles/tend-monitors.js";
import { MINUTE } from "../../support/cloud-trace/project.js";
import { runsOf, seedRanges } from "../../support/seeds.js";
import { expectToAddUp, turnsOf, watch } from "./setup.js";

const SESSIONS = 6;
const TURNS = 2;

/** One round of a process, which stops before each call of a port until it is let through. */
function instance(server) {
  const waiting = [];
  let stopped = () => {};
  let isDone = false;
  const gated = (port) =>
    new Proxy(port, {
      get: (target, name) =>
        name === "stream"
          ? target.stream.bind(target)
          : (...args) =>
              new Promise((resolve) => {
                waiting.push({ resolve, call: () => target[name](...args) });
                stopped();
              }),
    });
  const ports = ["catalog", "state", "blobs", "queue", "gauges"].map((name) => [name, gated(server.platform[name])]);
  const platform = { ...server.platform, ...Object.fromEntries(ports) };
  tendMonitors({ ...server, platform }, new AbortController().signal).then(() => {
    isDone = true;
    stopped();
  });
  return {
    /** Says whether the round is over. */
    async step(calls: number) {
      for (let left = calls; left > 0 && !isDone; left--) {
        const { resolve, call } = waiting.shift();
        const result = call();
        await result.catch(() => {});
        resolve(result);
        if (waiting.length === 0) await new Promise((wake) => (stopped = wake));
      }
      return isDone;
    },
  };
}

const who = fc.nat(2);
const event = fc.oneof(
  { weight: 14, arbitrary: fc.record({ step: who, calls: fc.integer({ min: 1, max: 8 }) }) },
  { weight: 2, arbitrary: fc.record({ crash: who }) },
  // The root span names the agent and the conversation, so until it comes its trace lies elsewhere.
  {
    weight: 5,
    arbitrary: fc.record({ send: fc.nat(SESSIONS * TURNS - 1), part: fc.constantFrom("all", "all", "no root") }),
  },
  { weight: 4, arbitrary: fc.record({ wait: fc.constantFrom(1, 4, 11, 45) }) },
  { weight: 2, arbitrary: fc.constant({ drain: true }) },
  { weight: 1, arbitrary: fc.record({ act: fc.constantFrom("pause", "resume", "resume") }) },
  { weight: 1, arbitrary: fc.record({ edit: fc.record({ idleSeconds: fc.constantFrom(60, 600, 3600) }) }) },
);

const settings = fc.record({
  scope: fc.constantFrom("session", "trace"),
  samplingRate: fc.constantFrom(1, 1, 0.5),
  cap: fc.constantFrom(50, 50, 1),
});

test.each(seedRanges(4, 20))(
  "crashes, rival processes, late and repeated spans, pauses and edits skip nothing and count nothing twice (%s)",
  async (_, range) => {
    const traces = Array.from({ length: SESSIONS }, (_, index) => turnsOf(`s${index}`, TURNS)).flat();
    const property = fc.asyncProperty(
      settings,
      fc.array(event, { minLength: 120, maxLength: 160 }),
      async (own, events) => {
        const site = await watch({ ...own, idleSeconds: 60, everySeconds: 60 });
        const instances = [];
        for (const each of events) {
          if ("step" in each) {
            instances[each.step] ??= instance(site.server);
            if (await instances[each.step].step(each.calls)) instances[each.step] = undefined;
          } else if ("crash" in each) instances[each.crash] = undefined;
          else if ("send" in each) await site.send(traces[each.send].slice(each.part === "all" ? 0 : 1));
          else if ("wait" in each) await site.clock.sleep(each.wait * MINUTE);
          else if ("act" in each) await site.post(`${site.path}/${each.act}`);
          else if ("edit" in each) await site.edit(each.edit);
          else
            for (const run of await site.platform.state.listRuns({ settled: false, limit: 99 }))
              await drain(site.platform, ALL_HANDLERS, run);
        }
        await site.send(traces.flat());
        await site.post(`${site.path}/resume`);
        await site.after(70);
        await site.after(70);
        // Those that stalled wake long after everything is over.
        for (const stalled of instances) await stalled?.step(1000);
        await site.after(70);

        const all =
          own.scope === "trace"
            ? traces.map(([{ traceId }]) => traceId)
            : traces.filter((_, at) => at % TURNS === 0).map((_, at) => `s${at}`);
        const drawn = all.filter((id) => own.samplingRate === 1 || rankOf(id) < "8");
        const [cycles, { totals }, judged] = [await site.cycles(), await site.monitor(), (await site.judged()).flat()];
        for (const { counts } of cycles) expectToAddUp(counts);
        for (const [name, total] of Object.entries(totals)) {
          expect([name, cycles.reduce((sum, { counts }) => sum + counts[name], 0)]).toEqual([name, total]);
        }
        expect(cycles.map(({ number }) => number)).toEqual(cycles.map((_, at) => at + 1));
        expect(totals).toMatchObject({
          seen: all.length,
          notSampled: all.length - drawn.length,
          errored: 0,
          pending: 0,
        });
        // A session that goes on is judged again, and counted apart. The cap may have left out its first part.
        expect(judged.length).toBe(totals.sampled + totals.judgedAgain);
        expect(new Set(judged).size).toBeGreaterThanOrEqual(totals.sampled);
        expect(drawn).toEqual(expect.arrayContaining(judged));
        expect(totals.sampled).toBe(drawn.length - totals.overCap);
        const runs = await site.platform.state.listRuns({ settled: true, limit: 99 });
        expect(runs.map(({ id }) => id).sort()).toEqual(cycles.flatMap(({ runId }) => runId ?? []).sort());
      },
    );
    await fc.assert(property, { seed: 7, ...runsOf(range), endOnFailure: true });
  },
);
