/** Phoenix's real server. Its gRPC port binds every interface whatever it is told, so it needs a namespace. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { BYTECODE } from "../interop/python.js";

/** With the OpenTelemetry of its own container image, since it does not start with later ones. */
export const PHOENIX = ["arize-phoenix==20.26.1", "opentelemetry-sdk==1.45.0"];
export const ENVIRONMENT = resolve(".cache/phoenix");
/** main.ts sets it to the network namespace that it has left. */
export const OUTER_NAMESPACE = "TEST_OUTER_NAMESPACE";

export const PYTHON = resolve(ENVIRONMENT, "bin/python");
const URL = "http://127.0.0.1:6006";
const KEY = "an-administrators-key-of-over-32-characters-1";

export function assertIsolated(outer = process.env[OUTER_NAMESPACE]) {
  const addresses = Object.values(networkInterfaces()).flat();
  if (!outer || outer === readlinkSync("/proc/self/ns/net") || addresses.some(({ internal }) => !internal))
    throw new Error("Phoenix is started only in a network namespace of its own. Use npm run test:phoenix.");
}

/** Waits until `check` gives something. */
export async function until(check: () => Promise<unknown>) {
  while (!(await check())) await setTimeout(500);
}

let stop = async () => {};

/** Also one that never got as far as answering. */
export const stopPhoenix = () => stop();

export async function startPhoenix(folder: string) {
  assertIsolated();
  const child = spawn(PYTHON, ["-m", "phoenix.server.main", "serve"], {
    cwd: folder,
    env: {
      ...BYTECODE,
      HOME: folder,
      PHOENIX_WORKING_DIR: folder,
      PHOENIX_HOST: "127.0.0.1",
      PHOENIX_TELEMETRY_ENABLED: "false",
      PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
      PHOENIX_ENABLE_AUTH: "true",
      PHOENIX_SECRET: "a-signing-secret-of-over-32-characters-2",
      PHOENIX_ADMIN_SECRET: KEY,
    },
  });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (said += chunk));
  const ended = once(child, "close");
  stop = async () => {
    child.kill("SIGKILL");
    await ended;
  };
  await until(async () => {
    if (child.exitCode !== null || child.killed) throw new Error(`Phoenix has ended.\n${said}`);
    return (await fetch(`${URL}/healthz`).catch(() => undefined))?.ok;
  });

  /** Every item of a list, or none while its project does not exist. */
  async function list(path: string, cursor?: string) {
    const address = `${URL}${path}${cursor ? `&cursor=${encodeURIComponent(cursor)}` : ""}`;
    const response = await fetch(address, { headers: { authorization: `Bearer ${KEY}` } });
    if (response.status === 404) return [];
    const { data, next_cursor: next } = await response.json();
    return next ? [...data, ...(await list(path, next))] : data;
  }

  return {
    env: { PHOENIX_COLLECTOR_ENDPOINT: `${URL}/v1/traces`, PHOENIX_API_KEY: KEY },
    list,
    /** Sends an OTLP/JSON file's spans, and waits until Phoenix has stored them. */
    async send(file: string, project: string) {
      const args = [resolve("test/phoenix/send.py"), file, project, `${URL}/v1/traces`, KEY];
      const { stdout } = await promisify(execFile)(PYTHON, args, { env: BYTECODE });
      await until(
        async () =>
          (await list(`/v1/projects/${encodeURIComponent(project)}/spans?limit=1000`)).length === Number(stdout),
      );
    },
  };
}
