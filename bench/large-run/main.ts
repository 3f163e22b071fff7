/** Times the first look at a large run, each request in a server that has nothing of the run in memory. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { openHome } from "../../shared/adapters/local/home.js";
import { DIGESTS, newDigest } from "../../shared/core/catalog/rollups.js";
import { findRun } from "../../shared/engine/runs/find-run.js";
import { COMMAND, EVALUATED, RUN, seed } from "../api/seed.js";

const TARGET = { cases: 100_000, milliseconds: 300 };
const SIZES = [TARGET.cases, 400_000];
const SERVERS = 3;

interface Look {
  milliseconds: number;
  /** What the server then holds in memory. */
  megabytes: number;
  body: unknown;
}

async function firstLook(home: string, path: string): Promise<Look> {
  const server = spawn(process.execPath, [COMMAND, "serve", "--port", "0", "--judge", "none", "--home", home], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const [url] = /http\S+/.exec(String(await once(server.stdout, "data"))) ?? [];
    // The console asks this before any page.
    await fetch(`${url}/api/v1/me`);
    const start = performance.now();
    const response = await fetch(`${url}/api/v1/runs/${RUN}${path}`);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    const body: unknown = await response.json();
    const milliseconds = Math.round(performance.now() - start);
    const kilobytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)]));
    return { milliseconds, megabytes: Math.round(kilobytes / 1024), body };
  } finally {
    server.kill();
    await once(server, "close");
  }
}

/** Adding a run's cases to the store is measured elsewhere, and would compete for the processor. */
async function leaveOutOfStore(folder: string): Promise<void> {
  const home = openHome(folder, { log() {} });
  const { id } = await findRun(home.state, RUN);
  await home.catalog.delete(DIGESTS, [DIGESTS.keyOf(newDigest(id, 1))]);
  home.close();
}

for (const cases of SIZES) {
  const folder = await mkdtemp(join(tmpdir(), "lossmap-bench-"));
  const home = join(folder, "home");
  await seed(home, cases / EVALUATED);
  await leaveOutOfStore(home);
  const indexing = await firstLook(home, "/cases");
  z.object({ total: z.literal(cases) }).parse(indexing.body);
  const seconds = (indexing.milliseconds / 1000).toFixed(1);
  console.log(`\nA run of ${cases} cases is indexed once, in ${seconds} s and ${indexing.megabytes} MB.\n`);
  console.log(`| First request | Median of ${SERVERS} servers, ms | MB |\n|---|---|---|`);
  const lists = ["", `?cursor=${cases - 50}`, "?show=failed&metric=hallucination", "?search=volume+777"];
  const lastCase = `/case?id=session-${cases / EVALUATED - 1}-777`;
  for (const path of ["/report", ...lists.map((query) => `/cases${query}`), lastCase]) {
    const looks: Look[] = [];
    for (let count = 0; count < SERVERS; count++) looks.push(await firstLook(home, path));
    const { milliseconds = Number.NaN, megabytes } =
      looks.sort((a, b) => a.milliseconds - b.milliseconds)[SERVERS >> 1] ?? {};
    console.log(`| \`${path}\` | ${milliseconds} | ${megabytes} |`);
    if (cases === TARGET.cases && !(milliseconds < TARGET.milliseconds)) process.exitCode = 1;
  }
  await rm(folder, { recursive: true });
}
