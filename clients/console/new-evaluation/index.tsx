import type { JSX } from "preact";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import { Panel } from "../../../shared/ui/components/panel.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { Loaded } from "../components/loaded.js";
import { MetricPicker } from "../components/metric-picker.js";
import { refine, useAddress } from "../shell/address.js";
import { useIsOperator } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { OperatorsOnly, Page } from "../shell/page.js";
import { StoredList, useStoredList } from "../traces/stored-list.js";
import { StartForm } from "./start-form.js";

const TITLE = "New evaluation";
const ROWS = 10;

export function NewEvaluationPage(): JSX.Element {
  return useIsOperator() ? <Steps /> : <OperatorsOnly title={TITLE} />;
}

function Steps(): JSX.Element {
  const { query } = useAddress();
  const { scope, filter, all } = useStoredList(ROWS);
  const ids = query.ticked?.split(",") ?? [];
  const takesAll = (query.take ?? (ids.length > 0 ? "ticked" : "all")) === "all";
  const count = takesAll ? all.count : ids.length;
  const selection = takesAll ? all.selection : { ids };
  const defaults = useGet(api["run-defaults"], { query: { scope, agent: filter.agent } }, { keep: true });
  // Each scope has its own core metrics, and so its own choice. A lone comma stands for none.
  const parameter = `${scope}Metrics`;
  const chosen = query[parameter]?.split(",").filter(Boolean);
  const tick = (ticked: ReadonlySet<string>): void =>
    refine({ ticked: [...ticked].join(), take: takesAll && ticked.size === 0 ? undefined : "ticked" });
  return (
    <Page title={TITLE} crumbs={[["Evaluations", links.evaluations()]]}>
      <section class="stack" aria-labelledby="choose">
        <h2 id="choose">1. Choose what to evaluate</h2>
        <StoredList limit={ROWS} ticks={{ ids: new Set(ids), onChange: tick }} />
        <fieldset class="choices" aria-label="Which to take">
          <Take value="all" checked={takesAll} note={all.selection.ids ? "Others may match too." : "On every page."}>
            All {all.count === undefined ? "" : formatCount(all.count)}{" "}
            {all.selection.ids ? "that are shown" : "that match the filters"}
          </Take>
          <Take value="ticked" checked={!takesAll} note="Ticks are kept when the page or a filter changes.">
            {ids.length > 0 ? `The ${countOf(ids.length, `ticked ${scope}`)}` : "Only those that I tick"}
          </Take>
        </fieldset>
      </section>
      <Loaded query={defaults}>
        {(given) => {
          const metrics = chosen ?? given.metrics;
          return (
            <>
              <Panel title="2. Choose metrics" note={`${countOf(metrics.length, "metric")} chosen`}>
                <div class="padded">
                  <MetricPicker
                    first={given.metrics}
                    value={metrics}
                    onChange={(value) => refine({ [parameter]: value.join() || "," })}
                  />
                </div>
              </Panel>
              <Panel title="3. Name it and start">
                <div class="padded">
                  <StartForm
                    defaults={given}
                    scope={scope}
                    metrics={metrics}
                    selection={count === 0 ? undefined : selection}
                    count={count}
                  />
                </div>
              </Panel>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

interface TakeProps {
  value: string;
  checked: boolean;
  note: string;
  children: string | string[];
}

function Take({ value, checked, note, children }: TakeProps): JSX.Element {
  return (
    <label class="choice">
      <input type="radio" name="take" checked={checked} onChange={() => refine({ take: value })} />
      <strong>{children}</strong>
      <span class="muted small">{note}</span>
    </label>
  );
}
