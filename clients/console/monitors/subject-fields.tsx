import type { JSX } from "preact";
import type { Monitor } from "../../../shared/core/model/monitor.js";
import {
  describeProject,
  fieldsOf,
  projectNamed,
  projectOf,
  type SourceKey,
} from "../../../shared/core/model/sources.js";
import { Field, SelectField } from "../components/fields.js";
import { useCaller } from "../shell/caller.js";
import { useAgentVersions } from "../traces/agent-versions.js";

export type Subject = Pick<Monitor, "agent" | SourceKey>;

/** What a new monitor watches. An agent can be named before its first trace. */
export function SubjectFields({ value, onChange }: { value: Subject; onChange(value: Subject): void }): JSX.Element {
  const { traceProjects } = useCaller();
  const known = useAgentVersions();
  const agents = [...new Set(known?.map(({ agent }) => agent))];
  const project = projectOf(value);
  const isUnknown = known && !project && value.agent.trim() !== "" && !agents.includes(value.agent.trim());
  const hint = isUnknown ? "No stored trace has this agent yet. Check the spelling." : "As its traces name it.";
  return (
    <>
      <Field name="agent" label="Agent" hint={hint}>
        {(attributes) => (
          <>
            <input
              {...attributes}
              required
              list="known-agents"
              autocomplete="off"
              value={value.agent}
              onInput={(event) => onChange({ ...value, agent: event.currentTarget.value })}
            />
            <datalist id="known-agents">
              {agents.map((agent) => (
                <option key={agent} value={agent} />
              ))}
            </datalist>
          </>
        )}
      </Field>
      <SelectField
        name={project?.source ?? "cloudTrace"}
        label="Source"
        hint={traceProjects.length === 0 && "No project of Cloud Trace, Langfuse or Phoenix is allowed here."}
        options={[
          { value: "", label: "What arrives by OTLP" },
          ...traceProjects.map((name) => ({ value: name, label: describeProject(projectNamed(name)) })),
        ]}
        value={project?.name ?? ""}
        onChange={(name) => onChange({ ...value, ...fieldsOf(name ? projectNamed(name) : undefined, null) })}
      />
    </>
  );
}
