import type { JSX } from "preact";
import { ComparisonView } from "../../../shared/ui/comparison/comparison-view.js";
import { addressOf, api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { DownloadButton } from "../components/download.js";
import { EmptyState } from "../components/empty-state.js";
import { Loaded } from "../components/loaded.js";
import { useAddress } from "../shell/address.js";
import { links } from "../shell/links.js";
import { Page } from "../shell/page.js";
import { RunSides, VersionSides } from "./compare-sides.js";
import { ComparisonRemedies } from "./remedies.js";

/** With `agent` it compares two of its versions; otherwise two runs, or a version in each. */
export function ComparePage(): JSX.Element {
  const { agent, base, new: next, baseVersion, newVersion, since } = useAddress().query;
  const isChosen = Boolean(agent ? baseVersion && newVersion : base && next);
  const isReady = isChosen && (baseVersion !== newVersion || (!agent && base !== next));
  const query = { baseVersion, newVersion, ...(agent ? { agent, since } : { base, new: next }) };
  const comparison = useGet(api.comparison, { query }, { enabled: isReady });
  const download = isReady && comparison.data && (
    <DownloadButton href={addressOf(api.comparison.page, { query })}>Download this page</DownloadButton>
  );
  const crumbs: [string, string][] = agent
    ? [
        ["Agents", links.agents()],
        [agent, links.agent(agent)],
      ]
    : [["Evaluations", links.evaluations()]];
  return (
    <Page title={agent ? "Compare versions" : "Compare evaluations"} crumbs={crumbs} actions={download}>
      {agent ? <VersionSides agent={agent} /> : <RunSides />}
      {isReady ? (
        <Loaded query={comparison}>
          {(data) => (
            <ComparisonRemedies comparison={data} agent={agent}>
              <ComparisonView
                comparison={data}
                caseHref={(runId, id) => links.run(runId, { view: "case", id })}
                clusterHref={(runId, id) => links.run(runId, { view: "cluster", id })}
              />
            </ComparisonRemedies>
          )}
        </Loaded>
      ) : (
        <EmptyState icon="compare" title={isChosen ? "The two sides are the same" : "Choose two sides"}>
          <p>
            Take two evaluations, or two versions of the agent. You will see which metrics and clusters changed by more
            than chance.
          </p>
        </EmptyState>
      )}
    </Page>
  );
}
