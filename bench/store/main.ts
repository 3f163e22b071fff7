// Times the store's lists and its receiver, empty and with many sessions: npm run bench:store -- [SESSIONS]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createApp } from "../../functions/api/app.js";
import { openHome } from "../../shared/adapters/local/home.js";
import { SESSIONS as SESSION_ROWS } from "../../shared/core/catalog/sessions.js";
import { fill, requestOf } from "./fill.js";

const SESSIONS = Number(process.argv[2] ?? 100_000);
const LIMIT_MILLISECONDS = 300;
const REPEATS = 21;

const folder = mkdtempSync(join(tmpdir(), "lossmap-bench-"));
const platform = openHome(folder);
const settings = { judge: null, judgeContext: 1, allowedBuckets: [], traceProjects: [] };
const app = createApp(
  { platform, settings },
  { isOwnHost: () => true, identify: async () => ({ name: "bench", role: "operator" }) },
);

async function time(label: string, request: () => Response | Promise<Response>): Promise<number> {
  const times: number[] = [];
  const before = process.cpuUsage();
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const start = performance.now();
    const response = await request();
    const body = await response.text();
    if (!response.ok || body.startsWith('{"items":[]') !== label.includes("unheard") || body.includes('"unsearched":{'))
      throw new Error(`${label}: ${body}`);
    times.push(performance.now() - start);
  }
  const median = times.sort((a, b) => a - b)[REPEATS >> 1] ?? 0;
  const { user, system } = process.cpuUsage(before);
  const [wall, cpu] = [median, (user + system) / 1000 / REPEATS].map((value) => value.toFixed(1).padStart(6));
  console.log(`${wall} ms, ${cpu} ms of CPU  ${label}`);
  return median;
}

let sent = 0;
const receive = (): Response | Promise<Response> =>
  app.request("/v1/traces", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: requestOf(sent++),
  });

try {
  await time("POST /v1/traces, to warm up", receive);
  await time("POST /v1/traces, with an empty store", receive);
  // The first search notes that no session is left from an earlier release.
  await app.request("/api/v1/sessions?search=words");
  await fill(platform.catalog, SESSIONS);
  await time(`POST /v1/traces, with ${SESSIONS} sessions`, receive);
  const filters = ["", "agent=desk", "agent=desk&agentVersion=v3&since=2w", "until=25d&limit=200", "id=copy-77"];
  const searches = [
    ...["w150000", "w1", "w1+w2+w3+w4+w5+w6", "unheard", "w1+unheard"].map((words) => `search=${words}`),
    ...[
      "user=u77",
      "attribute=plan=free",
      "metric=safety&outcome=failed",
      "cluster=c3",
      "search=w1&until=25d&limit=200",
    ],
    "search=w1+w20&attribute=plan=free&metric=safety&outcome=failed&cluster=c3&agent=desk&agentVersion=v3&since=2w",
  ];
  const paths = [
    ...searches.map((search) => `/sessions?${search}`),
    ...["sessions", "traces"].flatMap((list) => filters.map((filter) => `/${list}?${filter}`)),
    "/agent-versions",
  ];
  for (const path of paths) {
    if ((await time(`GET ${path}`, () => app.request(`/api/v1${path}`))) > LIMIT_MILLISECONDS) process.exitCode = 1;
  }
  const { rows } = await platform.catalog.list(
    SESSION_ROWS,
    { order: "time", below: new Date(Date.now() - 10 * 86_400_000).toISOString() },
    { limit: 2 },
  );
  for (const [at, { id }] of rows.entries()) {
    const start = performance.now();
    await app.request(`/api/v1/sessions/${id}`, { method: "DELETE" });
    console.log(`${Math.round(performance.now() - start)} ms to delete ${at === 0 ? "the first session" : "another"}`);
  }
} finally {
  platform.close();
  rmSync(folder, { recursive: true });
}
