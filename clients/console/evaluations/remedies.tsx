// What the console offers where a report or a comparison that is a file names a command.
import type { ComponentChildren, JSX } from "preact";
import type { RunView } from "../../../functions/api/runs/view.js";
import type { Comparison } from "../../../shared/core/model/comparison.js";
import { RemediesContext } from "../../../shared/ui/components/remedy.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { useAddress } from "../shell/address.js";
import { ForOperators, useCaller, useIsOperator } from "../shell/caller.js";
import { links } from "../shell/links.js";

export function RunRemedies({ run, children }: { run: RunView; children: ComponentChildren }): JSX.Element {
  const { judge } = useCaller();
  const retry = useIsOperator() ? "To retry the rest, press Resume." : "An operator can resume the run.";
  const remedies = {
    incomplete: run.resumable && retry,
    no_judge: judge ? (
      <>
        This server has a judge, which every new evaluation uses.{" "}
        <ForOperators>
          <a href={links.newEvaluation({ scope: run.scope })}>Start one</a>
        </ForOperators>
      </>
    ) : (
      <HowToAddJudge />
    ),
  };
  return <RemediesContext.Provider value={remedies}>{children}</RemediesContext.Provider>;
}

export function HowToAddJudge(): JSX.Element {
  return useCaller().place === "cloud" ? (
    <>
      To add a judge, set <code>judge</code> in the deployment's Terraform.
    </>
  ) : (
    <>
      To add a judge, start the server with <code>--judge gemini:MODEL</code>
    </>
  );
}

interface ComparisonProps {
  comparison: Comparison;
  agent: string | undefined;
  children: ComponentChildren;
}

export function ComparisonRemedies({ comparison, agent, children }: ComparisonProps): JSX.Element {
  const remedies = {
    incomplete: "Resuming a run on its page completes it.",
    scope_differs: "Evaluate both as sessions, or both as traces.",
    rubrics_differ: (
      <ForOperators>
        <SameRubrics comparison={comparison} agent={agent} />
      </ForOperators>
    ),
  };
  return <RemediesContext.Provider value={remedies}>{children}</RemediesContext.Provider>;
}

/** A run takes the rubrics of one other. */
function SameRubrics({
  comparison: { base, new: next },
  agent,
}: Omit<ComparisonProps, "children">): JSX.Element | null {
  const [run = "", ...others] = base.runIds;
  const { data } = useGet(api.runs[":run"], { param: { run } }, { enabled: others.length === 0 });
  const { since } = useAddress().query;
  if (!useCaller().judge || !data || others.length > 0) return null;
  const { scope, metrics } = data;
  const agentVersion = next.agentVersion ?? undefined;
  const query = { rubricsFrom: run, scope, [`${scope}Metrics`]: metrics.join(), agent, agentVersion, since };
  // The form cannot take a run's cases, and would start with all that are stored.
  return agent ? (
    <a href={links.newEvaluation(query)}>Evaluate the new side with the base's rubrics</a>
  ) : (
    <a href={links.newEvaluation({ ...query, take: "ticked" })}>Choose what to evaluate with the base's rubrics</a>
  );
}
