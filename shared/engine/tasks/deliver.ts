import type { Task, TaskRef } from "../../core/model/task.js";
import type { Platform } from "../platform.js";
import { settleRun } from "../runs/end-run.js";
import { renew } from "../runs/resume-run.js";
import { wakeRun } from "../runs/wake.js";
import { attempt } from "./attempt.js";
import type { Handler } from "./handler.js";
import { takeLease } from "./leases.js";
import { isReady, refOf } from "./tasks.js";

/** More than a shard has. Only the few tasks with more followers list them twice. */
const FEW_FOLLOWERS = 50;

/**
 * `settled`: the message has done all it can. `retry`: deliver it again later.
 * `held`: another worker has the task, so the message is needed only if that worker dies.
 */
export type Delivery = "settled" | "retry" | "held";

/**
 * Handles one message. It may come twice, early, late, or beside its own duplicate, and the process may die between
 * any two calls here: the task still takes effect once.
 *
 * At `signal` the task should hand its work back, to continue in a new message. At `cutOff` the attempt has failed.
 */
export async function deliver(
  platform: Platform,
  handlers: readonly Handler[],
  ref: TaskRef,
  signal: AbortSignal = new AbortController().signal,
  cutOff: AbortSignal = new AbortController().signal,
): Promise<Delivery> {
  const [run, task] = await Promise.all([platform.state.getRun(ref.runId), platform.state.getTask(ref)]);
  const handler = handlers.find(({ kind }) => kind.name === task?.kind);
  // Only such a task ends a run, and may have died before announcing it. A whole backlog must not all try.
  if (run && handler?.kind.essential) await settleRun(platform, run);
  if (run?.state !== "running" || run.generation !== ref.generation || !task) return "settled";

  if (task.status === "pending") {
    // The last task that it waits for publishes it again.
    if (!(await isReady(platform.state, task))) return "settled";
    // Format 1 classified with no diagnosis and by other signatures, so a new generation does that again.
    if (task.formatVersion === 1 && ["cluster", "report"].includes(task.stage)) {
      await wakeRun(platform, await renew(platform, run));
      return "settled";
    }
    if (!handler) throw new Error(`No handler here takes tasks of the kind ${task.kind}.`);
    const lease = await takeLease(platform, ref);
    if (!lease) return "held";
    const outcome = await attempt({ platform, handler, run, lease, signal, cutOff }).finally(lease.dispose);
    if (outcome === "overtaken") return "held";
    if (outcome === "failed") return "retry";
    if (outcome === "handed_back") {
      await platform.queue.publish([ref]);
      return "settled";
    }
  }
  await wakeFollowers(platform, task);
  return "settled";
}

async function wakeFollowers({ state, queue }: Platform, task: Task): Promise<void> {
  const query = { after: task.group, status: ["pending" as const] };
  const some = await state.listTasks(task, query, FEW_FOLLOWERS);
  // All followers of a group wait for the whole of it, so the first speaks for the rest.
  if (!some[0] || !(await isReady(state, some[0]))) return;
  await queue.publish((some.length < FEW_FOLLOWERS ? some : await state.listTasks(task, query)).map(refOf));
}
