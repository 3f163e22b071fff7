import { type Cluster, clusterSchema } from "../../shared/core/model/cluster.js";
import type { Blame } from "../../shared/core/model/result.js";
import type { Summary } from "../../shared/core/model/summary.js";
import { compareText, earlierOf, laterOf, sumBy } from "../../shared/core/util/collections.js";
import { hashOf } from "../../shared/core/util/hash.js";
import type { Draft } from "../../shared/diagnose/draft.js";
import { concentrationsOf, FacetCounts } from "../../shared/diagnose/facets/concentration.js";
import type { Witness } from "../../shared/diagnose/history/evidence.js";
import type { Seen } from "../../shared/diagnose/history/remember.js";
import { ranked } from "../../shared/diagnose/rank.js";
import type { ReportedRow } from "../../shared/engine/files/shards.js";

/** Of the first clusters. Each holds a count for every value of every attribute. */
const MOST_LOCATED = 200;

interface Counts
  extends Pick<
    Cluster,
    "caseIds" | "explains" | "rootCaseCount" | "criticalCount" | "lossCount" | "wouldPass" | "metrics" | "patterns"
  > {
  draft: Draft;
  blames: Partial<Record<Blame, number>>;
  dismissed: number;
  times: [first: string, last: string] | undefined;
  agents: (string | null)[];
  facets: FacetCounts | undefined;
}

/** One agent's cases. */
interface Scored {
  facets: FacetCounts;
  /** How many were scored on just these metrics. */
  sets: Map<string, { metrics: string[]; cases: number }>;
}

/** Each cluster's figures, added up a row at a time. */
export class ClusterTally {
  private readonly counts: Map<string, Counts>;
  private readonly scored = new Map<string | null, Scored>();
  /** Of the newest case. */
  time: string | undefined;
  readonly witnesses: Witness[] = [];

  /** `drafts` come the most harmful first. */
  constructor(drafts: Draft[]) {
    this.counts = new Map(
      drafts.map((draft, index) => [
        draft.id,
        {
          ...{ draft, caseIds: [], explains: 0, rootCaseCount: 0, criticalCount: 0, lossCount: 0, wouldPass: 0 },
          ...{ metrics: [draft.metric], patterns: [], blames: {}, dismissed: 0, times: undefined, agents: [] },
          facets: index < MOST_LOCATED && !draft.oneOffs ? new FacetCounts() : undefined,
        },
      ]),
    );
  }

  add(row: ReportedRow): void {
    const { agent, time, facets, scores, hits, dismissed } = row;
    if (time && time > (this.time ?? "")) this.time = time;
    const metrics = Object.keys(scores).filter((metric) => scores[metric]?.status === "scored");
    if (metrics.length + hits.length > 0) {
      const scored = this.scored.get(agent) ?? { facets: new FacetCounts(), sets: new Map() };
      scored.facets.add(facets);
      // A known failure is diagnosed even where its cluster's metric gave it no score.
      const lookedAt = [
        ...metrics,
        ...hits.flatMap(({ id, losses }) => (losses > 0 ? [] : (this.counts.get(id)?.draft.metric ?? []))),
      ];
      this.witnesses.push(witnessOf(row, lookedAt));
      const key = lookedAt.join();
      scored.sets.set(key, { metrics: lookedAt, cases: (scored.sets.get(key)?.cases ?? 0) + 1 });
      this.scored.set(agent, scored);
    }
    for (const counts of dismissed.flatMap((id) => this.counts.get(id) ?? [])) counts.dismissed++;
    for (const hit of hits) {
      const counts = this.counts.get(hit.id);
      if (counts) addHit(counts, hit, row);
    }
  }

  /** In order of rank. `together` is how many cases a session has. */
  clusters(metrics: Summary["metrics"], together: number): Cluster[] {
    const clusters = this.found().map(({ draft, facets, blames, ...counts }): Cluster => {
      const { scored = 1, passRate = null } = metrics[draft.metric] ?? {};
      const [all, caseIds] = [this.scored.get(draft.agent)?.facets, new Set(counts.caseIds)];
      return clusterSchema.parse({
        ...draft,
        ...counts,
        blame: Object.entries(blames).sort(([, a], [, b]) => b - a)[0]?.[0],
        patterns: counts.patterns.sort((a, b) => b.mistakes - a.mistakes || compareText(a.pattern, b.pattern)),
        mistakeCount: sumBy(counts.patterns, ({ mistakes }) => mistakes),
        caseCount: caseIds.size,
        share: caseIds.size / this.scoredOf(counts.metrics, counts.agents),
        passRateIfFixed: passRate === null ? null : Math.round(passRate * scored + counts.wouldPass) / scored,
        examples: draft.examples.filter(({ caseId }) => caseIds.has(caseId)),
        concentrations: facets && all && counts.agents.length === 1 ? concentrationsOf(facets, all, together) : [],
        caseIds: counts.caseIds.sort(compareText),
      });
    });
    return ranked(clusters);
  }

