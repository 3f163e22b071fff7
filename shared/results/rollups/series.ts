import type { Series } from "../../core/model/dashboard.js";
import type { RunOptions } from "../../core/model/run.js";
import { hashOf } from "../../core/util/hash.js";
import { judgeNameOf } from "../../engine/files/summary.js";
import { basisOf } from "../../evaluate/metrics/assess.js";
import { isComputed, metricsOf } from "../../evaluate/metrics/registry.js";
import { scaleOf } from "../../evaluate/metrics/scale.js";

/** One for each of a run's metrics. Two runs share a series only if their scores mean the same. */
export function seriesOf(options: RunOptions, isSimulated = false): Series[] {
  const { scope, customisation, importedVerdicts } = options;
  const ownJudge = judgeNameOf(options.judge);
  return metricsOf(options).map((metric) => {
    const { name, title } = metric;
    const [basis, computed] = [basisOf(metric, options), isComputed(metric)];
    const { direction, unit = null, range = null } = scaleOf(metric);
    const judge = importedVerdicts ? "imported" : basis === "judge" ? ownJudge : null;
    const threshold = basis === "judge" || computed ? metric.threshold : 0;
    const definition = customisation?.custom.find((each) => each.name === name);
    const meaning = [name, scope, basis, judge, threshold, definition, ...(isSimulated ? ["simulated"] : [])];
    const id = hashOf(JSON.stringify(meaning)).slice(0, 12);
    const simulated = isSimulated || undefined;
    return { id, metric: name, title, scope, simulated, basis, computed, judge, direction, unit, range, threshold };
  });
}
