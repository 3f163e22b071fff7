import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { describeProject, projectNamed } from "../../../shared/core/model/sources.js";
import { api, call } from "../api/client.js";
import { useAction } from "../api/hooks.js";
import { throughDay } from "../api/through-day.js";
import { FormDialog } from "../components/dialog.js";
import { SelectField, TextField } from "../components/fields.js";
import { Segmented } from "../components/tabs.js";
import { useCaller } from "../shell/caller.js";

const WAYS = [
  { value: "time", label: "By time" },
  { value: "id", label: "By id" },
];

export function ImportDialog({ onClose }: { onClose(): void }): JSX.Element {
  const { traceProjects } = useCaller();
  const [project, setProject] = useState(traceProjects[0] ?? "");
  const [way, setWay] = useState("time");
  const [since, setSince] = useState("24h");
  const [until, setUntil] = useState("");
  const [ids, setIds] = useState("");
  const which =
    way === "id"
      ? { ids: ids.split(/[\s,;]+/).filter(Boolean) }
      : { since, until: throughDay(until.trim()) || undefined };
  const start = useAction(() => call(api.imports.$post, { json: { project, ...which } }));
  return (
    <FormDialog title="Import from a project" action={start} submit="Import" onClose={onClose}>
      <SelectField
        name="project"
        label="Project"
        options={traceProjects.map((value) => ({ value, label: describeProject(projectNamed(value)) }))}
        value={project}
        onChange={setProject}
      />
      <Segmented label="What to import" options={WAYS} value={way} onChange={setWay} />
      {way === "id" ? (
        <TextField
          name="ids"
          label="Ids"
          hint="Trace or conversation ids, with commas or spaces between them."
          required
          value={ids}
          onChange={setIds}
        />
      ) : (
        <div class="fields">
          <TextField
            name="since"
            label="Since"
            hint="An age such as 2w, or a date such as 2026-05-04."
            required
            value={since}
            onChange={setSince}
          />
          <TextField name="until" label="Until" placeholder="now" value={until} onChange={setUntil} />
        </div>
      )}
    </FormDialog>
  );
}
