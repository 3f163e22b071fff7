import type { JSX } from "preact";
import type { RunView } from "../../../functions/api/runs/view.js";
import type { Option } from "../../../shared/ui/components/select.js";
import { formatTime } from "../../../shared/ui/format-time.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { SelectField } from "../components/fields.js";

const MOST_RUNS = 200;

interface Props {
  name: string;
  label: string;
  hint?: string;
  /** The label of choosing none. */
  none: string;
  value: string;
  onChange(value: string): void;
}

/** A link can name what the list lacks, such as a monitor's run. */
export function LinkedSelect({ none, options, ...field }: Props & { options: Option[] }): JSX.Element {
  const { value } = field;
  const linked = value && !options.some((option) => option.value === value) ? [{ value, label: value }] : [];
  return <SelectField {...field} options={[{ value: "", label: none }, ...linked, ...options]} />;
}

/** Offers the newest runs that have results. */
export function RunSelect({ offers, hint, ...field }: Props & { offers?(run: RunView): boolean }): JSX.Element {
  const { data, error } = useGet(api.runs, { query: { limit: MOST_RUNS } });
  const options = (data?.items ?? [])
    .filter((run) => run.summary && (offers?.(run) ?? true))
    .map(({ id, name, createdAt }) => ({ value: id, label: `${name} (${formatTime(createdAt)})` }));
  return <LinkedSelect {...field} hint={error?.message ?? hint} options={options} />;
}
