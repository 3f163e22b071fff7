import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Scope } from "../../../shared/core/model/case.js";
import type { SessionFilter } from "../../../shared/core/model/selection.js";
import { optionsOf, Select } from "../../../shared/ui/components/select.js";
import { Segmented } from "../components/tabs.js";
import { narrow, useAddress } from "../shell/address.js";
import { useAgentVersions } from "./agent-versions.js";
import { SearchFilters } from "./search-filters.js";
import { TypedFilter } from "./typed-filter.js";

const SCOPES = [
  { value: "session", label: "Sessions" },
  { value: "trace", label: "Traces" },
] as const;

const PERIODS = [
  { value: "1h", label: "Last hour" },
  { value: "24h", label: "Last 24 hours" },
  { value: "7d", label: "Last 7 days" },
  { value: "2w", label: "Last 2 weeks" },
  { value: "30d", label: "Last 30 days" },
  { value: "90d", label: "Last 90 days" },
];
const CUSTOM = { value: "custom", label: "Custom range" };
const REFRESH_CHOICES = 10_000;

interface Props {
  scope: Scope;
  filter: SessionFilter;
  onScope(scope: Scope): void;
}

export function StoredFilters({ scope, filter, onScope }: Props): JSX.Element {
  const { agent, agentVersion, since, id } = filter;
  const { until } = useAddress().query;
  const seen = useAgentVersions(() => REFRESH_CHOICES) ?? [];
  const versions = seen.filter((each) => !agent || each.agent === agent).map((each) => each.agentVersion);
  const [choseCustom, setChoseCustom] = useState(false);
  const isCustom = choseCustom || Boolean(until || (since && !PERIODS.some(({ value }) => value === since)));
  function choosePeriod(period: string | undefined): void {
    setChoseCustom(period === CUSTOM.value);
    if (period !== CUSTOM.value) narrow({ since: period, until: undefined });
  }
  // A link can name an agent or a version that the store has not seen, and the control must still show it.
  return (
    <search class="stored-filters">
      <div class="filters">
        <Segmented label="Scope" options={SCOPES} value={scope} onChange={onScope} />
        <Select
          label="Agent"
          all="All agents"
          options={optionsOf([...seen.map((each) => each.agent), agent])}
          value={agent}
          onChange={(agent) => narrow({ agent, agentVersion: undefined })}
        />
        <Select
          label="Version"
          all="All versions"
          options={optionsOf([...versions, agentVersion])}
          value={agentVersion}
          onChange={(agentVersion) => narrow({ agentVersion })}
        />
        <Select
          label="Time"
          all="Any time"
          options={[...PERIODS, CUSTOM]}
          value={isCustom ? CUSTOM.value : since}
          onChange={choosePeriod}
        />
        {isCustom && (
          <div class="chips range">
            <span class="muted">since</span>
            <TypedFilter name="since" label="Since" placeholder="36h or 2026-05-04" value={since} />
            <span class="muted">until</span>
            <TypedFilter name="until" label="Until" placeholder="now" value={until} />
          </div>
        )}
        {scope === "session" ? (
          <TypedFilter
            name="search"
            label="Words"
            placeholder="Search the conversations' words"
            value={filter.search}
            most={500}
          />
        ) : (
          <TypedFilter name="id" label="Id" placeholder="Find by a whole session or trace id" value={id} />
        )}
      </div>
      {scope === "session" && <SearchFilters filter={filter} />}
    </search>
  );
}
