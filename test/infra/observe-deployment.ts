import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createApp } from "../../functions/api/app.js";
import { serverSettingsOf } from "../../functions/api/deployment.js";
import { jobOf } from "../../functions/http/jobs.js";
import { BACKGROUND_MESSAGE, FUNCTIONS, SERVICES } from "../../shared/adapters/gcp/names.js";
import { readSettings } from "../../shared/adapters/gcp/settings.js";
import { openHome } from "../../shared/adapters/local/home.js";
import { fail, scriptedJudge } from "../support/scripted-judge.js";

const USE_OF_PORT = { source: "inputs", cloudTrace: "traces", judges: "judge", gauges: "gauges", outlet: "outlet" };
const READS = ["exists", "read", "stream", "get", "list"];
const ARTIFACTS = "acme-evals-lossmap-artifacts";
const NO_PAGE = async () => ({ items: [], nextPageToken: null });

const settings = readSettings({
  LOSSMAP_PROJECT: "acme-evals",
  LOSSMAP_ALLOWED_BUCKETS: "inputs",
  LOSSMAP_TRACE_PROJECTS: "acme-agents,phoenix:shop",
  LOSSMAP_JUDGE: "openai:model",
  LOSSMAP_EMBEDDINGS: "openai:model",
});

/** Calls `note` with each method's name and arguments. */
const watch = (port: object, note) =>
  new Proxy(port, {
    get:
      (target, method) =>
      (...args) => {
        note(method, ...args);
        return target[method](...args);
      },
  });

/**
 * A deployment in this process, with `files` in gs://inputs. Each project's Cloud Trace has `traces`, by id alone,
 * and its Phoenix has `spans`.
 * `seen` holds what each function and service touches, and what a person does with `--cloud`.
 */
export function observeDeployment(files: Record<string, string>, traces: object[], spans: object[]) {
  const folder = mkdtempSync(join(tmpdir(), "lossmap-"));
  mkdirSync(join(folder, "inputs"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, "inputs", name), content);
  const faults = [];
  const home = openHome(join(folder, "home"), { buckets: folder, log: (entry) => entry.error && faults.push(entry) });
  symlinkSync(join(folder, "home"), join(folder, ARTIFACTS));

  let now = Date.now();
  const base = {
    ...home,
    cloudTrace: {
      listTraces: NO_PAGE,
      listEntries: NO_PAGE,
      getTrace: async (_, id) => traces.find(({ traceId }) => traceId === id),
    },
    phoenix: { request: async (path) => ({ data: path.endsWith("/spans") ? spans : [] }) },
    judges: { ...home.judges, open: () => scriptedJudge({ rulings: { g1: fail() } }) },
    clock: { now: () => now, sleep: async (milliseconds) => (now += milliseconds) },
  };
  const seen = Object.fromEntries(
    [...FUNCTIONS, ...SERVICES, "person"].map((name) => [
      name,
      { publishes: new Set(), uses: new Set(), blobs: new Set() },
    ]),
  );
  const messages: [string, object][] = [];

  function platformOf(name: string) {
    const { publishes, uses, blobs } = seen[name];
    const publish = async (refs) => {
      for (const ref of refs) {
        publishes.add(ref.stage);
        messages.push([ref.stage, ref]);
      }
    };
    const touch = (method, key) => blobs.add(`${READS.includes(method) ? "read" : "change"} ${key.split("/")[0]}/`);
    const watched = Object.entries(USE_OF_PORT).map(([port, use]) => [port, watch(base[port], () => uses.add(use))]);
    return {
      ...base,
      ...Object.fromEntries(watched),
      phoenix: watch(base.phoenix, (_, path) => uses.add(path.endsWith("/spans") ? "traces" : "scores")),
      blobs: watch(base.blobs, (method, keys) => [keys].flat().map((key) => touch(method, key))),
      answers: watch(base.answers, (method) => touch(method, "answers/")),
      embeddings: () => uses.add("embeddings") && (async (texts) => texts.map(() => [1])),
      queue: { publish },
    };
  }

  let delivered = 0;
  /** Delivers a message, and every one that waits or follows from it. */
  async function deliver(first: string, json: object) {
    for (messages.push([first, json]); messages.length > 0; ) {
      const [name, body] = messages.shift();
      const data = Buffer.from(JSON.stringify(body));
      const message = { data, attributes: {}, messageId: `${delivered++}`, publishTime: new Date(now).toISOString() };
      const { signal } = new AbortController();
      const delivery = await jobOf(platformOf(name), settings, name, message).work({
        handBack: signal,
        cutOff: signal,
      });
      if (delivery !== "settled") throw new Error(`${name} did not settle ${data}: ${JSON.stringify(faults)}`);
    }
  }

  return {
    seen,
    faults,
    state: home.state,
    deliver,
    folder,
    /** In the place of what the command opens with `--cloud`. */
    openCloud: async () => ({
      ...platformOf("person"),
      settings,
      artifacts: { name: ARTIFACTS, getFiles: async () => [] },
      pubsub: { topic: () => ({ publishMessage: ({ json }) => deliver("trigger", json) }) },
      close: async () => {},
    }),
    /** Lets time pass, and then does the background jobs and the runs that they start. */
    async background(milliseconds = 60_000) {
      now += milliseconds;
      await deliver("tick", BACKGROUND_MESSAGE);
    },
    /** The request must succeed. */
    async call(service: string, method: string, path: string, json?: object) {
      const access = { isOwnHost: () => true, identify: async () => ({ name: "ann@example.com", role: "operator" }) };
      const app = createApp({ platform: platformOf(service), settings: serverSettingsOf(settings) }, access);
      const headers = { "content-type": "application/json" };
      const response = await app.request(path, { method, headers, body: JSON.stringify(json) });
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()} ${JSON.stringify(faults)}`);
      return response.status === 204 ? undefined : response.json();
    },
    close() {
      home.close();
      rmSync(folder, { recursive: true });
    },
  };
}
