import { addUsage, type Halt, modelNameOf, type Usage } from "../../shared/core/model/judge.js";
import type { Run } from "../../shared/core/model/run.js";
import { projectOf } from "../../shared/core/model/sources.js";
import type { Summary } from "../../shared/core/model/summary.js";
import { sumBy } from "../../shared/core/util/collections.js";
import { readCensus } from "../../shared/engine/files/read-census.js";
import { blankSummary, reasonOf } from "../../shared/engine/files/summary.js";
import { readBilled } from "../../shared/engine/runs/spending.js";
import type { TaskContext } from "../../shared/engine/tasks/handler.js";
import { builtPartsOf } from "../../shared/engine/tasks/outputs.js";
import { CLASSIFY } from "../../shared/engine/tasks/task-kinds.js";
import { intakeOf, outputsOf } from "../../shared/engine/tasks/tasks.js";
import { coverageReport } from "../../shared/ingest/doctor/coverage-report.js";
import { READERS } from "../../shared/ingest/sources/readers.js";
import type { Totals } from "./count-rows.js";
import { writeBackSummary } from "./write-back.js";

export async function summarise(
  context: TaskContext,
  totals: Totals & Pick<Summary, "rejected" | "unread">,
  settled: { usage: Usage; embeddingsError: string | null; groupingError?: string | null },
): Promise<{ summary: Summary; halt: Halt | null }> {
  const { platform, run, task } = context;
  const { state } = platform;
  const blank = blankSummary(run);
  const { embeddings } = run.options;
  const built = await builtPartsOf(state, intakeOf(run));
  const found = sumBy(built, (part) => part.found);
  const matched = sumBy(built, (part) => part.matched);
  const excluded = found - Math.min(matched, run.options.sample ?? matched);
  const usage = (await outputsOf(state, task, CLASSIFY)).map((shard) => shard.usage).reduce(addUsage, settled.usage);
  const failed = await state.listTasks(task, { status: ["failed"] });
  const isQuietNight = run.schedule !== undefined && totals.rejected + failed.length === 0;
  const lacksCases = totals.cases === 0 && !isQuietNight;
  const halt: Halt | null =
    run.halt ??
    (lacksCases ? { state: "failed", reason: whyNoCases(run, excluded, totals.rejected, failed.length) } : null);
  const summary: Summary = {
    ...blank,
    ...totals,
    state: halt?.state ?? "succeeded",
    ...reasonOf(halt),
    excluded,
    judge: { ...blank.judge, ...usage },
    embeddings: embeddings && {
      name: modelNameOf(embeddings),
      error: settled.embeddingsError,
      ...(await embeddingsBill(context)),
    },
    groupingError: settled.groupingError ?? undefined,
    failedTasks: failed.map(({ taskId, error }) => ({ task: taskId, error: error ?? "" })),
    writeBack: await writeBackSummary(context),
    coverage: coverageReport(await readCensus(state, intakeOf(run)), run.options.metrics),
  };
  return { summary, halt };
}

async function embeddingsBill({ platform, run }: TaskContext): Promise<Pick<Usage, "calls" | "costUsd">> {
  const { calls, costUsd } = await readBilled(platform.catalog, run.id, "embeddings");
  return { calls, costUsd };
}

function whyNoCases({ options }: Run, excluded: number, rejected: number, failedTasks: number): string {
  if (failedTasks > 0) return "No case was evaluated, because tasks failed.";
  if (excluded > 0) {
    return `The filters match no case of the ${excluded} in the input. A case that has no time never matches a filter on time.`;
  }
  if (rejected > 0) return "No usable input: every record was rejected.";
  const project = projectOf(options);
  if (!project) return "No usable input: it holds no conversation and no GenAI trace.";
  const { since, until = "now" } = options.filters;
  const window = since === undefined ? "with those ids" : `from ${since} to ${until}`;
  return `No usable input: ${project.title} has no GenAI trace in the project ${project.id} ${window}. ${READERS[project.source].whyEmpty}`;
}
