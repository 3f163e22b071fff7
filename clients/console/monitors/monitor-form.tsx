import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Scope } from "../../../shared/core/model/case.js";
import type { Monitor } from "../../../shared/core/model/monitor.js";
import { MONITOR_DEFAULTS } from "../../../shared/core/model/monitor-defaults.js";
import { fieldsOf, projectNamed, projectOf } from "../../../shared/core/model/sources.js";
import { Panel } from "../../../shared/ui/components/panel.js";
import { api, call } from "../api/client.js";
import { useAction, useGet } from "../api/hooks.js";
import { LinkButton } from "../components/button.js";
import { SelectField, TextField } from "../components/fields.js";
import { Form } from "../components/form.js";
import { MetricPicker } from "../components/metric-picker.js";
import { useAddress } from "../shell/address.js";
import { useCaller } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { changesOf, conflictsOf, draftOf, settingsOf } from "./draft.js";
import { type Bind, PaceFields } from "./pace-fields.js";
import { type Subject, SubjectFields } from "./subject-fields.js";
import { SubjectNotices } from "./subject-notices.js";

const SCOPES = [
  { value: "session", label: "Whole sessions" },
  { value: "trace", label: "Each trace" },
] as const;

/** Edits a monitor or makes one. The address can name the metrics, and for a new one the agent. */
export function MonitorForm({ monitor }: { monitor?: Monitor }): JSX.Element {
  const { agent = "", metrics } = useAddress().query;
  const { judge, place, traceProjects } = useCaller();
  // An agent in the cloud most often writes to Cloud Trace.
  const project = place === "cloud" && traceProjects[0];
  const [subject, setSubject] = useState<Subject>({
    agent,
    ...fieldsOf(project ? projectNamed(project) : undefined, null),
  });
  const [opened] = useState(() => draftOf(monitor ?? { ...MONITOR_DEFAULTS, name: "" }));
  const seen = useRef(opened);
  const [draft, setDraft] = useState({ ...opened, metrics: metrics?.split(",") ?? opened.metrics });
  const bind: Bind = (key) => ({ value: draft[key], onChange: (value) => setDraft({ ...draft, [key]: value }) });
  const known = useGet(api.metrics, {}).data?.items;
  const defaultsFor = (scope: Scope): string[] =>
    (known ?? []).filter(({ defaultFor }) => defaultFor.includes(scope)).map(({ name }) => name);
  const defaults = defaultsFor(draft.scope);
  const source = projectOf(monitor ?? subject);
  // A metric that the server does not know has no box to untick.
  const wanted = {
    ...draft,
    writeBack: draft.writeBack && Boolean(source?.takesScores),
    metrics: draft.metrics?.filter((name) => known?.some((each) => each.name === name) ?? true) ?? null,
  };
  async function edit(id: string): Promise<Monitor> {
    const current = await call(api.monitors[":id"].$get, { param: { id } });
    const conflicts = conflictsOf(opened, wanted, seen.current, draftOf(current));
    seen.current = draftOf(current);
    if (conflicts.length > 0) {
      const changed = new Intl.ListFormat("en-GB").format(conflicts);
      throw new Error(
        `Someone else has changed ${changed} since you opened this. Save again to replace that with yours.`,
      );
    }
    const json = changesOf(opened, wanted, current, defaultsFor(opened.scope));
    return call(api.monitors[":id"].$patch, { param: { id }, json });
  }
  const save = useAction(
    () => (monitor ? edit(monitor.id) : call(api.monitors.$post, { json: { ...subject, ...settingsOf(wanted) } })),
    ({ id }) => links.monitor(id),
  );
  const hasNoMetric = wanted.metrics?.length === 0;
  return (
    <Form
      action={save}
      submit={monitor ? "Save" : "Start monitor"}
      unavailable={hasNoMetric}
      aside={
        <>
          {hasNoMetric && <span class="muted">Choose at least one metric.</span>}
          <LinkButton href={monitor ? links.monitor(monitor.id) : links.monitors()}>Cancel</LinkButton>
        </>
      }
    >
      <Panel title="What to watch" note={monitor && "The agent and the source cannot be changed."}>
        <div class="fields padded">
          {!monitor && <SubjectFields value={subject} onChange={setSubject} />}
          <SelectField name="scope" label="Scope" hint="What gets a score." options={SCOPES} {...bind("scope")} />
          <TextField name="name" label="Name" placeholder={subject.agent} required={!!monitor} {...bind("name")} />
        </div>
        {source?.takesScores && (
          <label class="chips padded">
            <input
              type="checkbox"
              checked={draft.writeBack}
              onChange={({ currentTarget }) => bind("writeBack").onChange(currentTarget.checked)}
            />
            Write scores and diagnoses back to {source.title}
          </label>
        )}
      </Panel>
      {!monitor && <SubjectNotices subject={subject} />}
      <Panel title="Metrics" note={judge ? `Judged by ${judge}.` : "This server has no judge, so only checks are run."}>
        <div class="padded">
          <MetricPicker first={defaults} {...bind("metrics")} value={draft.metrics ?? defaults} />
        </div>
      </Panel>
      <PaceFields bind={bind} scope={draft.scope} />
    </Form>
  );
}
