import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Case } from "../../core/model/case.js";
import type { CaseResult } from "../../core/model/result.js";
import type { ClusterInfo } from "../clusters/grouping.js";
import { Link } from "../components/link.js";
import { Panel } from "../components/panel.js";
import type { Metric } from "../metric.js";
import type { CaseFocus } from "../routes.js";
import { CaseConversation } from "./case-conversation.js";
import { DiagnosisNotice } from "./diagnosis-notice.js";
import { focusedLoss, highlightsOf } from "./highlights.js";
import { MistakeList } from "./mistake-list.js";
import { ScoreCard } from "./score-card.js";

interface Props {
  case: Case;
  result: CaseResult;
  /** Each new object scrolls to its step again. */
  focus: CaseFocus;
  metrics: Metric[];
  clusters: ReadonlyMap<string, ClusterInfo>;
  /** What a reader can do with a score, such as disagree with it. */
  scoreActions?(metric: Metric): ComponentChildren;
}

/** A case's diagnosis, and beneath it its evaluation beside its conversation. */
export function CaseView({ case: subject, result, focus, metrics, clusters, scoreActions }: Props): JSX.Element {
  const highlights = useMemo(() => highlightsOf(result, focus), [result, focus]);
  const loss = focusedLoss(result, focus);
  const findings = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Only the column scrolls here. The page scrolls to the step.
    const item = findings.current?.querySelector<HTMLElement>("li[aria-current=true]");
    if (item && focus.cluster) findings.current?.scrollTo({ top: loss === 0 ? 0 : item.offsetTop });
  }, [focus, loss]);
  const { diagnosis } = result;
  const toStep = diagnosis?.step && (
    <Link to={{ view: "case", id: subject.id, diagnosis: 1 }}>At step {diagnosis.step.message}</Link>
  );
  return (
    <>
      {diagnosis && !subject.deleted && <DiagnosisNotice diagnosis={diagnosis} clusters={clusters} step={toStep} />}
      <div class="case-view">
        <div class="findings stack" ref={findings}>
          {result.losses.length > 0 && (
            <Panel title="Mistakes">
              <MistakeList result={result} focused={loss} metrics={metrics} clusters={clusters} />
            </Panel>
          )}
          <Panel title="Scores">
            {metrics.map((metric) => (
              <ScoreCard
                key={metric.name}
                caseId={subject.id}
                metric={metric}
                score={result.scores[metric.name]}
                actions={!subject.deleted && scoreActions?.(metric)}
              />
            ))}
          </Panel>
        </div>
        <CaseConversation case={subject} highlights={highlights} />
      </div>
    </>
  );
}
