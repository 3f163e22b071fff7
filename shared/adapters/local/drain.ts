import type { Run } from "../../core/model/run.js";
import type { Stage } from "../../core/model/task.js";
import type { Platform } from "../../engine/platform.js";
import { wakeRun } from "../../engine/runs/wake.js";
import { type Delivery, deliver } from "../../engine/tasks/deliver.js";
import type { Handler } from "../../engine/tasks/handler.js";
import { HeavyTasks } from "./heavy-tasks.js";
import type { Home } from "./home.js";
import type { QueuedMessage } from "./sqlite-queue.js";

const RETRY_MILLISECONDS = 200;

/**
 * Delivers a run's messages in this process until the run has ended, and returns it as it ended.
 * At `stop` the tasks in flight hand their work back, and the run is returned as it then stands.
 * They do so too if a delivery throws, as on a full disk, and then that is thrown.
 */
export async function drain(home: Home, handlers: readonly Handler[], run: Run, stop?: AbortSignal): Promise<Run> {
  const fault = new AbortController();
  const signal = AbortSignal.any([fault.signal, ...(stop ? [stop] : [])]);
  const { queue, clock } = home;
  const inFlight = new Map<number, Promise<void>>();
  const heavy = new HeavyTasks();
  const handle = async ({ id, ref }: QueuedMessage): Promise<void> => {
    const work = (platform: Platform): Promise<Delivery> => deliver(platform, handlers, ref, signal);
    // Report tasks share a reading, so one that waited for its turn could hold up the one that has it.
    const delivery = await (ref.stage === "report" ? work(home) : heavy.run(home, work));
    // No tick runs here, so a message for a task that another process holds is kept until that is known to be done.
    if (delivery === "settled") queue.settle(id);
    else queue.postpone(id, clock.now() + RETRY_MILLISECONDS);
  };

  for (;;) {
    const message = signal.aborted ? undefined : queue.peek(run.id, clock.now(), [...inFlight.keys()]);
    if (message && inFlight.size < tasksAtOnce(home, run, message.ref.stage)) {
      const handled = handle(message).catch((error: unknown) => fault.abort(error));
      inFlight.set(
        message.id,
        handled.then(() => void inFlight.delete(message.id)),
      );
    } else if (inFlight.size > 0) {
      await Promise.race(inFlight.values());
    } else {
      fault.signal.throwIfAborted();
      const current = (await home.state.getRun(run.id)) ?? { ...run, state: "cancelled" };
      if (current.state !== "running") {
        queue.clear(run.id);
        return current;
      }
      if (signal.aborted) return current;
      if (queue.isEmpty(run.id)) await wakeRun(home, current);
      await clock.sleep(RETRY_MILLISECONDS);
    }
  }
}

/**
 * Tasks on a shard are small, and overlap enough to keep the judge and the disk busy.
 * The rest read whole partitions or wait for nothing, and would cost memory by overlapping.
 */
function tasksAtOnce({ sizes }: Home, { options }: Run, stage: Stage): number {
  if (!["prepare", "score", "classify"].includes(stage)) return 2;
  return 4 + 2 * Math.ceil((options.judge?.concurrency ?? 0) / sizes.shardCases);
}
