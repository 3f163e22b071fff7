import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterEach, expect, test } from "@jest/globals";
import { startJudgeServer } from "../../support/judge-server.js";
import { answerTo } from "../../support/scripted-judge.js";
import { sessions, watch } from "./setup.js";

const closers = [];

afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function openWebhook(statuses: number[] = []) {
  const texts = [];
  const server = createServer(async (request, response) => {
    const [{ text }, status = 200] = [await json(request), statuses.shift()];
    if (status === 200) texts.push(text);
    response.writeHead(status, { connection: "close" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => server.close());
  return { texts, settings: { webhookUrl: `http://127.0.0.1:${server.address().port}/hook` } };
}

async function fallen(options = {}) {
  const site = await watch({}, options);
  let batches = 0;
  async function batch(bad: boolean) {
    await site.send(sessions(`b${batches++}`, 20, { bad }));
    await site.after();
    return (await site.monitor()).alerts;
  }
  expect(await batch(false)).toEqual([]);
  expect(await batch(true)).toHaveLength(1);
  return { site, batch };
}

test("a fall raises one alert, and it clears when the score is back [long]", async () => {
  const { texts, settings } = await openWebhook();
  const { site, batch } = await fallen({ settings });
  const message =
    "Tool use: checks found a failure in 100% of the last 20 sessions, up from 0% of the 20 sessions before.";
  expect(await batch(true)).toMatchObject([{ kind: "score_fell", message }]);
  const openFalls = () => site.points.findLast(({ labels }) => labels.kind === "score_fell").value;
  expect(openFalls()).toBe(1);
  expect(await batch(false)).toEqual([]);
  expect(openFalls()).toBe(0);
  expect(await site.alerts()).toMatchObject([{ message, cleared: { cause: "recovered" } }]);
  expect(texts).toEqual([expect.stringContaining("raised an alert"), expect.stringContaining("it has recovered")]);
  expect(site.logs.filter(({ event }) => event === "monitor_alert").map(({ raised }) => raised)).toEqual([true, false]);
});

test("a dismissed fall is the new normal [long]", async () => {
  const { site, batch } = await fallen();
  const [{ id }] = await site.alerts();
  await site.post(`${site.path}/alerts/${id}/dismiss`);
  expect(await site.alerts()).toMatchObject([{ cleared: { cause: "dismissed" } }]);
  expect((await site.post(`${site.path}/alerts/${id}/dismiss`)).status).toBe(404);
  expect(await batch(true)).toEqual([]);
});

test("scores under other filters are not held against the earlier ones [long]", async () => {
  const { site, batch } = await fallen();
  await site.edit({ filters: { turns: { max: 5 } } });
  expect(await batch(true)).toEqual([]);
  expect(await site.alerts()).toMatchObject([{ cleared: { cause: "changed" } }]);
});

test("judging nothing raises one alert, which a failing webhook gets later", async () => {
  const { texts, settings } = await openWebhook([500]);
  const site = await watch({ alertAfterSeconds: 7200 }, { settings });
  await site.after(119);
  expect(await site.alerts()).toEqual([]);
  await site.after(1);
  expect(texts).toEqual([]);
  await site.after(300);
  await site.after(300);
  expect(texts).toEqual([expect.stringContaining("Nothing was judged for 2h. No finished session has come.")]);
  await site.send(sessions("s", 1));
  await site.after();
  expect(await site.alerts()).toMatchObject([{ kind: "judged_nothing", cleared: { cause: "recovered" } }]);
});

test("a server that was off raises nothing while its first cycle runs", async () => {
  const site = await watch();
  await site.send(sessions("s", 1));
  await site.after(48 * 60);
  expect(await site.alerts()).toEqual([]);
});

test("a judge's scores go to the gauges, and its errors raise the alert of silence, never that of a fall", async () => {
  let isBroken = false;
  const server = await startJudgeServer((request) => (isBroken ? { fault: "bad_key" } : { answer: answerTo(request) }));
  closers.push(server.close);
  const judge = { provider: "openai", model: "judge", url: server.openaiUrl, concurrency: 4 };
  const site = await watch({}, { settings: { judge } });
  await site.send(sessions("a", 2));
  await site.after();
  const values = site.points.filter(({ labels }) => labels.metric).map(({ name, value }) => [name, value]);
  expect(Object.fromEntries(values)).toEqual({
    "monitor/score": 1,
    "monitor/pass_rate": 1,
    "monitor/failures_found": 0,
  });
  isBroken = true;
  await site.send(sessions("b", 10));
  await site.after();
  expect(await site.monitor()).toMatchObject({
    lastCycle: { counts: { judged: 0, errored: 10 }, reason: expect.stringMatching(/key/i) },
    alerts: [{ kind: "judged_nothing", message: expect.stringContaining("last 10 sampled sessions") }],
  });
});
