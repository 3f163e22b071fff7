import type { CaseView } from "../../core/conversation/view.js";
import type { Assessment } from "../../core/model/finding.js";
import type { Basis } from "../../core/model/result.js";
import type { RunOptions } from "../../core/model/run.js";
import type { Judge } from "../judge/judge.js";
import { assessByChecks } from "./assess-by-checks.js";
import { assessByJudge } from "./assess-by-judge.js";
import { assessByCode } from "./computed/assess-by-code.js";
import type { LoadFunction } from "./computed/measure.js";
import { assessImported } from "./imported/assess-imported.js";
import { tailoredRubrics } from "./judged/tailored-rubrics.js";
import type { Metric, Unscored } from "./metric.js";
import type { Preparation } from "./prepare.js";
import { type AnyMetric, hasRubrics, isComputed } from "./registry.js";
import { findingVerdicts, scored, unscored } from "./scores.js";
import { skipIfInDoubt, UNKNOWN_TOOLS } from "./skips.js";

const NEEDS_JUDGE: Unscored = { code: "needs_judge", reason: "Only a judge can score this metric." };

/** What a task has at hand to score with. */
interface Means {
  judge: Judge | null;
  loadFunction: LoadFunction;
}

export function basisOf(metric: AnyMetric, options: RunOptions): Basis {
  return (options.judge || options.importedVerdicts) && !isComputed(metric) ? "judge" : "checks";
}

export async function assess(
  metric: AnyMetric,
  view: CaseView,
  preparation: Preparation,
  { judge, loadFunction }: Means,
  options: RunOptions,
): Promise<Assessment> {
  if (options.importedVerdicts) return assessImported(metric, view, preparation, judge, options);
  const doubt = skipIfInDoubt(view);
  if (doubt) return unscored(basisOf(metric, options), doubt);
  if (isComputed(metric)) return assessByCode(metric, view, loadFunction);
  const basis = basisOf(metric, options);
  if (!hasRubrics(metric))
    return judge ? metric.rate(view, judge, options, preparation.media) : unscored(basis, NEEDS_JUDGE);

  const obstacle = preparation.failure ?? metric.skip(view) ?? (metric.brief && preparation.tailoring?.failure);
  if (obstacle) {
    // However little there is to judge, a proven failure stands.
    const proven = preparation.findings.filter(
      ({ aspect, certainty, critical }) => aspect === metric.aspect && certainty === "proven" && critical,
    );
    const isEmpty = obstacle.code === "missing_data" || obstacle.code === "not_applicable";
    if (proven.length > 0 && isEmpty) return scored(basis, findingVerdicts(proven), 0);
    // Checks could not use the missing list of tools, so it is no want of data to them.
    return unscored(basis, obstacle === UNKNOWN_TOOLS && !judge ? { ...obstacle, code: "needs_judge" } : obstacle);
  }
  if (judge) return assessByJudge(fittedTo(view, preparation, metric), view, preparation, judge, options);
  return metric.aspect ? assessByChecks(metric, preparation) : unscored(basis, NEEDS_JUDGE);
}

/** The metric with what is particular to one case. */
function fittedTo(view: CaseView, { tailoring }: Preparation, metric: Metric): Metric {
  const tailored = tailoredRubrics(metric, tailoring);
  return {
    ...metric,
    question: [metric.material?.(view), metric.question].filter(Boolean).join("\n"),
    rubrics: (_, written) => [...tailored, ...metric.rubrics(view, written)],
  };
}
