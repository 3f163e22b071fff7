import type { InferResponseType } from "hono/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Scope } from "../../../shared/core/model/case.js";
import type { StoreSelection } from "../../../shared/core/model/selection.js";
import { countOf } from "../../../shared/core/wording/figures.js";
import type { api } from "../api/client.js";
import { useAction } from "../api/hooks.js";
import { BudgetField } from "../components/budget-field.js";
import { TextField } from "../components/fields.js";
import { Form } from "../components/form.js";
import { RunSelect } from "../evaluations/run-select.js";
import { refine, useAddress } from "../shell/address.js";
import { useCaller } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { EstimateView } from "./estimate-view.js";
import { useEstimate } from "./use-estimate.js";
import { useStartRun } from "./use-start-run.js";

interface Props {
  defaults: InferResponseType<(typeof api)["run-defaults"]["$get"], 200>;
  scope: Scope;
  metrics: string[];
  /** Undefined while nothing is chosen. */
  selection: StoreSelection | undefined;
  count: number | undefined;
}

interface Kept {
  value: string;
  onChange(value: string): void;
}

/** A field that the address keeps, for Back and for a reload. It follows its default until someone types in it. */
function useKept(parameter: string, byDefault = ""): Kept {
  const kept = useAddress().query[parameter];
  // The address drops an empty value, and a field that was just emptied must not spring back.
  const [isTouched, setTouched] = useState(false);
  return {
    value: kept ?? (isTouched ? "" : byDefault),
    onChange(value) {
      setTouched(true);
      refine({ [parameter]: value });
    },
  };
}

export function StartForm({ defaults, scope, metrics, selection, count }: Props): JSX.Element {
  const { judge } = useCaller();
  const name = useKept("name", defaults.name);
  const output = useKept("output", defaults.output ?? "");
  const sample = useKept("sample");
  const budget = useKept("budget");
  const rubricsFrom = useKept("rubricsFrom");
  const price = { input: useKept("priceIn"), output: useKept("priceOut") };
  const isPriced = defaults.needsPrice && price.input.value && price.output.value;
  const order = {
    scope,
    metrics,
    source: { stored: selection },
    sample: sample.value ? Number(sample.value) : undefined,
    judgePrice: isPriced ? { input: Number(price.input.value), output: Number(price.output.value) } : undefined,
  };
  const lacking =
    (!selection && `Choose at least one ${scope}.`) || (metrics.length === 0 && "Choose at least one metric.");
  const { estimate, isStale } = useEstimate(order, { enabled: !lacking, count });
  const json = {
    ...order,
    name: name.value.trim() || undefined,
    output: (defaults.output !== null && output.value.trim()) || undefined,
    budget: judge && budget.value ? Number(budget.value) : undefined,
    rubricsFrom: (judge && rubricsFrom.value) || undefined,
  };
  const startRun = useStartRun();
  const start = useAction(
    () => startRun(json),
    ({ id }) => links.run(id),
  );
  const cases = !lacking && !isStale && estimate.data?.cases;
  return (
    <Form
      action={start}
      submit={cases ? `Evaluate ${countOf(cases, scope)}` : "Evaluate"}
      unavailable={Boolean(lacking) || isStale}
    >
      <div class="fields">
        <TextField
          name="name"
          label="Name"
          hint={defaults.output === null && "The results stay on the server. The report offers them for download."}
          {...name}
        />
        {defaults.output !== null && (
          <TextField name="output" label="Output path" hint="Remembered for next time." {...output} />
        )}
        <TextField
          name="sample"
          label="At most"
          type="number"
          min={1}
          placeholder="No limit"
          hint="Takes a fair sample of this size."
          {...sample}
        />
        {judge && <BudgetField hint="The run pauses before it could cost more." {...budget} />}
        {judge && (
          <RunSelect
            name="rubricsFrom"
            label="Rubrics"
            hint="Take an earlier evaluation's, to compare with it."
            none="Written anew"
            offers={(run) => run.judge !== null && run.scope === scope}
            {...rubricsFrom}
          />
        )}
      </div>
      {defaults.needsPrice && <PriceFields {...price} isNeeded={budget.value !== ""} />}
      <section class="estimate" aria-label="Estimate" aria-live="polite" aria-busy={!lacking && isStale}>
        {lacking ? <p class="muted">{lacking}</p> : <EstimateView query={estimate} />}
      </section>
    </Form>
  );
}

function PriceFields({ input, output, isNeeded }: { input: Kept; output: Kept; isNeeded: boolean }): JSX.Element {
  const required = isNeeded || Boolean(input.value || output.value);
  const common = { type: "number", min: 0, step: "any", required, hint: "US dollars for a million tokens." } as const;
  return (
    <>
      <p class="muted small">The price of {useCaller().judge} is unknown, and a budget or an estimate needs it.</p>
      <div class="fields">
        <TextField name="judgePrice.input" label="Price of input" {...common} {...input} />
        <TextField name="judgePrice.output" label="Price of output" {...common} {...output} />
      </div>
    </>
  );
}
