import type { JSX } from "preact";
import type { Scope } from "../../../shared/core/model/case.js";
import { MAX_CAP, RATED_SHARE } from "../../../shared/core/model/monitor-defaults.js";
import { formatPercent } from "../../../shared/core/wording/figures.js";
import { Panel } from "../../../shared/ui/components/panel.js";
import { TextField } from "../components/fields.js";
import { UnknownPriceNote } from "../components/unknown-price.js";
import { type Draft, FILTERS, UNITS } from "./draft.js";
import { BoundsField, PeriodField } from "./fields.js";

const FILTER_LABELS = { seconds: "Duration in seconds", tokens: "Tokens", turns: "Turns", toolErrors: "Tool errors" };

/** Ties a field to its part of the draft. */
export type Bind = <Key extends keyof Draft>(key: Key) => { value: Draft[Key]; onChange(value: Draft[Key]): void };

/** Which cases are judged, and when. */
export function PaceFields({ bind, scope }: { bind: Bind; scope: Scope }): JSX.Element {
  return (
    <>
      <Panel title="Filters" note={`All must hold. A ${scope} whose figure is unknown passes no bound on it.`}>
        <div class="fields padded">
          {FILTERS.map((filter) => (
            <BoundsField key={filter} name={`filters.${filter}`} label={FILTER_LABELS[filter]} {...bind(filter)} />
          ))}
        </div>
      </Panel>
      <Panel title="Sampling">
        <div class="fields padded">
          <TextField
            name="samplingRate"
            label="Sampling rate in percent"
            hint={`Of the ${scope}s that pass the filters.`}
            {...{ type: "number", required: true, min: 0, max: 100, step: "any" }}
            {...bind("percent")}
          />
          <TextField
            name="cap"
            label="Cap per cycle"
            hint={`The most ${scope}s that one cycle judges.`}
            {...{ type: "number", required: true, min: 1, max: MAX_CAP }}
            {...bind("cap")}
          />
        </div>
      </Panel>
      <Panel
        title="Badly rated sessions"
        note={`Each is diagnosed, whatever the filters and the rate, and apart from the sample. They use at most ${formatPercent(RATED_SHARE)} of the daily limits.`}
      >
        <div class="fields padded">
          <TextField
            name="badRatings.name"
            label="Rating"
            hint="The name that your application sends it under. Leave both empty for none."
            placeholder="thumbs"
            required={bind("badValues").value.trim() !== ""}
            {...bind("ratingName")}
          />
          <TextField
            name="badRatings.values"
            label="Bad values"
            hint="With commas between them, such as 1, 2."
            placeholder="down"
            required={bind("ratingName").value.trim() !== ""}
            {...bind("badValues")}
          />
        </div>
      </Panel>
      <Panel
        title="Spending"
        note="At either limit the monitor raises an alert, and its sessions wait for the next day in UTC."
      >
        <div class="fields padded">
          <TextField
            name="dailyBudget"
            label="Daily budget in US dollars"
            hint="For the judge and embeddings together."
            {...{ type: "number", required: true, min: 0, step: "any" }}
            {...bind("dailyBudget")}
          />
          <TextField
            name="dailyCalls"
            label="Daily calls"
            hint="To models whose price is not listed."
            {...{ type: "number", required: true, min: 1 }}
            {...bind("dailyCalls")}
          />
        </div>
        <UnknownPriceNote />
      </Panel>
      <Panel title="Timing">
        <div class="fields padded">
          <PeriodField
            name="idleSeconds"
            label="Idle time"
            hint="A session is finished once nothing has come for so long."
            range={[1, UNITS.days]}
            {...bind("idle")}
          />
          <PeriodField
            name="everySeconds"
            label="Look every"
            hint="Each look that finds finished sessions is a cycle."
            range={[1, UNITS.days]}
            {...bind("every")}
          />
          <PeriodField
            name="alertAfterSeconds"
            label="Silence alert after"
            hint="Judging nothing for so long raises an alert."
            range={[UNITS.minutes, 30 * UNITS.days]}
            {...bind("alertAfter")}
          />
        </div>
      </Panel>
    </>
  );
}
