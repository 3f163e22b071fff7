import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Scope } from "../../../shared/core/model/case.js";
import { Panel } from "../../../shared/ui/components/panel.js";
import { api } from "../api/client.js";
import { useAction, useGet } from "../api/hooks.js";
import { Form } from "../components/form.js";
import { Loaded } from "../components/loaded.js";
import { MetricPicker } from "../components/metric-picker.js";
import { EstimateView } from "../new-evaluation/estimate-view.js";
import { useEstimate } from "../new-evaluation/use-estimate.js";
import { useStartRun } from "../new-evaluation/use-start-run.js";
import type { Stored } from "./figures.js";

interface Props {
  scope: Scope;
  row: Stored;
  aside: ComponentChildren;
  onStarted(runId: string): void;
}

export function EvaluateForm(props: Props): JSX.Element {
  const { scope, row } = props;
  return (
    <Loaded query={useGet(api["run-defaults"], { query: { scope, agent: row.agent || undefined } })}>
      {({ metrics }) => <Choices {...props} defaults={metrics} />}
    </Loaded>
  );
}

function Choices({ scope, row, aside, onStarted, defaults }: Props & { defaults: string[] }): JSX.Element {
  const [metrics, setMetrics] = useState(defaults);
  const json = { scope, metrics, source: { stored: { ids: [row.id] } } };
  const { estimate, isStale } = useEstimate(json, { enabled: metrics.length > 0 });
  const startRun = useStartRun();
  const start = useAction(() => startRun(json).then(({ id }) => onStarted(id)));
  return (
    <Form action={start} submit="Evaluate" unavailable={metrics.length === 0 || isStale} aside={aside}>
      <Panel title={`Evaluate this ${scope}`} class="evaluate">
        <div class="padded">
          <MetricPicker first={defaults} value={metrics} onChange={setMetrics} />
        </div>
        <footer>
          {metrics.length > 0 ? <EstimateView query={estimate} /> : <p class="muted">Choose at least one metric.</p>}
        </footer>
      </Panel>
    </Form>
  );
}
