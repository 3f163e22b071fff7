import pMap from "p-map";
import type { Run } from "../../core/model/run.js";
import { STAGES, type Task } from "../../core/model/task.js";
import { groupBy } from "../../core/util/collections.js";
import type { Platform } from "../platform.js";
import { isHeld } from "../tasks/leases.js";
import { PLAN_FETCH, PLAN_SHARDS } from "../tasks/task-kinds.js";
import { generationOf, isReady, newTask, refOf } from "../tasks/tasks.js";

const PARALLEL_COUNTS = 32;

/** Publishes every task of a run that could be running and is not. That starts a generation, and restarts a stalled one. */
export async function wakeRun(platform: Platform, run: Run): Promise<void> {
  await platform.queue.publish((await findRunnable(platform, run)).map(refOf));
}

/** The tasks that wait for nothing and that nobody holds, later stages first. It adds the first task if that is missing. */
export async function findRunnable(platform: Platform, run: Run): Promise<Task[]> {
  const { state } = platform;
  await state.addTasks([newTask(run, run.intake === run.generation ? PLAN_FETCH : PLAN_SHARDS, null)]);
  const pending = await state.listTasks(generationOf(run), { status: ["pending"] });

  // A group with a pending task is not finished, which spares most of the counts.
  const unfinished = new Set<string | undefined>(pending.map(({ group }) => group));
  const candidates = pending.filter((task) => !unfinished.has(task.after?.group) && !isHeld(platform, task));
  const waitingTogether = groupBy(candidates, ({ after }) => after?.group).values();
  const ready = await pMap(waitingTogether, async (tasks) => ((await isReady(state, tasks[0])) ? tasks : []), {
    concurrency: PARALLEL_COUNTS,
  });
  return ready.flat().sort((a, b) => STAGES.indexOf(b.stage) - STAGES.indexOf(a.stage));
}
