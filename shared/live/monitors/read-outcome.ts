/** What a cycle's run made of the cases that it was given. */

import { type Cycle, cycleScoreSchema } from "../../core/model/monitor.js";
import type { Score } from "../../core/model/result.js";
import type { Run } from "../../core/model/run.js";
import type { Blobs } from "../../core/ports.js";
import { sampleOf } from "../../core/stats/sample.js";
import { resultKey } from "../../core/storage/layout.js";
import { groupBy } from "../../core/util/collections.js";
import { hashOf } from "../../core/util/hash.js";
import { oneLine } from "../../core/util/text.js";
import { describeWriteBack } from "../../core/wording/write-back.js";
import { hasResults, type ReportedRun, readResults } from "../../engine/files/result-files.js";
import { readSummary } from "../../engine/files/summary.js";
import type { Platform } from "../../engine/platform.js";
import { metricOf } from "../../evaluate/metrics/registry.js";
import { isIncomplete } from "../../evaluate/metrics/scores.js";
import type { Scores } from "./after-cycle.js";
import { cycleRunId, type Plan } from "./plan.js";
import { measureOf } from "./wording.js";

interface Judged {
  caseId: string;
  session: string;
  seenIn?: number;
  scores: Record<string, Score>;
}

type Ports = Pick<Platform, "blobs" | "state">;

export interface Outcome extends Pick<Cycle, "counts" | "metrics" | "reason" | "generation"> {
  scores: Scores[];
}

export async function readOutcome(ports: Ports, cycle: Cycle, plan: Plan, run: Run | undefined): Promise<Outcome> {
  const { blobs } = ports;
  const summary = run && (await readSummary(blobs, run));
  const cases = run ? await readCases(blobs, run, plan) : [];
  const complete = cases.filter(({ scores }) => !Object.values(scores).some(isIncomplete));
  const scored = complete.filter(({ scores }) => Object.values(scores).some(({ status }) => status === "scored"));
  const firsts = (some: Judged[]): number =>
    Math.min(cycle.counts.sampled, some.filter(({ seenIn }) => seenIn === undefined).length);
  const [judged, ended] = [firsts(scored), firsts(complete)];
  const judgedAgain = scored.filter(({ seenIn }) => seenIn !== undefined).length;
  const counts = {
    ...cycle.counts,
    judged,
    judgedAgain,
    skipped: ended - judged,
    errored: cycle.counts.sampled - ended,
    pending: 0,
  };
  const earlier = await readEarlier(ports, cycle, cases);

  const metrics = Object.entries(summary?.metrics ?? {}).map(
    ([name, all]) => [name, cycleScoreSchema.parse(all)] as const,
  );
  const sessions = [...groupBy(cases, ({ session }) => session).values()];
  const scores = metrics.map(([metric, scale]) => {
    const figureOf = (own: Score | undefined): number | undefined => {
      if (!own || isIncomplete(own)) return undefined;
      // Where the checks had nothing to look at they found no failure, or good sessions would leave no baseline.
      return measureOf(scale) === "mean" ? (own.score ?? undefined) : Number(own.passed === false);
    };
    const valuesOf = ({ caseId, scores }: Judged): number[] => {
      const value = figureOf(scores[metric]);
      // A case that went on and scores as before is in the trend already.
      return value === undefined || value === figureOf(earlier.get(caseId)?.[metric]) ? [] : [value];
    };
    const sample = sampleOf(sessions.map((own) => own.flatMap(valuesOf)));
    return { metric, title: metricOf(plan.options, metric).title, key: trendKey(metric, plan), sample };
  });
  const troubles = [
    scored.length < plan.chosen.length && oneLine(whyNot(run, cases, plan), 500),
    summary?.writeBack?.error && oneLine(describeWriteBack(summary) ?? "", 500),
  ];
  const reason = troubles.filter(Boolean).join(" ") || null;
  return { counts, metrics: Object.fromEntries(metrics), reason, generation: run?.reported ?? undefined, scores };
}

/** A late span can split a session after it was chosen. Only the cases that were chosen count, each once. */
async function readCases(blobs: Blobs, run: Run, { chosen }: Plan): Promise<Judged[]> {
  const sessions = new Map(chosen.map((each) => [each.caseId, each]));
  const cases: Judged[] = [];
  for await (const { caseId, scores } of readResults(blobs, run)) {
    const { sessionId: session = caseId, seenIn } = sessions.get(caseId) ?? {};
    if (cases.length < chosen.length) cases.push({ caseId, session, seenIn, scores });
  }
  return cases;
}

/** The scores that the cases which went on had before. */
async function readEarlier(
  ports: Ports,
  { monitorId }: Cycle,
  cases: Judged[],
): Promise<Map<string, Judged["scores"]>> {
  const earlier = new Map<string, Judged["scores"]>();
  for (const [number, own] of groupBy(cases, ({ seenIn }) => seenIn)) {
    const run = number ? await reportedRunOf(ports, monitorId, number) : undefined;
    if (!run) continue;
    const ids = new Set(own.map(({ caseId }) => caseId));
    for await (const { caseId, scores } of readResults(ports.blobs, run))
      if (ids.has(caseId)) earlier.set(caseId, scores);
  }
  return earlier;
}

/** A cycle's run, if its results can be read. A run's record can outlast its files. */
export async function reportedRunOf(
  { blobs, state }: Ports,
  monitorId: string,
  number: number,
): Promise<ReportedRun | undefined> {
  const run = await state.getRun(cycleRunId(monitorId, number));
  return run && hasResults(run) && (await blobs.exists(resultKey(run.id, run.reported, "results.jsonl")))
    ? run
    : undefined;
}

function whyNot(run: Run | undefined, cases: Judged[], { chosen, options }: Plan): string {
  const scores = cases.map((each) => Object.values(each.scores));
  const unscored = scores.flat().find(isIncomplete);
  if (run?.state === "cancelled") return "The run was cancelled.";
  if (unscored) return unscored.reason;
  if (cases.length < chosen.length) {
    return (
      run?.halt?.reason ??
      `Some ${options.scope}s have no result: they or the run were deleted, they were rejected, or a task failed.`
    );
  }
  return scores.find((own) => own.every(({ status }) => status === "skipped"))?.[0]?.reason ?? "";
}

function trendKey(metric: string, { options: { scope, judge, customisation }, filters }: Plan): string {
  const definition = customisation?.custom.find(({ name }) => name === metric);
  const parts = [metric, scope, filters, judge?.model, definition, customisation?.thresholds[metric]];
  return hashOf(JSON.stringify(parts)).slice(0, 16);
}
