import { setImmediate } from "node:timers/promises";
import { describeFault, isDiskFull } from "../../core/util/errors.js";
import type { Unscored } from "../../evaluate/metrics/metric.js";
import { MAX_ATTEMPTS } from "./attempt.js";
import type { TaskContext } from "./handler.js";

/**
 * Works on a shard's cases side by side, and lets all finish so that no paid answer is dropped. A fault fails the
 * attempt, since it may pass. On the last attempt it costs only its own case. A full disk stops them all,
 * since the judge would be paid for answers that cannot be kept.
 */
export async function forEachCase<Item, Result>(
  { run, task, signal, abandon }: TaskContext,
  items: Item[],
  work: (item: Item, index: number) => Promise<Result>,
  giveUp: (why: Unscored) => Result,
): Promise<Result[]> {
  const started: Promise<PromiseSettledResult<Result>>[] = [];
  for (const [index, item] of items.entries()) {
    started.push(
      work(item, index).then(
        (value) => ({ status: "fulfilled", value }),
        (reason: unknown) => {
          if (isDiskFull(reason)) abandon(reason);
          return { status: "rejected", reason };
        },
      ),
    );
    // A reply that waits for the event loop keeps its slot at the judge idle.
    if (run.options.judge) await setImmediate();
  }
  const outcomes = await Promise.all(started);
  return outcomes.map((outcome) => {
    if (outcome.status === "fulfilled") return outcome.value;
    if (task.attempts < MAX_ATTEMPTS || outcome.reason === signal.reason || isDiskFull(outcome.reason))
      throw outcome.reason;
    return giveUp({
      code: "task_failed",
      reason: `lossmap could not process this case: ${describeFault(outcome.reason)}`,
    });
  });
}
