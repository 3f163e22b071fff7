import type { JSX } from "preact";
import type { Comparison } from "../../core/model/comparison.js";
import { describeDesign, titlesOf } from "../../core/wording/comparison.js";
import { COMMAND_REMEDIES, hasRemedy } from "../../core/wording/remedies.js";
import { Notice } from "../components/notice.js";
import { Remedy } from "../components/remedy.js";
import { Sentence } from "../components/sentence.js";
import { ClusterChanges } from "./cluster-changes.js";
import { ConductChanges } from "./conduct-changes.js";
import { FlippedCases } from "./flipped-cases.js";
import { MetricDifferences } from "./metric-differences.js";

interface Props {
  comparison: Comparison;
  caseHref?(runId: string, caseId: string): string;
  clusterHref?(runId: string, clusterId: string): string;
}

export function ComparisonView({ comparison, caseHref, clusterHref }: Props): JSX.Element {
  const { base, new: next, warnings } = comparison;
  return (
    <div class="stack comparison">
      <div class="page-title">
        <h1>
          <bdi>{base.label}</bdi> <span class="muted">→</span> <bdi>{next.label}</bdi>
        </h1>
        <p class="muted">{describeDesign(comparison)}</p>
      </div>
      {warnings.length > 0 && (
        <Notice tone="warn" title="Read with care">
          <ul>
            {warnings.map(({ code, metrics, problem, message }) => (
              <li key={message}>
                {metrics.length > 0 && `${titlesOf(comparison, metrics)}: `}
                <Sentence text={problem} /> {hasRemedy(code) && <Remedy code={code}>{COMMAND_REMEDIES[code]}</Remedy>}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      <MetricDifferences comparison={comparison} />
      <ClusterChanges comparison={comparison} hrefOf={clusterHref} />
      {comparison.conduct.length > 0 && <ConductChanges conduct={comparison.conduct} />}
      {comparison.pairs > 0 && <FlippedCases comparison={comparison} hrefOf={caseHref} />}
    </div>
  );
}
