import type { JSX } from "preact";
import type { Label } from "../../../shared/core/catalog/labels.js";
import type { MetricInfo } from "../../../shared/core/model/report.js";
import { api, call } from "../api/client.js";
import { useAction } from "../api/hooks.js";
import { Icon } from "../components/icon.js";
import { ErrorText } from "../components/loaded.js";
import { useCaller, useIsOperator } from "../shell/caller.js";
import { links } from "../shell/links.js";

const CHOICES = [
  { agrees: true, label: "Agree", icon: "check" },
  { agrees: false, label: "Disagree", icon: "close" },
] as const;

interface Props {
  runId: string;
  caseId: string;
  metric: Pick<MetricInfo, "name" | "title">;
  /** All of the case's. */
  labels: Label[];
}

/** Who agrees with a metric's verdict on a case. Pressing one's own choice again takes it back. */
export function Opinions({ runId, caseId, metric, labels }: Props): JSX.Element | null {
  const { name } = useCaller();
  const isOperator = useIsOperator();
  const given = labels.filter((label) => label.metric === metric.name);
  const own = isOperator ? given.find(({ who }) => who === name) : undefined;
  const [route, param, of] = [api.runs[":run"].labels, { run: runId }, { caseId, metric: metric.name }];
  const choose = useAction<boolean>((agrees) =>
    agrees === own?.agrees
      ? call(route.$delete, { param, query: of })
      : call(route.$put, { param, json: { ...of, agrees } }),
  );
  if (!isOperator && given.length === 0) return null;
  return (
    <div class="opinions small">
      {isOperator && (
        <fieldset aria-label={`Your opinion of ${metric.title}`}>
          {CHOICES.map(({ agrees, label, icon }) => (
            <button
              key={label}
              type="button"
              aria-pressed={own?.agrees === agrees}
              onClick={() => choose.isPending || choose.mutate(agrees)}
            >
              <Icon name={icon} />
              {label}
            </button>
          ))}
          {own && <a href={links.calibration(runId)}>See the calibration</a>}
        </fieldset>
      )}
      {choose.error && <ErrorText>{choose.error.message}</ErrorText>}
      {given
        .filter((label) => label !== own)
        .map((label) => (
          <Opinion key={label.who} {...label} />
        ))}
    </div>
  );
}

export function Opinion({ who, agrees, note }: Pick<Label, "who" | "agrees" | "note">): JSX.Element {
  return (
    <p class="muted small">
      <bdi>{who}</bdi> {agrees ? "agrees" : "disagrees"}
      {note && <bdi>: {note}</bdi>}
    </p>
  );
}