  /** `fallback` is the time of a cluster whose cases have none. */
  seen(fallback: string): Seen[] {
    return this.found().flatMap(
      ({ draft, caseIds, metrics, agents, times: [firstSeen, lastSeen] = [fallback, fallback] }) =>
        draft.oneOffs ? [] : [{ draft, caseCount: caseIds.length, metrics, agents, firstSeen, lastSeen }],
    );
  }

  /** The ids of all clusters whose mistakes the run met, also where those went into another. */
  met(): Set<string> {
    return new Set(
      this.found().flatMap(({ draft: { id, includes, oneOffs = [] } }) => [
        id,
        ...includes,
        ...oneOffs.map((each) => each.id),
      ]),
    );
  }

  /** How many of these agents' cases were scored on any of these metrics. */
  scoredOf(metrics: string[], agents: (string | null)[]): number {
    const sets = agents.flatMap((agent) => [...(this.scored.get(agent)?.sets.values() ?? [])]);
    return sumBy(sets, (set) => (set.metrics.some((metric) => metrics.includes(metric)) ? set.cases : 0));
  }

  agentCount(): number {
    return this.scored.size;
  }

  versionsOf(agents: (string | null)[]): string[] {
    const versions = agents.flatMap((agent) => [...(this.scored.get(agent)?.facets.keys.get("version")?.keys() ?? [])]);
    return [...new Set(versions)].sort(compareText).slice(0, 5);
  }

  dismissed(): NonNullable<Summary["dismissed"]> {
    return [...this.counts.values()].flatMap(({ draft: { id, metric, title }, dismissed }) =>
      dismissed > 0 ? [{ id, metric, title, caseCount: dismissed }] : [],
    );
  }

  private found(): Counts[] {
    return [...this.counts.values()].filter(({ caseIds }) => caseIds.length > 0);
  }
}

function witnessOf(row: ReportedRow, metrics: string[]): Witness {
  const { id, agent, agentVersion, time, bytes, preview, hits, conduct } = row;
  // A session that goes on keeps its start. With no time, the same id may hold a new answer to the same question.
  const print = hashOf(JSON.stringify([id, agent, agentVersion, time ?? [bytes, preview]])).slice(0, 12);
  return { ...conduct, agent, time, print, metrics, clusterIds: hits.map((hit) => hit.id) };
}

function addHit(
  counts: Counts,
  hit: ReportedRow["hits"][number],
  { id, agent, time, facets, diagnosis }: ReportedRow,
): void {
  counts.caseIds.push(id);
  counts.lossCount += hit.losses;
  counts.criticalCount += Number(hit.critical);
  counts.rootCaseCount += Number(hit.root);
  counts.wouldPass += Number(hit.wouldPass);
  counts.facets?.add(facets);
  if (diagnosis?.clusterId === hit.id) {
    counts.explains++;
    counts.blames[diagnosis.blame] = (counts.blames[diagnosis.blame] ?? 0) + 1;
  }
  for (const metric of hit.metrics) if (!counts.metrics.includes(metric)) counts.metrics.push(metric);
  // The cause of a known failure may have no loss, and then counts under its cluster's pattern.
  const patterns = hit.patterns.length > 0 ? hit.patterns : [[counts.draft.taxonomy, counts.draft.pattern] as const];
  for (const [taxonomy, pattern] of patterns) {
    const own = counts.patterns.find((each) => each.taxonomy === taxonomy && each.pattern === pattern);
    if (own) own.mistakes++;
    else counts.patterns.push({ taxonomy, pattern, mistakes: 1 });
  }
  if (!counts.agents.includes(agent)) counts.agents.push(agent);
  if (!time) return;
  const [first = time, last = time] = counts.times ?? [];
  counts.times = [earlierOf(time, first), laterOf(time, last)];
}
