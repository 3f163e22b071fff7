import { afterEach, expect, test } from "@jest/globals";
import { createSourcePorts } from "../../../shared/adapters/source-ports.js";
import { HOUR, MIDNIGHT, MINUTE, windowOf } from "../../support/cloud-trace/project.js";
import { fail, scriptedJudge } from "../../support/scripted-judge.js";
import { SERVERS, SERVICES, spansOf } from "../../support/span-apis/open.js";
import { testStore } from "../store/setup.js";
import { testClock, watch } from "./setup.js";

const steps = [{ calls: [{ name: "teleport", args: {} }] }, { text: "Done." }];
let server: Awaited<ReturnType<typeof SERVERS.phoenix>>;

afterEach(() => server.close());

test.each(SERVICES)("a monitor of %s judges each session whole and once, and writes back if asked", async (service) => {
  const clock = testClock();
  const waiting = spansOf([
    { id: "before", at: [-20 * MINUTE], steps },
    { id: "under-way", at: [-10 * MINUTE, 10 * MINUTE], steps },
  ]);
  server = await SERVERS[service](waiting, { pageSize: 3 });
  const settings = { traceProjects: [`${service}:shop`] };
  const site = await watch(
    { [service]: { project: "shop" } },
    { clock, platform: createSourcePorts(server.env), settings },
  );
  while (clock.now() < MIDNIGHT + 3 * HOUR) await site.after(15);
  expect(await site.judged()).toEqual([["under-way"]]);
  expect(await site.sessions("id=under-way")).toMatchObject([{ turns: 2 }]);
  expect((await site.monitor()).problem).toBeNull();
  expect(server.written()).toEqual([]);

  await site.edit({ writeBack: true });
  const later = spansOf([{ id: "later", at: [3 * HOUR + MINUTE], steps }]);
  server.add(later);
  while (clock.now() < MIDNIGHT + 5 * HOUR) await site.after(15);
  expect(server.written().map(({ traceId, value }) => [traceId, value])).toEqual([
    [later[0].traceId, "fail"],
    [later[0].traceId, "agent"],
  ]);
});

test.each(SERVICES)(
  "the API imports and evaluates %s's allowed projects, at the server's address alone",
  async (service) => {
    server = await SERVERS[service](spansOf([{ id: "s", at: [-HOUR, HOUR], steps }]));
    const platform = { clock: testClock(MIDNIGHT + 30 * HOUR), ...createSourcePorts(server.env) };
    const store = testStore({ settings: { traceProjects: [`${service}:shop`] }, platform });
    const start = (source, more = {}) => store.post("/runs", { source, filters: windowOf(), ...more });
    for (const refused of [{ project: "other" }, { project: "shop", url: server.url }]) {
      expect((await start({ [service]: refused })).status).toBe(400);
    }
    expect((await start({ langfuse: { project: "shop" }, phoenix: { project: "shop" } })).status).toBe(400);
    expect((await store.post("/runs", { source: { stored: { filter: {} } }, writeBack: true })).status).toBe(400);
    expect(server.served).toEqual([]);

    await store.post("/imports", { project: `${service}:shop`, ...windowOf() });
    const { body } = await start(
      { [service]: { project: "shop" } },
      { writeBack: true, metrics: ["tool_use_quality"] },
    );
    await store.work();
    expect(await store.sessions()).toMatchObject([{ turns: 2 }]);
    expect((await store.get(`/runs/${body.id}`)).body.summary.writeBack).toMatchObject({ written: 2, error: null });
  },
);

test("a monitor withdraws its diagnosis when the session goes on and then passes", async () => {
  const records = spansOf([{ id: "s", at: [MINUTE, 80 * MINUTE] }]);
  const [first, second] = [records.slice(0, records.length / 2), records.slice(records.length / 2)];
  server = await SERVERS.langfuse(first);
  const settings = { traceProjects: ["langfuse:shop"], judge: { provider: "function", model: "m", concurrency: 1 } };
  const wanted = { langfuse: { project: "shop" }, metrics: ["multi_turn_task_success"], writeBack: true };
  const site = await watch(wanted, { platform: createSourcePorts(server.env), settings });
  const valuesAfter = async (rulings) => {
    site.platform.judges = { ...site.platform.judges, open: () => scriptedJudge({ rulings }) };
    for (let step = 0; step < 5; step++) await site.after(16);
    return server.written().map(({ traceId, value }) => [traceId === first[0].traceId, value]);
  };
  expect(await valuesAfter({ g1: fail() })).toEqual([
    [true, expect.any(Number)],
    [true, "agent"],
  ]);
  server.add(second);
  expect(await valuesAfter({})).toEqual([
    [true, 1],
    [true, "withdrawn"],
  ]);
});
