import { FORMAT_VERSION } from "../../core/model/format.js";
import { type Halt, modelNameOf, NO_USAGE } from "../../core/model/judge.js";
import type { Run } from "../../core/model/run.js";
import { type Summary, summarySchema } from "../../core/model/summary.js";
import type { Blobs } from "../../core/ports.js";
import { resultKey } from "../../core/storage/layout.js";
import { parseJson } from "../../core/util/json.js";
import { isUnfinished } from "../../core/wording/causes.js";

/** What is known of a run before it has any result. */
export function blankSummary(run: Run): Summary {
  const { judge, scope } = run.options;
  return {
    formatVersion: FORMAT_VERSION,
    runId: run.id,
    name: run.name,
    state: run.state,
    ...reasonOf(run.halt),
    createdAt: run.createdAt,
    scope,
    inputs: run.inputs,
    cases: 0,
    failedCases: 0,
    knownFailures: 0,
    incompleteCases: 0,
    rejected: 0,
    excluded: 0,
    clusters: 0,
    metrics: {},
    judge: { name: judgeNameOf(judge), ...NO_USAGE },
    failedTasks: [],
  };
}

export function reasonOf(halt: Halt | null): Pick<Summary, "reason" | "reasonCode"> {
  return { reason: halt?.reason ?? null, reasonCode: halt?.code };
}

/** The run's latest results, with the state that it is in now. */
export async function readSummary(blobs: Blobs, run: Run): Promise<Summary> {
  const summary = await readReported(blobs, run);
  const { billed } = run;
  const { cached, calls } = summary.judge;
  const isOutdated = run.state === "cancelled" && billed !== undefined && billed.calls > calls;
  return isOutdated ? { ...summary, judge: { ...summary.judge, ...billed, cached } } : summary;
}

async function readReported(blobs: Blobs, run: Run): Promise<Summary> {
  if (run.reported === null) return blankSummary(run);
  const stored = await blobs.read(resultKey(run.id, run.reported, "summary.json"));
  return { ...summarySchema.parse(parseJson(String(stored))), state: run.state, ...reasonOf(run.halt) };
}

/** Whether `resume` would find nothing to do. */
export function isComplete(summary: Summary): boolean {
  return !isUnfinished(summary) && !summary.writeBack?.error;
}

/** The text of summary.json. */
export function summaryJson(summary: Summary): string {
  return `${JSON.stringify(summary, null, 2)}\n`;
}

export function judgeNameOf(judge: Run["options"]["judge"]): string | null {
  return judge && modelNameOf(judge);
}
