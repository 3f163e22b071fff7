import type { Run } from "../../core/model/run.js";
import { FieldError, UsageError } from "../../core/util/errors.js";
import { isComplete, readSummary } from "../files/summary.js";
import type { Platform } from "../platform.js";
import { isHeld } from "../tasks/leases.js";
import { BUILD_CASES, FETCH, JOIN_TRACES, PLAN_CASES } from "../tasks/task-kinds.js";
import { generationOf, refOf } from "../tasks/tasks.js";
import { wakeRun } from "./wake.js";

/** Continues an interrupted run. A finished one with something left to do gets a new generation of tasks. */
export async function resumeRun(platform: Platform, found: Run, budget?: number): Promise<Run> {
  if (found.refused) throw new UsageError(`That run never started, so send a corrected request. ${found.halt?.reason}`);
  if (isComplete(await readSummary(platform.blobs, found))) return found;
  if (found.sealed) {
    throw new UsageError(
      "That run cannot be resumed: its work files were deleted when a user was forgotten. Start a new one, which reuses the stored verdicts.",
    );
  }
  const run = budget === undefined ? found : await changeBudget(platform, found, budget);
  const resumed =
    run.state === "running" && !run.halt ? await forgiveInterruption(platform, run) : await renew(platform, run);
  await wakeRun(platform, resumed);
  return resumed;
}

async function changeBudget({ state }: Platform, run: Run, budget: number): Promise<Run> {
  if (run.options.budget === undefined)
    throw new FieldError("budget", "That run began without one, so there is none to raise. Leave it out.");
  if (budget < run.options.budget)
    throw new FieldError("budget", `That run's is $${run.options.budget} already, with what it has spent. Give more.`);
  return (await state.updateRun(run.id, (current) => ({ ...current, options: { ...current.options, budget } }))) ?? run;
}

/** Being killed by a person is not the task's fault, so it does not use up the task's attempts. */
async function forgiveInterruption(platform: Platform, run: Run): Promise<Run> {
  const pending = await platform.state.listTasks(generationOf(run), { status: ["pending"] });
  for (const started of pending.filter((task) => task.attempts > 0)) {
    await platform.state.updateTask(refOf(started), (task) =>
      isHeld(platform, task) ? undefined : { ...task, attempts: 0 },
    );
  }
  return run;
}

export async function renew(platform: Platform, run: Run): Promise<Run> {
  const generation = run.generation + 1;
  const intake = (await isInputRead(platform, run)) ? run.intake : generation;
  const renewed = await platform.state.updateRun(run.id, (current) =>
    current.generation === run.generation
      ? { ...current, state: "running", halt: null, settled: false, generation, intake }
      : undefined,
  );
  return renewed ?? run;
}

async function isInputRead({ state }: Platform, run: Run): Promise<boolean> {
  const intake = { runId: run.id, generation: run.intake };
  if ((await state.countTasks(intake, { group: PLAN_CASES.name, status: ["done"] })) === 0) return false;
  for (const { name: group } of [FETCH, JOIN_TRACES, BUILD_CASES]) {
    if ((await state.countTasks(intake, { group, status: ["pending", "failed"] })) > 0) return false;
  }
  return true;
}
