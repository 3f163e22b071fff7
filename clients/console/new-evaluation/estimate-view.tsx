import type { JSX } from "preact";
import { formatCost, formatCount } from "../../../shared/core/wording/figures.js";
import type { Estimate } from "../../../shared/results/estimate/estimate-run.js";
import { Stat } from "../../../shared/ui/components/stat.js";
import type { Query } from "../api/hooks.js";
import { HowToAddJudge } from "../evaluations/remedies.js";

const about = (count: number | null): string => (count === null ? "unknown" : formatCount(count));

export function EstimateView({
  query: { data, error },
  calls: label = "Judge calls",
}: {
  query: Query<Estimate>;
  calls?: string;
}): JSX.Element {
  if (error) return <p class="text-bad">There is no estimate. {error.message}</p>;
  if (!data) return <p class="muted">Estimating…</p>;
  const { judge, calls, inputTokens, outputTokens, costUsd } = data;
  if (!judge) {
    return (
      <p>
        <strong>This costs nothing.</strong> The server has no judge, so only checks are run: they find mechanical
        mistakes, and give no pass rate. <HowToAddJudge />
      </p>
    );
  }
  const note =
    costUsd === null && calls !== null ? "lossmap knows no price for this model" : "less if answers are stored already";
  return (
    <dl class="stats stats-small">
      <Stat label="Estimated cost" value={formatCost(costUsd)} note={note} />
      <Stat label={label} value={about(calls)} note={judge} />
      <Stat label="Input tokens" value={about(inputTokens)} />
      <Stat label="Output tokens" value={about(outputTokens)} />
    </dl>
  );
}
