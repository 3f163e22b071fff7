/** Times the lists and dashboards of `lossmap serve` on a home with many stored and evaluated sessions. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { z } from "zod";
import { COMMAND, EVALUATED, RUN, seed } from "./seed.js";
import { AGENT } from "./sessions.js";

const TARGET_MILLISECONDS = 300;
const REPEATS = 21;

const { values: flags } = parseArgs({
  options: { sessions: { type: "string", default: "100000" }, keep: { type: "string" } },
});
const count = z.coerce.number().positive().multipleOf(EVALUATED).parse(flags.sessions);
const folder = flags.keep ?? (await mkdtemp(join(tmpdir(), "lossmap-bench-")));
const home = join(folder, "home");

const PATHS = [
  "/agents",
  `/dashboard?agent=${AGENT}`,
  `/causes?agent=${AGENT}`,
  "/sessions",
  `/sessions?agent=${AGENT}&agentVersion=1.3&since=2026-02-20`,
  "/sessions?id=session-0-777",
  "/sessions?search=session-0-777",
  "/sessions?search=reserve",
  "/sessions?search=unheard",
  "/sessions?user=session-0-77-user",
  "/sessions?attribute=plan=free",
  "/sessions?metric=hallucination&outcome=failed",
  "/sessions?cluster=CLUSTER",
  `/sessions?search=two+copies&attribute=plan=free&outcome=failed&cluster=CLUSTER&agent=${AGENT}&since=2026-02-20`,
  "/traces",
  "/runs",
  "/clusters",
  `/runs/${RUN}/report`,
  `/runs/${RUN}/cases`,
  `/runs/${RUN}/cases?show=failed&metric=hallucination`,
  `/runs/${RUN}/cases?search=volume+777`,
  `/runs/${RUN}/case?id=session-0-777`,
];

const foundSchema = z.object({ total: z.int(), unsearched: z.unknown() });

async function withServer(use: (get: (path: string) => Promise<unknown>) => Promise<void>): Promise<void> {
  const server = spawn(process.execPath, [COMMAND, "serve", "--port", "0", "--judge", "none", "--home", home], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const url = String(await once(server.stdout, "data"))
      .trim()
      .split(" ")
      .at(-1);
    await use(async (path) => {
      const response = await fetch(`${url}/api/v1${path}`);
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.json();
    });
  } finally {
    server.kill();
    await once(server, "close");
  }
}

async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

if (!existsSync(home)) await seed(home, count / EVALUATED);

await withServer(async (get) => {
  const dashboard = z.object({ pendingRuns: z.int(), cases: z.int() });
  const read = async (): Promise<z.infer<typeof dashboard>> => dashboard.parse(await get(`/dashboard?agent=${AGENT}`));
  const took = await millisecondsOf(async () => {
    while ((await read()).pendingRuns > 0) await setTimeout(1000);
    while (foundSchema.parse(await get("/sessions?search=reserve")).unsearched) await setTimeout(1000);
  });
  const held = [(await read()).cases, foundSchema.parse(await get("/sessions?search=reserve")).total];
  if (held.some((each) => each !== count)) throw new Error(`Of ${count} sessions, the server holds ${held}.`);
  console.log(`Indexed them in the background in ${Math.round(took / 1000)} s.\n`);
});

// A new process, so that each first request finds nothing in memory.
await withServer(async (get) => {
  const clusters = z.object({ items: z.array(z.object({ id: z.string() })) }).parse(await get("/clusters"));
  console.log("| Request | First | Median | Slowest later |\n|---|---|---|---|");
  for (const path of PATHS) {
    const asked = path.replace("CLUSTER", clusters.items[0]?.id ?? "");
    const times: number[] = [];
    for (let repeat = 0; repeat <= REPEATS; repeat++) times.push(await millisecondsOf(() => get(asked)));
    const later = times.slice(1).sort((a, b) => a - b);
    const median = later[Math.floor(REPEATS / 2)] ?? Number.NaN;
    console.log(`| \`${path}\` | ${times[0]} | ${median} | ${later.at(-1)} |`);
    if (!(median < TARGET_MILLISECONDS)) process.exitCode = 1;
  }
});

if (flags.keep === undefined) await rm(folder, { recursive: true });

await import("../large-run/main.js");
