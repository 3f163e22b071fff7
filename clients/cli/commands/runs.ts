import pMap from "p-map";
import type { Run } from "../../../shared/core/model/run.js";
import type { Summary } from "../../../shared/core/model/summary.js";
import { failedCasesOf, failuresMayBeMore } from "../../../shared/core/wording/causes.js";
import { formatCount } from "../../../shared/core/wording/figures.js";
import { readSummary } from "../../../shared/engine/files/summary.js";
import type { Backend, BackendFlags } from "../../backends/backend.js";
import { formatMinute } from "../terminal/format-minute.js";
import { plain } from "../terminal/plain.js";
import { table } from "../terminal/table.js";
import { backendExists, withBackend } from "../with-backend.js";

const HEADINGS = ["Id", "Name", "Started (UTC)", "State", "Scope", "Judge", "Cases", "Failed"];
const PARALLEL_READS = 16;

interface Listed {
  summary: Summary;
  state: string;
}

export async function runs(flags: BackendFlags & { limit: number; json?: boolean }): Promise<void> {
  const listed = backendExists(flags) ? await withBackend(flags, (backend) => list(backend, flags.limit)) : [];
  const summaries = listed.map(({ summary }) => summary);
  if (flags.json) console.log(JSON.stringify(summaries, null, 2));
  else if (listed.length > 0) console.log(table(HEADINGS, listed.map(rowOf)));
  else console.log(`There are no runs in ${flags.cloud ?? flags.home}. Start one with: lossmap run INPUT`);
}

async function list(backend: Backend, limit: number): Promise<Listed[]> {
  const read = async (run: Run): Promise<Listed> => {
    const summary = await readSummary(backend.blobs, run);
    return { summary, state: await describeState(backend, run, summary) };
  };
  return pMap(await backend.state.listRuns({ limit }), read, { concurrency: PARALLEL_READS });
}

async function describeState(backend: Backend, run: Run, summary: Summary): Promise<string> {
  if (run.state === "succeeded" && summary.incompleteCases + summary.failedTasks.length > 0) return "has errors";
  return run.state === "running" && (await backend.isInterrupted(run)) ? "interrupted" : run.state;
}

function rowOf({ summary, state }: Listed): string[] {
  const { runId, name, createdAt, scope, judge, cases } = summary;
  const counts = cases > 0 ? [formatCount(cases), describeFailed(summary)] : ["", ""];
  return [runId, plain(name), formatMinute(createdAt), state, scope, plain(judge.name ?? "none"), ...counts];
}

function describeFailed(summary: Summary): string {
  const failed = failedCasesOf(summary);
  if (!failuresMayBeMore(summary)) return formatCount(failed);
  if (failed > 0) return `at least ${formatCount(failed)}`;
  return Object.values(summary.metrics).some(({ scored }) => scored > 0) ? "none found" : "";
}
