/** Times the first look at a large run that was made at the terminal, each in a new server that is still taking it in. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { COMMAND, RUN } from "../api/seed.js";
import { sessionLines } from "../api/sessions.js";

const TARGET = { cases: 100_000, milliseconds: 300 };
const SERVERS = 3;

// Not strict, since the benchmark of the API ends with this one and has more flags.
const { values: flags } = parseArgs({ options: { sessions: { type: "string" } }, strict: false });
const cases = z.coerce.number().int().min(1000).default(TARGET.cases).parse(flags.sessions);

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

const folder = await mkdtemp(join(tmpdir(), "lossmap-bench-"));
const [home, input] = [join(folder, "home"), join(folder, "sessions.jsonl")];
await writeFile(input, sessionLines(cases));
const began = performance.now();
execFileSync(process.execPath, [COMMAND, "run", input, "--name", RUN, "--judge", "none", "--home", home, "--json"]);
console.log(`\nA run of ${cases} cases took ${Math.round((performance.now() - began) / 1000)} s.\n`);

console.log(`| First request | Median of ${SERVERS} servers, ms | MB |\n|---|---|---|`);
const lists = ["", `?cursor=${cases - 50}`, "?show=failed&metric=hallucination", "?search=volume+777"];
for (const path of [...lists.map((query) => `/cases${query}`), `/case?id=session-${cases - 1}`, "/report"]) {
  const looks: Look[] = [];
  for (let count = 0; count < SERVERS; count++) looks.push(await firstLook(home, path));
  if (path === "/cases") z.object({ total: z.literal(cases) }).parse(looks[0]?.body);
  const times = looks.map(({ milliseconds }) => milliseconds).join(", ");
  const { milliseconds = Number.NaN, megabytes } =
    looks.sort((a, b) => a.milliseconds - b.milliseconds)[SERVERS >> 1] ?? {};
  console.log(`| \`${path}\` | ${milliseconds} (${times}) | ${megabytes} |`);
  if (cases <= TARGET.cases && !(milliseconds < TARGET.milliseconds)) process.exitCode = 1;
}
await rm(folder, { recursive: true });
