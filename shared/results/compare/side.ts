import type { Loss, Score } from "../../core/model/result.js";
import { hallucination } from "../../evaluate/metrics/core/hallucination.js";
import { isIncomplete } from "../../evaluate/metrics/scores.js";
import { ConductRows } from "./conduct-rows.js";
import { declaredEvalId, KEY_NAMES, type Keys, keysOf } from "./keys.js";
import { RubricMarks } from "./rubric-marks.js";
import type { Entry, RunResults } from "./run-results.js";

export type SideName = "base" | "new";
export const SIDES = ["base", "new"] as const;
export type Both<Value> = Record<SideName, Value>;

export function onBoth<Value>(make: (name: SideName) => Value): Both<Value> {
  return { base: make("base"), new: make("new") };
}

/** The cases of some runs, or those of one agent version in them. */
export interface Selection {
  runs: RunResults[];
  agentVersion?: string;
  label?: string;
  /** Asked once for each case of that version, in order. */
  keep?(runId: string, caseId: string): boolean;
}

/** No score is negative, so these stand for those that are missing. */
const SKIPPED = -1;
export const ERRORED = -2;
/** Skipped by the checks for hallucination, since the agent stated nothing that they can test. */
export const NO_CLAIM = -3;

export interface MetricColumns {
  scores: number[];
  /** 1 or 0; SKIPPED also where the metric has no threshold. */
  passes: number[];
  rubrics: RubricMarks;
}

export interface Cause {
  id: string;
  title: string;
  agent: string | null;
  basis: Loss["basis"];
  /** Those of the whole cluster. */
  tool: string | null;
  parameter: string | null;
}

/** A cause spans metrics, and only those that both sides have can be compared. */
export interface SideCluster extends Cause {
  rowsByMetric: Map<string, number[]>;
}

export function rowsOf(cluster: SideCluster | undefined, metrics?: string[]): number[] {
  const own = [...(cluster?.rowsByMetric ?? [])].filter(([metric]) => metrics?.includes(metric) ?? true);
  return [...new Set(own.flatMap(([, rows]) => rows))];
}

/** What a comparison keeps of one side's cases: a few numbers each, in columns, since there can be a million. */
export class Side {
  size = 0;
  declaresEvalIds = false;
  /** Each row's place among all the cases of the selection's runs. */
  readonly places: number[] = [];
  /** Each row's session, as the first row that it has. */
  readonly sessions: number[] = [];
  readonly keys = Object.fromEntries(KEY_NAMES.map((name) => [name, [] as number[]])) as Record<keyof Keys, number[]>;
  readonly metrics = new Map<string, MetricColumns>();
  readonly clusters = new Map<string, SideCluster>();
  /** How many cases each named agent has. */
  readonly agents = new Map<string, number>();
  readonly conduct = new ConductRows();
  private readonly firstRows = new Map<string, number>();

  constructor(readonly selection: Selection) {
    for (const name of selection.runs.flatMap(({ summary }) => Object.keys(summary.metrics))) {
      this.metrics.set(name, { scores: [], passes: [], rubrics: new RubricMarks() });
    }
  }

  add(
    { case: each, result }: Entry,
    causes: (Cause & { metric: string })[],
    { runId, place }: { runId: string; place: number },
  ): void {
    const row = this.size++;
    this.places.push(place);
    if (each.agent) this.agents.set(each.agent, (this.agents.get(each.agent) ?? 0) + 1);
    this.conduct.add(row, { case: each, result });
    this.sessions.push(
      each.scope === "trace" && each.conversationId ? this.firstRow(`${runId} ${each.conversationId}`, row) : row,
    );
    this.declaresEvalIds ||= declaredEvalId(each) !== undefined;
    const keys = keysOf(each);
    for (const name of KEY_NAMES) this.keys[name].push(keys[name]);
    for (const [name, { scores, passes, rubrics }] of this.metrics) {
      const score = result.scores[name];
      scores.push(score?.score ?? missing(name, score));
      passes.push(Number(score?.passed ?? missing(name, score)));
      rubrics.add(score?.verdicts ?? []);
    }
    for (const { metric, ...cause } of causes) {
      const cluster: SideCluster = this.clusters.get(cause.id) ?? { ...cause, rowsByMetric: new Map() };
      const rows = cluster.rowsByMetric.get(metric) ?? [];
      if (rows.at(-1) !== row) rows.push(row);
      cluster.rowsByMetric.set(metric, rows);
      if (cause.basis === "judge") cluster.basis = "judge";
      this.clusters.set(cause.id, cluster);
    }
  }

  private firstRow(session: string, row: number): number {
    const first = this.firstRows.get(session) ?? row;
    this.firstRows.set(session, first);
    return first;
  }
}

function missing(name: string, score: Score | undefined): number {
  if (score?.code === "needs_judge" && name === hallucination.name) return NO_CLAIM;
  return score && isIncomplete(score) ? ERRORED : SKIPPED;
}
