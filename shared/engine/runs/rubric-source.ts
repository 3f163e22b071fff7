import type { RunOptions } from "../../core/model/run.js";
import { UsageError } from "../../core/util/errors.js";
import { formatCount } from "../../core/wording/figures.js";
import { readSummary } from "../files/summary.js";
import type { Platform } from "../platform.js";
import { preparedShardsOf } from "../tasks/outputs.js";
import { findRun } from "./find-run.js";

/** Each task holds an index of the earlier run's cases. */
const MOST_CASES = 200_000;

/** Checks the run whose rubrics are wanted, and names it by its id, since a name can come to mean a newer run. */
export async function withRubricSource({ state, blobs }: Platform, options: RunOptions): Promise<RunOptions> {
  if (options.rubricsFrom === undefined) return options;
  const earlier = await findRun(state, options.rubricsFrom);
  const refuse = (why: string): UsageError => new UsageError(`The rubrics of ${earlier.name} cannot be used. ${why}`);
  if (!options.judge) throw refuse("Rubrics need a judge, and this run has none.");
  if (earlier.state === "running") throw refuse("That run has not ended. Wait for it, or resume it.");
  if (earlier.options.scope !== options.scope) {
    throw refuse(`They are for ${earlier.options.scope} scope. Give this run the same scope.`);
  }
  if (!(await preparedShardsOf(state, earlier)).some(({ rubrics }) => rubrics)) {
    throw refuse("It kept none. That takes a judge, and a metric that writes rubrics.");
  }
  if ((await readSummary(blobs, earlier)).cases > MOST_CASES) {
    throw refuse(`It has over ${formatCount(MOST_CASES)} cases. Export the ones that you need as a set.`);
  }
  return { ...options, rubricsFrom: earlier.id };
}
