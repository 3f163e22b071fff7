import { stripVTControlCharacters } from "node:util";
import type { Run } from "../../shared/core/model/run.js";
import type { Summary } from "../../shared/core/model/summary.js";
import type { Blobs } from "../../shared/core/ports.js";
import { countOf } from "../../shared/core/wording/figures.js";
import { describeWriteBack } from "../../shared/core/wording/write-back.js";
import { withTriage } from "../../shared/diagnose/history/known.js";
import { inRankOrder } from "../../shared/diagnose/rank.js";
import { eachEvaluated } from "../../shared/engine/files/each-evaluated.js";
import {
  hasResults,
  readCaseResult,
  readClusters,
  readFirstError,
  readFirstRejections,
} from "../../shared/engine/files/result-files.js";
import { readSummary, summaryJson } from "../../shared/engine/files/summary.js";
import { findRun } from "../../shared/engine/runs/find-run.js";
import { checkGate } from "../../shared/results/gates/gate.js";
import { parseGate } from "../../shared/results/gates/limits.js";
import type { Backend, BackendFlags } from "../backends/backend.js";
import { fillOutFolder } from "../backends/out-folder.js";
import { outcomeOf } from "../backends/watch.js";
import { describeResults, reportPath } from "../cli/results.js";
import { LossmapError, withOwnErrors } from "./errors.js";
import { withOptionNames } from "./option-names.js";
import { gateSchema, parseOptions } from "./options.js";
import type { EvaluatedCase, Evaluation } from "./types/index.cjs";
import { withBackend } from "./with-backend.js";

const MOST_REJECTIONS = 200;

/** Where each result's run lives, for `compare`. */
export const BACKENDS = new WeakMap<Evaluation, BackendFlags>();

/** Throws unless the run is complete: a test that looks for failures would pass on scores that are missing. */
export async function evaluationOf(
  backend: Backend,
  run: Run,
  { where, out, notes }: { where: BackendFlags; out?: string; notes: string[] },
): Promise<Evaluation> {
  const { blobs, catalog } = backend;
  const summary = await readSummary(blobs, run);
  if (out) await fillOutFolder(out, blobs, run, summaryJson(summary));
  const clusters = await withTriage(catalog, inRankOrder(await readClusters(blobs, run)));
  const text = stripVTControlCharacters([...notes, await describeResults(backend, run, summary, out)].join("\n\n"));
  const result: Evaluation = {
    summary,
    cases: await readCases(blobs, run),
    rejections: await readFirstRejections(blobs, run, MOST_REJECTIONS),
    report: reportPath(backend, run, out),
    lossClusters: () => [...clusters],
    show: () => text,
    gate: (rules = {}) =>
      withOwnErrors(async () => {
        const { thresholds = {}, maxUnscored } = parseOptions(gateSchema, rules);
        const threshold = Object.entries(thresholds).map(([metric, limit]) => `${metric}=${limit}`);
        const checks = checkGate(parseGate({ threshold, maxUnscored: maxUnscored?.toString() }), summary);
        return checks.flatMap(({ outcome, name, message }) =>
          outcome === "failed" ? withOptionNames(`${name}: ${message}`) : [],
        );
      }),
    messages: (caseId) =>
      withOwnErrors(() =>
        withBackend(where, async (later) => {
          const found = await readCaseResult(later.blobs, await findRun(later.state, run.id), caseId);
          return found.case.messages;
        }),
      ),
  };
  BACKENDS.set(result, where);

  const outcome = outcomeOf(summary, run);
  if (outcome === "complete") return result;
  const [rejection] = result.rejections;
  const message =
    outcome === "no_input"
      ? [summary.reason ?? "The input gave no case.", rejection?.reason, rejection?.remedy].filter(Boolean).join(" ")
      : `The run ${run.id} is not complete. ${await whyIncomplete(blobs, run, summary)}`;
  throw new LossmapError(outcome, withOptionNames(message), { runId: run.id, result });
}

/** Messages are the bulk of a run, so they are read only on demand. */
async function readCases(blobs: Blobs, run: Run): Promise<EvaluatedCase[]> {
  if (!hasResults(run)) return [];
  const cases: EvaluatedCase[] = [];
  for await (const { case: subject, result } of eachEvaluated(blobs, run)) {
    const { id, conversationId, traceIds, agent, agentVersion, startTime, attributes } = subject;
    const { diagnosis, scores, losses } = result;
    cases.push({ id, conversationId, traceIds, agent, agentVersion, startTime, attributes, diagnosis, scores, losses });
  }
  return cases;
}

async function whyIncomplete(blobs: Blobs, run: Run, summary: Summary): Promise<string> {
  const { state, reason, incompleteCases, failedTasks } = summary;
  if (reason) return reason;
  if (state !== "succeeded") return `Its state is ${state}.`;
  if (failedTasks[0]) return `The task ${failedTasks[0].task} failed: ${failedTasks[0].error}`;
  if (incompleteCases === 0) return describeWriteBack(summary) ?? "";
  return `Scores are missing for ${countOf(incompleteCases, "case")}. The first error: ${await readFirstError(blobs, run)}`;
}
