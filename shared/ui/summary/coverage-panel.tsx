import type { JSX } from "preact";
import type { CoverageGap, CoverageReport } from "../../core/model/coverage.js";
import {
  describeExtent,
  describeFormats,
  describeProducer,
  describeRecognised,
  describeSessionGap,
  describeShare,
} from "../../core/wording/coverage.js";
import { RateBar } from "../components/bars.js";
import { Facts } from "../components/facts.js";
import { Empty, Panel } from "../components/panel.js";
import type { Metric } from "../metric.js";

interface Props {
  coverage: CoverageReport | undefined;
  metrics: Metric[];
}

/** What the input held and lacked, as `lossmap doctor` says it. */
export function CoveragePanel({ coverage, metrics }: Props): JSX.Element | null {
  if (!coverage || coverage.producers.length === 0) return null;
  const { gaps, sessionGaps = [] } = coverage;
  const note = `What is recorded in the ${describeRecognised(coverage)}. A gap is never counted as the agent's failure`;
  return (
    <Panel title="Telemetry" note={note}>
      <div class="coverage">
        <div class="coverage-signals">
          <Facts
            facts={[
              ["Format", describeFormats(coverage)],
              ["Producer", coverage.producers.map(describeProducer).join("; ")],
            ]}
          />
          <ul>
            {coverage.signals.map((signal) => (
              <li key={signal.name}>
                <span class="mono">{signal.name}</span>
                <RateBar rate={signal.share} interval={null} />
                <span class="number">{describeShare(coverage, signal)}</span>
              </li>
            ))}
          </ul>
        </div>
        <div class="coverage-gaps">
          {gaps.length + sessionGaps.length === 0 && <Empty>There is no gap to close.</Empty>}
          {gaps.map((gap) => (
            <Gap key={`${gap.title} ${gap.producer}`} gap={gap} metrics={metrics} />
          ))}
          {sessionGaps.length > 0 && (
            <article>
              <h3>Gaps in the conversations</h3>
              {sessionGaps.map((gap) => (
                <p key={gap.detail}>{describeSessionGap(gap)}</p>
              ))}
            </article>
          )}
        </div>
      </div>
    </Panel>
  );
}

function Gap({ gap, metrics }: { gap: CoverageGap; metrics: Metric[] }): JSX.Element {
  const affected = metrics.filter(({ name }) => gap.metrics.includes(name)).map(({ title }) => title);
  return (
    <article>
      <h3>
        {gap.title} <span class="muted small">{describeExtent(gap)}</span>
      </h3>
      <p class="muted">
        {gap.effect} Metrics affected: {affected.join(", ") || "none"}.
      </p>
      <p>{gap.fix}</p>
    </article>
  );
}
