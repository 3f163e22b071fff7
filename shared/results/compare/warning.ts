import type { ComparisonWarning } from "../../core/model/comparison.js";
import { COMMAND_REMEDIES, hasRemedy } from "../../core/wording/remedies.js";

export function warningOf(code: ComparisonWarning["code"], problem: string, metrics: string[] = []): ComparisonWarning {
  const about = metrics.length > 0 ? `${metrics.join(", ")}: ` : "";
  const remedy = hasRemedy(code) ? ` ${COMMAND_REMEDIES[code]}` : "";
  return { code, metrics, problem, message: about + problem + remedy };
}
