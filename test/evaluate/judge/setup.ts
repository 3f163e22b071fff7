import { setImmediate } from "node:timers/promises";
import { afterEach } from "@jest/globals";
import { z } from "zod";
import { storedAnswerSchema } from "../../../shared/core/model/judge.js";
import { createJudges } from "../../../shared/evaluate/judge/judges.js";
import { type Handler, startJudgeServer } from "../../support/judge-server.js";

export const PROVIDERS = ["openai", "gemini"];
export const KEY = "a-secret-of-no-known-shape";
export const START = Date.UTC(2026, 11, 1);
export const GOOD = { answer: { passed: true, step: 3 } };

const schema = z.object({ passed: z.boolean(), step: z.int() });

export const question = (user = "Did it work?", more = {}) => ({
  system: "You judge.",
  user,
  schemaName: "verdict",
  schema,
  ...more,
});

export const askMany = (judge, count, prefix = "q") =>
  Promise.all(Array.from({ length: count }, (_, index) => judge.ask(question(`${prefix}${index}`))));

/** A handler that follows the scripts in turn for each question, and then answers well. */
export const inTurn =
  (...scripts) =>
  ({ attempt }) =>
    scripts[attempt - 1] ?? GOOD;

export function gate() {
  let open = () => undefined;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export async function until(condition) {
  while (!condition()) await setImmediate();
}

/** Every sleep ends at once, with the time moved on. */
export function skippingClock() {
  let time = START;
  return {
    now: () => time,
    async sleep(milliseconds, signal) {
      const end = time + milliseconds;
      await setImmediate();
      if (!signal?.aborted) time = Math.max(time, end);
    },
  };
}

/** A sleep ends only when `advance` reaches it, or its signal fires. */
export function manualClock() {
  let time = START;
  const sleepers = new Set();
  return {
    sleepers,
    now: () => time,
    sleep: (milliseconds, signal) =>
      new Promise((resolve) => {
        const sleeper = { end: time + milliseconds, wake: () => resolve(void sleepers.delete(sleeper)) };
        sleepers.add(sleeper);
        signal?.addEventListener("abort", sleeper.wake);
      }),
    /** Moves to the end of the earliest sleep. */
    advance() {
      const [first] = [...sleepers].sort((a, b) => a.end - b.end);
      time = first.end;
      first.wake();
    },
  };
}

/** Time passes only when everybody sleeps, so hours of calls take moments. */
export function simulatedClock() {
  let time = START;
  const sleepers = [];
  return {
    now: () => time,
    sleep: (milliseconds, signal?) =>
      new Promise((resolve) => {
        const end = time + milliseconds;
        const wake = () => resolve(signal?.removeEventListener("abort", wake));
        sleepers.splice(sleepers.findLastIndex((sleeper) => sleeper.end <= end) + 1, 0, { end, wake });
        signal?.addEventListener("abort", wake);
      }),
    async run(work) {
      let done = false;
      const result = work.finally(() => {
        done = true;
      });
      for (await setImmediate(); !done; await setImmediate()) {
        time = sleepers[0]?.end ?? time;
        while (sleepers[0]?.end === time) sleepers.shift().wake();
      }
      return result;
    },
  };
}

export function memoryAnswers() {
  const stored = new Map();
  return {
    stored,
    get: async (key) => stored.get(key),
    async add(key, answer) {
      if (!stored.has(key)) stored.set(key, storedAnswerSchema.parse(answer));
      return stored.get(key);
    },
  };
}

const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** A process's judges, pointed at a loopback server. `options.env` may be a function of its address. */
export async function setUp(provider, handler: Handler, options = {}) {
  const {
    clock = skippingClock(),
    answers = memoryAnswers(),
    env: settings = { LOSSMAP_JUDGE_API_KEY: KEY },
  } = options;
  const server = await startJudgeServer(handler, { serverName: options.serverName });
  servers.push(server);
  const url = provider === "openai" ? server.openaiUrl : server.url;
  const spec = { provider, model: "test-model", url, concurrency: 4, ...options.spec };
  const env = typeof settings === "function" ? settings(url) : settings;
  const entries = [];
  const halts = [];
  const judges = createJudges({ answers, clock, log: (entry) => entries.push(entry) }, env);
  const open = (session = {}) =>
    judges.open({
      spec,
      contextTokens: 120_000,
      haltScope: "run/1",
      payer: "run/task",
      halt: null,
      onHalt: async (halt) => void halts.push(halt),
      signal: new AbortController().signal,
      ...session,
    });
  const waits = () => entries.filter(({ event }) => event === "judge_waiting");
  return { server, requests: server.requests, spec, env, clock, answers, entries, halts, waits, open, judge: open() };
}
