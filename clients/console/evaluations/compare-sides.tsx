import type { JSX } from "preact";
import { optionsOf } from "../../../shared/ui/components/select.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { Button } from "../components/button.js";
import { Loaded } from "../components/loaded.js";
import { PeriodPicker } from "../components/period-picker.js";
import { refine, useAddress } from "../shell/address.js";
import { LinkedSelect, RunSelect } from "./run-select.js";

const TITLES = { base: "Base", new: "New" };

type SideName = keyof typeof TITLES;

export function RunSides(): JSX.Element {
  return <Sides side={(name) => <RunSide name={name} />} />;
}

function RunSide({ name }: { name: SideName }): JSX.Element {
  const run = useAddress().query[name] ?? "";
  const { data } = useGet(api.runs[":run"].versions, { param: { run } }, { enabled: run !== "" });
  return (
    <>
      <RunSelect
        name={name}
        label={`${TITLES[name]} evaluation`}
        none="Choose…"
        value={run}
        onChange={(chosen) => refine({ [name]: chosen, [`${name}Version`]: undefined })}
      />
      <VersionSelect name={name} none="All" versions={data?.items ?? []} />
    </>
  );
}

export function VersionSides({ agent }: { agent: string }): JSX.Element {
  const { since } = useAddress().query;
  return (
    <>
      <div class="filters">
        <PeriodPicker />
      </div>
      <Loaded query={useGet(api.dashboard, { query: { agent, since } }, { keep: true })}>
        {({ versions }) => {
          const newestFirst = versions.map(({ version }) => version).toReversed();
          return <Sides side={(name) => <VersionSelect name={name} none="Choose…" versions={newestFirst} />} />;
        }}
      </Loaded>
    </>
  );
}

function VersionSelect(props: { name: SideName; none: string; versions: (string | null)[] }): JSX.Element {
  const parameter = `${props.name}Version`;
  return (
    <LinkedSelect
      name={parameter}
      label={`${TITLES[props.name]} version`}
      none={props.none}
      options={optionsOf(props.versions)}
      value={useAddress().query[parameter] ?? ""}
      onChange={(chosen) => refine({ [parameter]: chosen })}
    />
  );
}

function Sides({ side }: { side(name: SideName): JSX.Element }): JSX.Element {
  const { query } = useAddress();
  const swapped = { base: query.new, new: query.base, baseVersion: query.newVersion, newVersion: query.baseVersion };
  return (
    <div class="card padded sides">
      <div class="side">{side("base")}</div>
      <Button icon="compare" onClick={() => refine(swapped)}>
        Swap
      </Button>
      <div class="side">{side("new")}</div>
    </div>
  );
}
