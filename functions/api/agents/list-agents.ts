import pMap from "p-map";
import { UNNAMED_AGENT } from "../../../shared/core/model/case.js";
import type { AgentOverview } from "../../../shared/core/model/dashboard.js";
import type { AgentVersion } from "../../../shared/core/model/stored.js";
import { compareText, groupBy, sumBy } from "../../../shared/core/util/collections.js";
import { readTriagedClusters } from "../../../shared/diagnose/history/known.js";
import type { Server } from "../../../shared/live/server.js";
import { listAgentVersions } from "../../../shared/live/store/lists.js";
import { countCases, readRollups, seriesIn } from "../../../shared/results/rollups/read.js";
import { type Page, slicePage } from "../http/paging.js";
import { monitorsOf } from "./coverage.js";

const RECENT_DAYS = 14;
const PARALLEL_READS = 16;

export async function listAgents(
  server: Server,
  page: { limit: number; cursor?: string },
): Promise<Page<AgentOverview>> {
  const [newestFirst, triaged] = await Promise.all([
    listAgentVersions(server.platform),
    readTriagedClusters(server.platform.catalog),
  ]);
  // Triage outlasts an agent's runs and traces, and must stay within reach.
  const remembered = triaged.flatMap(({ agents, lastSeen }) =>
    agents.map((agent) => ({ agent, agentVersion: null, sessions: 0, lastTime: lastSeen })),
  );
  const nameOf = ({ agent }: AgentVersion): string => agent ?? UNNAMED_AGENT;
  const stored = new Set(newestFirst.map(nameOf));
  const gone = [...groupBy(remembered, nameOf)].flatMap(([name, [last]]) => (stored.has(name) ? [] : [last]));
  const agents = [...groupBy([...newestFirst, ...gone], nameOf)].sort(([a], [b]) => compareText(a, b));
  const { items, next } = slicePage(agents, page);
  return { items: await pMap(items, (agent) => overviewOf(server, ...agent), { concurrency: PARALLEL_READS }), next };
}

async function overviewOf(
  server: Server,
  name: string,
  versions: [AgentVersion, ...AgentVersion[]],
): Promise<AgentOverview> {
  const rollups = await readRollups(server.platform.catalog, name, {}, RECENT_DAYS);
  return {
    name,
    sessions: sumBy(versions, ({ sessions }) => sessions),
    lastTime: versions[0].lastTime,
    versions: versions.map(({ agentVersion }) => agentVersion),
    cases: countCases(rollups),
    series: seriesIn(rollups).map(({ days: _days, versions: _versions, ...series }) => series),
    monitors: await monitorsOf(server, name),
  };
}
