import { expect, test } from "@jest/globals";
import { deskChats, deskModel } from "../../experiments/try/desk.js";
import { lendingChats } from "../../support/chats.js";
import { jsonl } from "../../support/telemetry/read-all.js";
import { apiWithBucket, loopbackJudge } from "./setup.js";

test("requests with one id start one run, whether they come at once or later", async () => {
  const api = apiWithBucket();
  const headers = { "content-type": "application/octet-stream" };
  await api.app.request("/api/v1/uploads", { method: "POST", headers, body: jsonl(lendingChats(3)) });
  const start = () => api.post("/runs", { id: "once", source: { stored: { filter: {} } } });
  const replies = await Promise.all([start(), start(), start()]);
  await api.work();
  expect([...replies, await start()].map(({ status, body }) => [status, body.id])).toEqual(
    Array(4).fill([201, "once"]),
  );
  expect((await api.get("/runs")).body.items).toMatchObject([{ state: "succeeded", summary: { cases: 3 } }]);
});

test("resuming twice at once makes one new generation", async () => {
  const api = apiWithBucket();
  await api.post("/runs", { id: "once", source: api.sourceOf(lendingChats(1)) });
  await api.post("/runs/once/cancel");
  await Promise.all([api.post("/runs/once/resume"), api.post("/runs/once/resume")]);
  await api.post("/runs/once/resume");
  expect(await api.platform.state.getRun("once")).toMatchObject({ state: "running", generation: 2 });
});

test("a trial that is asked for again while it runs is paid for once", async () => {
  const { server, spec } = await loopbackJudge(deskModel, "desk");
  const api = apiWithBucket({ model: spec });
  await api.evaluate(deskChats(18), { id: "desk" });
  const [{ id }] = (await api.get("/runs/desk/clusters")).body.items;
  const start = () => api.post(`/runs/desk/clusters/${id}/trial`, { repeats: 1 });
  const calls = (await Promise.all([start(), start()])).map(({ body }) => body.usage.calls);
  expect(calls.toSorted()).toEqual([0, server.requests.length]);
});
