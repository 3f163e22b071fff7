import type { Comparison } from "../../core/model/comparison.js";
import type { Summary } from "../../core/model/summary.js";
import { mostUnseenOf } from "../../core/model/unseen.js";
import { isUnfinished } from "../../core/wording/causes.js";
import { formatShare } from "../../core/wording/comparison.js";
import { countOf } from "../../core/wording/figures.js";
import { describeUnseen } from "../../core/wording/unseen.js";
import { checkAgainstBase } from "./against-base.js";
import { check, type GateCheck, ROUNDING } from "./check.js";
import { EVERY_RATE, type Gate, metricAmong } from "./limits.js";
import { checkThreshold } from "./threshold.js";

/** Holds a run, and its comparison with a base if the gate needs one, against every rule of a gate. */
export function checkGate(gate: Gate, summary: Summary, comparison?: Comparison): GateCheck[] {
  return [
    checkComplete(summary),
    checkSeen(gate, summary),
    ...[...gate.thresholds].map(([metric, least]) => checkThreshold(metric, least, summary)),
    ...checkAgainstBase(gate, comparison),
  ];
}

/** It goes by the metrics that the gate rests on, which are all of them unless each rule names its own. */
function checkSeen({ thresholds, maxDrops, failOnRegression, maxUnscored }: Gate, summary: Summary): GateCheck {
  const all = Object.keys(summary.metrics);
  const named = [...thresholds.keys(), ...maxDrops.keys()];
  const restsOnAll = failOnRegression || named.length === 0 || named.includes(EVERY_RATE);
  const unseen = mostUnseenOf(summary, restsOnAll ? all : named.flatMap((name) => metricAmong(name, all) ?? []));
  const holds = unseen.share <= maxUnscored + ROUNDING;
  const remedy = holds
    ? ""
    : ` Mend the input${unseen.cut > 0 ? ", raise --judge-context" : ""} or give --max-unscored.`;
  const message = `${describeUnseen(unseen)}. At most ${formatShare(maxUnscored)} may.${remedy}`;
  return check("enough of the input was scored", holds, message);
}

function checkComplete(summary: Summary): GateCheck {
  const { state, incompleteCases, failedTasks, metrics, cases } = summary;
  const name = "the run is complete";
  if (isUnfinished(summary)) {
    const faults = [
      state !== "succeeded" && `Its state is ${state}.`,
      incompleteCases > 0 && `Scores are missing for ${countOf(incompleteCases, "case")}.`,
      failedTasks.length > 0 && `${countOf(failedTasks.length, "task")} failed.`,
    ];
    return check(name, false, faults.filter(Boolean).join(" "));
  }
  const hasScores = Object.values(metrics).some(({ scored }) => scored > 0);
  return check(name, hasScores, hasScores ? `${countOf(cases, "case")}, with no errors.` : "Nothing was scored.");
}
