import type { JSX } from "preact";
import { NOT_EVALUATED, OUTCOMES } from "../../../shared/core/model/search.js";
import type { SessionFilter } from "../../../shared/core/model/selection.js";
import { type Option, Select } from "../../../shared/ui/components/select.js";
import { OUTCOME_LABELS } from "../../../shared/ui/outcome.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { narrow } from "../shell/address.js";
import { UNNAMED } from "./agent-versions.js";
import { TypedFilter } from "./typed-filter.js";

const OUTCOME_OPTIONS = OUTCOMES.map((value) => ({ value, label: OUTCOME_LABELS[value] }));
const UNEVALUATED = { value: NOT_EVALUATED, label: "Not evaluated" };

/** The second row of filters, which only sessions have. */
export function SearchFilters({ filter }: { filter: SessionFilter }): JSX.Element {
  const { id, user, attribute, metric, outcome, cluster } = filter;
  const listed = useGet(api.metrics, {}).data?.items ?? [];
  const metrics = listed.map(({ name, title }) => ({ value: name, label: title }));
  return (
    <div class="filters search-filters">
      <TypedFilter name="id" label="Id" placeholder="Session or trace id" value={id} />
      <TypedFilter name="user" label="User" placeholder="User id" value={user} />
      <TypedFilter name="attribute" label="Attribute" placeholder="attribute=value" value={attribute?.toString()} />
      <Select
        label="Outcome"
        all="Any outcome"
        options={[...OUTCOME_OPTIONS, UNEVALUATED]}
        value={outcome}
        onChange={(outcome) => narrow({ outcome, ...(outcome === NOT_EVALUATED && { metric: undefined }) })}
      />
      {outcome !== NOT_EVALUATED && (
        <Select
          label="Metric"
          all="All metrics"
          options={withChosen(metrics, metric, metric)}
          value={metric}
          onChange={(metric) => narrow({ metric })}
        />
      )}
      <ClusterSelect agent={filter.agent} value={cluster} />
    </div>
  );
}

function ClusterSelect({ agent, value }: { agent: string | undefined; value: string | undefined }): JSX.Element {
  const latest = useGet(api.clusters, { query: { limit: 200 } }).data?.items;
  const offered = (latest ?? []).filter(
    ({ id, mergedInto, agents }) =>
      id === value || (!mergedInto && (!agent || agents.some((each) => (each ?? UNNAMED) === agent))),
  );
  const isUnlisted = Boolean(value && latest && !latest.some(({ id }) => id === value));
  const linked = useGet(api.clusters[":id"], { param: { id: value ?? "" } }, { enabled: isUnlisted }).data;
  const options = offered.map(({ id, name, title }) => ({ value: id, label: name ?? title }));
  return (
    <Select
      label="Cluster"
      all="Any cluster"
      options={withChosen(options, value, linked?.name ?? linked?.title ?? "The linked cluster")}
      value={value}
      onChange={(cluster) => narrow({ cluster })}
    />
  );
}

/** A link can name what the list lacks, and the control must still show it. */
function withChosen(options: Option[], value: string | undefined, label = ""): Option[] {
  return !value || options.some((option) => option.value === value) ? options : [...options, { value, label }];
}
