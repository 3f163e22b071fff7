import { z } from "zod";
import { DIGESTS, UNDATED } from "../../../shared/core/catalog/rollups.js";
import type { Dashboard } from "../../../shared/core/model/dashboard.js";
import type { Server } from "../../../shared/live/server.js";
import { readFirstSeen } from "../../../shared/live/store/first-seen.js";
import { readCauses, VIEWS } from "../../../shared/results/rollups/agent-causes.js";
import { cohortsIn, evaluatedIn } from "../../../shared/results/rollups/cause-counts.js";
import { countCases, seriesIn } from "../../../shared/results/rollups/read.js";
import { versionChangesOf, versionsOf } from "../../../shared/results/rollups/versions.js";
import { withKeptRuns } from "./causes.js";
import { monitorsOf, uncoveredBy } from "./coverage.js";
import { readWindow, windowQuery } from "./window.js";

const TOP_CAUSES = 10;

export const dashboardQuerySchema = z.strictObject({ agent: z.string().min(1), ...windowQuery });

type Query = z.infer<typeof dashboardQuerySchema>;

export async function readDashboard(server: Server, query: Query): Promise<Dashboard> {
  const { catalog } = server.platform;
  const { agent } = query;
  const [rollups, monitors, pendingRuns] = await Promise.all([
    readWindow(server, agent, query),
    monitorsOf(server, agent),
    catalog.count(DIGESTS, { order: "dueAt" }),
  ]);
  const dated = rollups.filter(({ day }) => day !== UNDATED);
  const named = versionsOf(rollups).flatMap(({ version }) => version ?? []);
  const [firstSeen, { totals, causes, withCourse }] = await Promise.all([
    readFirstSeen(catalog, agent, named),
    readCauses(catalog, agent, rollups),
  ]);
  const top = causes.filter((cause) => VIEWS.counted(cause) && cause.cases > 0).slice(0, TOP_CAUSES);
  const versions = versionsOf(rollups, firstSeen);
  const series = seriesIn(rollups, versions);
  return {
    agent,
    firstDay: dated[0]?.day ?? null,
    lastDay: dated.at(-1)?.day ?? null,
    evaluated: evaluatedIn(cohortsIn(rollups)),
    cases: countCases(rollups),
    undatedCases: countCases(rollups) - countCases(dated),
    pendingRuns,
    versions,
    versionChanges: versionChangesOf(rollups, versions),
    series,
    clusters: await withKeptRuns(server, top.map(withCourse)),
    causeTotals: totals,
    monitors,
    uncovered: uncoveredBy(monitors, series, server.settings),
  };
}
