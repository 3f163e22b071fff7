import { systemClock } from "../../shared/adapters/system-clock.js";
import type { Run } from "../../shared/core/model/run.js";
import { projectOf } from "../../shared/core/model/sources.js";
import type { Summary } from "../../shared/core/model/summary.js";
import type { Log } from "../../shared/core/ports.js";
import { isComplete } from "../../shared/engine/files/summary.js";
import { findRun } from "../../shared/engine/runs/find-run.js";
import { type LinkOutput, latestLink } from "../../shared/engine/tasks/source-links.js";
import type { Backend } from "./backend.js";

/** A live process holds no lease for a moment between two tasks, so one look does not show that it is gone. */
const LOOKS_BEFORE_GIVING_UP = 10;

/** Waits while something else works on the run, and returns it as it then stands. */
export async function watch(backend: Backend, run: Run, log: Log, signal?: AbortSignal): Promise<Run> {
  const project = projectOf(run.options);
  let current = run;
  let link: LinkOutput | undefined;
  for (let idle = 0; current.state === "running" && idle < LOOKS_BEFORE_GIVING_UP && !signal?.aborted; ) {
    await systemClock.sleep(backend.pollMilliseconds, signal);
    current = await findRun(backend.state, run.id);
    // Whatever reads a source logs its plan elsewhere, so here it comes from the task's output.
    if (!link?.finished) link = await latestLink(backend.state, current);
    if (project && link?.plan) log({ event: "fetch_planned", source: project.title, ...link.plan });
    idle = (await backend.isInterrupted(current)) ? idle + 1 : 0;
  }
  return current;
}

export function outcomeOf(summary: Summary, run: Run): "complete" | "no_input" | "incomplete" {
  if (isComplete(summary)) return "complete";
  const readAll = run.reported === run.generation && summary.failedTasks.length === 0;
  return run.refused || (readAll && summary.cases === 0) ? "no_input" : "incomplete";
}
