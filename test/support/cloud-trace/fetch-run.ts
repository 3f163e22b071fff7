/** Runs the embedded pipeline in this process, on a clock that only waiting moves. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach } from "@jest/globals";
import { ALL_HANDLERS } from "../../../functions/handlers.js";
import { createCloudTrace } from "../../../shared/adapters/gcp/cloud-trace.js";
import { drain } from "../../../shared/adapters/local/drain.js";
import { openHome } from "../../../shared/adapters/local/home.js";
import { resultKey } from "../../../shared/core/storage/layout.js";
import { readSummary } from "../../../shared/engine/files/summary.js";
import { startRun } from "../../../shared/engine/runs/start-run.js";
import { DAY, HOUR, MIDNIGHT } from "./project.js";
import { PROJECT, type ServerOptions, startTraceServer } from "./server.js";

const cleanUps = [];

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "lossmap-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** By default it is three in the morning after the usual window. */
export function waitingClock(time = MIDNIGHT + DAY + 3 * HOUR) {
  return {
    now: () => time,
    async sleep(milliseconds: number) {
      time += milliseconds;
    },
  };
}

export async function openProject(data: ServerOptions, { time = undefined, buckets = undefined } = {}) {
  const clock = waitingClock(time);
  const server = await startTraceServer({ ...data, now: clock.now });
  const ports = { clock, cloudTrace: createCloudTrace({ LOSSMAP_TRACE_ENDPOINT: server.url }) };
  const exported = () => [...data.traces, { entries: data.entries }];
  return openPipeline(server, ports, { cloudTrace: { project: PROJECT } }, exported, buckets);
}

/** A home whose runs read `source` from the server, which is closed after the test. */
export function openPipeline(server, ports, source: object, exported: () => unknown[], buckets?: string) {
  const { clock } = ports;
  const folder = scratchFolder();
  const logs = [];
  const log = (entry) => logs.push(entry);
  const home = { ...openHome(join(folder, "home"), { buckets }), ...ports, log };
  cleanUps.push(server.close, home.close);

  let runs = 0;
  const start = (inputs: string[], options) =>
    startRun(home, {
      id: `run-${runs++}`,
      inputs,
      options: {
        scope: "session",
        metrics: ["tool_use_quality"],
        filters: {},
        judge: null,
        judgeContext: 100_000,
        language: "English",
        ...options,
      },
    });

  async function finish(started, handlers = ALL_HANDLERS) {
    const run = await drain(home, handlers, started);
    const lines = async (file) =>
      String(run.reported ? await home.blobs.read(resultKey(run.id, run.reported, file)) : "")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    const cases = await lines("cases.jsonl");
    const summary = await readSummary(home.blobs, run);
    return {
      run,
      summary,
      cases,
      ids: cases.map(({ id }) => id).sort(),
      rejected: await lines("rejected.jsonl"),
      results: await lines("results.jsonl"),
    };
  }

  const readFiles = async (inputs: string[], options = {}) => finish(await start(inputs, options));
  return {
    server,
    clock,
    logs,
    folder,
    home,
    finish,
    readFiles,
    fetch: async (options, handlers = ALL_HANDLERS, inputs = []) =>
      finish(await start(inputs, { ...source, ...options }), handlers),
    /** What the same options give on a file of all that the project holds. */
    readExport(options) {
      const file = join(folder, "export.jsonl");
      writeFileSync(
        file,
        exported()
          .map((record) => `${JSON.stringify(record)}\n`)
          .join(""),
      );
      return readFiles([file], options);
    },
  };
}
