import type { JSX } from "preact";
import type { TraceImport } from "../../../shared/core/model/intake.js";
import { describeProject, projectNamed } from "../../../shared/core/model/sources.js";
import { countOf } from "../../../shared/core/wording/figures.js";
import { Badge, type Tone } from "../../../shared/ui/components/badge.js";
import { Panel } from "../../../shared/ui/components/panel.js";
import { formatTime } from "../../../shared/ui/format-time.js";
import { api, call } from "../api/client.js";
import { useAction, useGet } from "../api/hooks.js";
import { WHILE_RUNNING } from "../api/refresh.js";
import { ActionButton } from "../components/button.js";
import { ErrorText } from "../components/loaded.js";
import { ForOperators } from "../shell/caller.js";
import { formatMilliseconds } from "./figures.js";
import { Rejected } from "./rejected.js";

const STATES: Record<TraceImport["state"], [string, Tone]> = {
  running: ["Importing", "info"],
  succeeded: ["Imported", "good"],
  failed: ["Import failed", "bad"],
};

/** Each stays until an operator dismisses it, so that nobody misses a failure. */
export function ImportList(): JSX.Element | null {
  const { data, error } = useGet(
    api.imports,
    { query: {} },
    { refresh: ({ items }) => items.some(({ state }) => state === "running") && WHILE_RUNNING },
  );
  if (error) return <ErrorText>The imports could not be loaded. {error.message}</ErrorText>;
  if (!data?.items[0]) return null;
  return (
    <Panel title="Imports">
      <ul class="imports">
        {data.items.map((each) => (
          <ImportItem key={each.id} {...each} />
        ))}
      </ul>
    </Panel>
  );
}

function ImportItem(item: TraceImport): JSX.Element {
  const { id, project, since, until, ids, createdAt, state, reason, traces, plan } = item;
  const [label, tone] = STATES[state];
  const remove = useAction(() => call(api.imports[":id"].$delete, { param: { id } }));
  const asked = since ? `${formatTime(since)} to ${formatTime(until ?? createdAt)}` : countOf(ids?.length ?? 0, "id");
  return (
    <li class="intake">
      <div class="chips">
        <Badge tone={tone}>{label}</Badge>
        <strong>{describeProject(projectNamed(project))}</strong>
        <span class="muted small">{asked}</span>
        <span class="end" role="status">
          {countOf(traces, "trace")} read
          {state === "running" && plan && `. Last estimate: ${formatMilliseconds(plan.seconds * 1000)} to go`}
        </span>
        <ForOperators>
          <ActionButton kind="quiet" action={remove}>
            {state === "running" ? "Stop" : "Dismiss"}
          </ActionButton>
        </ForOperators>
      </div>
      {reason && <ErrorText>{reason}</ErrorText>}
      <Rejected {...item} />
    </li>
  );
}
