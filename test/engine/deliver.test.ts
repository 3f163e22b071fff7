import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { MAX_ATTEMPTS, MAX_HAND_BACKS } from "../../shared/engine/tasks/attempt.js";
import { deliver } from "../../shared/engine/tasks/deliver.js";
import { numbered, refOf } from "../../shared/engine/tasks/tasks.js";
import { aTask, type Bench, openBench } from "../adapters/fixtures.js";

let bench: Bench;
beforeEach(async () => {
  bench = await openBench();
  await bench.platform.state.addTasks([aTask(bench.run, "a")]);
});
afterEach(() => bench.close());

const ref = () => refOf(aTask(bench.run, "a"));
const stored = () => bench.platform.state.getTask(ref());
const send = (handle, ...signals) => deliver(bench.platform, [{ kind: { name: "work" }, handle }], ref(), ...signals);
const succeed = async () => ({ output: "result" });
const handBack = async ({ signal }) => signal.throwIfAborted();
const many = (count, fields) => Array.from({ length: count }, (_, at) => aTask(bench.run, numbered("b", at), fields));

test("a message for a task that another worker holds neither runs it nor uses up an attempt", async () => {
  const second = async () => ({ output: await send(() => Promise.reject(new Error("It ran twice."))) });
  expect(await send(second)).toBe("settled");
  expect(await stored()).toMatchObject({ status: "done", output: "held", attempts: 1 });
});

test("a worker whose lease has run out cannot commit over its successor", async () => {
  const stall = async () => {
    bench.now += 3_600_000;
    await send(succeed);
    return { output: "stale" };
  };
  expect(await send(stall)).toBe("held");
  expect(await stored()).toMatchObject({ status: "done", output: "result" });
});

test("every follower is published, however many there are", async () => {
  await bench.platform.state.addTasks(many(120, { group: "next", after: { group: "work", count: 1 } }));
  await send(succeed);
  expect(new Set(bench.published).size).toBe(120);
});

describe("at its deadline", () => {
  test("a task continues in a new message, at no cost to its attempts", async () => {
    for (let round = 0; round <= MAX_ATTEMPTS; round++)
      expect(await send(handBack, AbortSignal.abort())).toBe("settled");
    expect(bench.published).toEqual(Array(MAX_ATTEMPTS + 1).fill("a"));
    await send(succeed);
    expect(await stored()).toMatchObject({ status: "done", output: "result", attempts: 1 });
  });

  test("a task that only ever hands back ends as an error", async () => {
    for (let round = 0; round < MAX_HAND_BACKS; round++) await send(handBack, AbortSignal.abort());
    expect(await stored()).toMatchObject({ status: "failed", error: expect.stringContaining("ran out of time") });
  });

  test("a task that hangs is cut off, and in the end is an error", async () => {
    const deliveries = [];
    for (let round = 0; round < MAX_ATTEMPTS; round++) {
      const cutOff = new AbortController();
      const hang = () => new Promise(() => setImmediate(() => cutOff.abort()));
      deliveries.push(await send(hang, AbortSignal.abort(), cutOff.signal));
    }
    expect(deliveries).toEqual([...Array(MAX_ATTEMPTS - 1).fill("retry"), "settled"]);
    expect(await stored()).toMatchObject({ status: "failed", lease: null, error: expect.stringContaining("time") });
  });

  test("a planner stores more of its tasks each time, and publishes them once all are stored", async () => {
    const tasks = many(4500, { group: "made" });
    const counts = [];
    while ((await stored()).status === "pending") {
      await send(async () => ({ output: null, tasks }), AbortSignal.abort());
      counts.push(await bench.platform.state.countTasks(ref(), { group: "made" }));
    }
    expect(counts).toEqual([2000, 4000, 4500]);
    expect(bench.published).toEqual(["a", "a", ...tasks.map(({ taskId }) => taskId)]);
  });
});
