import pMap from "p-map";
import { z } from "zod";
import { DIGESTS } from "../../../shared/core/catalog/rollups.js";
import {
  type AgentCause,
  agentCauseSchema,
  caseKindSchema,
  causeTotalsSchema,
  causeViewSchema,
  evaluatedSchema,
} from "../../../shared/core/model/causes.js";
import { dashboardSchema } from "../../../shared/core/model/dashboard.js";
import type { Server } from "../../../shared/live/server.js";
import { readCauses, VIEWS } from "../../../shared/results/rollups/agent-causes.js";
import { cohortsIn, evaluatedIn } from "../../../shared/results/rollups/cause-counts.js";
import { pageOf, pageQuery, slicePage } from "../http/paging.js";
import { coveredBy, readWindow, windowQuery } from "./window.js";

const PARALLEL_READS = 16;

export const causesQuerySchema = z.strictObject({
  agent: z.string().min(1),
  ...windowQuery,
  kind: caseKindSchema.optional().describe("The cases to count. By default, the first of `evaluated`."),
  view: causeViewSchema
    .default("counted")
    .describe("`to_do` is what is open, being investigated or back. `rated` is what only badly rated sessions show."),
  id: z.string().optional().describe("Only this cluster."),
  ...pageQuery,
});

export const causesPageSchema = pageOf(agentCauseSchema).extend({
  totals: causeTotalsSchema,
  views: z.record(causeViewSchema, z.int()).describe("How many causes each view has."),
  evaluated: z.array(evaluatedSchema),
  pendingRuns: dashboardSchema.shape.pendingRuns,
});

export type CausesPage = z.infer<typeof causesPageSchema>;

export async function listCauses(server: Server, query: z.infer<typeof causesQuerySchema>): Promise<CausesPage> {
  const { catalog } = server.platform;
  const { agent, kind, view, id } = query;
  // First, so that a run which is added meanwhile still counts as pending.
  const pendingRuns = await catalog.count(DIGESTS, { order: "dueAt" });
  const rollups = await readWindow(server, agent, query);
  const { totals, causes, withCourse } = await readCauses(catalog, agent, rollups, {
    kind,
    ratedIn: coveredBy(server, query, rollups),
  });
  const sizes = causeViewSchema.options.map((each) => [each, causes.filter(VIEWS[each]).length]);
  const { items, next } = slicePage(
    causes.filter((cause) => VIEWS[view](cause) && (id === undefined || cause.id === id)),
    query,
  );
  return {
    items: await withKeptRuns(server, items.map(withCourse)),
    next,
    totals,
    views: Object.fromEntries(sizes),
    evaluated: evaluatedIn(cohortsIn(rollups)),
    pendingRuns,
  };
}

/** A history can still name a run that has expired, such as a monitor's old cycle. */
export async function withKeptRuns({ platform }: Server, causes: AgentCause[]): Promise<AgentCause[]> {
  const ids = new Set(causes.flatMap(({ runId, trial }) => [runId ?? [], trial?.runId ?? []].flat()));
  const runs = await pMap(ids, (id) => platform.state.getRun(id), { concurrency: PARALLEL_READS });
  const kept = new Set(runs.map((run) => run?.id));
  const ifKept = <Part extends { runId: string | null }>(part: Part): Part =>
    kept.has(part.runId ?? "") ? part : { ...part, runId: null };
  return causes.map((cause) => ({ ...ifKept(cause), trial: cause.trial && ifKept(cause.trial) }));
}
