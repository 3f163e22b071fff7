import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Trial, TrialVerdict } from "../../../shared/core/model/trial.js";
import { describeMethod, describeTrial, REPLAY_OUTCOMES } from "../../../shared/core/wording/trial.js";
import type { Tone } from "../../../shared/ui/components/badge.js";
import { Link } from "../../../shared/ui/components/link.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { Panel } from "../../../shared/ui/components/panel.js";
import { Quote } from "../../../shared/ui/components/quote.js";
import { api, call } from "../api/client.js";
import { useAction, useGet } from "../api/hooks.js";
import { BudgetField } from "../components/budget-field.js";
import { FormDialog } from "../components/dialog.js";
import { EstimateView } from "../new-evaluation/estimate-view.js";

export const trialRoute = api.runs[":run"].clusters[":cluster"].trial;

export const VERDICTS: Record<TrialVerdict, { label: string; tone: Tone }> = {
  helps: { label: "helps", tone: "good" },
  harms: { label: "harms", tone: "bad" },
  unclear: { label: "unclear", tone: "warn" },
  not_reproduced: { label: "not reproduced", tone: "warn" },
};

export function TrialDialog({ onClose, ...param }: { run: string; cluster: string; onClose(): void }): JSX.Element {
  const [budget, setBudget] = useState("");
  const estimate = useGet(trialRoute.estimate, { param });
  const action = useAction(() => call(trialRoute.$post, { param, json: budget ? { budget: Number(budget) } : {} }));
  return (
    <FormDialog title="Try the suggested edit" submit="Try it" action={action} onClose={onClose}>
      <p>
        The server's model gets this cluster's conversations up to the mistake, with and without the edit, and some that
        passed. No tool is run.
      </p>
      <EstimateView query={estimate} calls="Model calls" />
      <BudgetField hint="The trial stops there, with no verdict." value={budget} onChange={setBudget} />
      <p class="muted" role="status">
        {action.isPending && "Replaying. This can take a minute or two."}
      </p>
    </FormDialog>
  );
}

export function TrialPanel({ trial }: { trial: Trial }): JSX.Element {
  return (
    <Panel title="The tested edit">
      <div class="trial">
        <Notice tone={VERDICTS[trial.verdict].tone} title={describeTrial(trial)}>
          <p dir="auto">{trial.reasons.join(" ")}</p>
          <p class="muted small">{describeMethod(trial).join(" ")}</p>
        </Notice>
        <div class="diff">
          {trial.diff
            .trimEnd()
            .split("\n")
            .map((line, index) => (
              <div key={index} data-mark={line[0]}>
                {line}
              </div>
            ))}
        </div>
        {trial.examples.map(({ caseId, hadPassed, before, after }) => (
          <div key={caseId}>
            <p>
              Case <Link to={{ view: "case", id: caseId }}>{caseId}</Link>
              {hadPassed && ", which had passed"}
            </p>
            <div class="columns even">
              {Object.entries({ Before: before, After: after }).map(([side, { outcome, answer, reason }]) => (
                <div key={side}>
                  <span class="muted small">
                    {side}: {REPLAY_OUTCOMES[outcome]}
                  </span>
                  <Quote text={answer} tone={outcome === "fine" ? "neutral" : "bad"} />
                  <p dir="auto">{reason}</p>
                </div>
              ))}
            </div>
          </div>
        ))}
      </div>
    </Panel>
  );
}
