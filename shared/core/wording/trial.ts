// What the terminal and the console say of a tested fix.

import type { ReplayOutcome, Tally, Trial, TrialVerdict } from "../model/trial.js";
import { SUGGESTION_CAVEAT } from "./clusters.js";
import { countOf, formatCount } from "./figures.js";

export const EDITS: Record<Trial["edit"], string> = {
  suggestion: "The suggested edit",
  own: "Your edit",
  revised: "The judge's revision",
};

const VERDICTS: Record<TrialVerdict, string> = {
  helps: "helps",
  harms: "harms",
  unclear: "is not shown to help",
  not_reproduced: "is not shown to help, because the mistake was not reproduced",
};

export const REPLAY_OUTCOMES: Record<ReplayOutcome, string> = {
  fine: "no mistake",
  mistake: "the mistake",
  other_fault: "another fault",
  open: "cannot be told",
  error: "no answer",
};

export function changeOf({ before, after }: { before: Tally; after: Tally }): string {
  return [before, after].map(({ failed, of }) => `${formatCount(failed)} of ${formatCount(of)}`).join(" → ");
}

/** "Tested: 9 of 10 → 1 of 10 replays failed. The suggested edit helps." */
export function describeTrial(trial: Pick<Trial, "before" | "after" | "edit" | "verdict">): string {
  return `Tested: ${changeOf(trial)} replays failed. ${EDITS[trial.edit]} ${VERDICTS[trial.verdict]}.`;
}

/** What stands under a suggestion. A trial of another edit says nothing of it. */
export function standingOfFix(trial: Trial | null | undefined): string {
  if (!trial) return SUGGESTION_CAVEAT;
  return trial.edit === "suggestion" ? describeTrial(trial) : `${SUGGESTION_CAVEAT} ${describeTrial(trial)}`;
}

export function describeMethod({ cases, heldOut, passing, model, judge }: Trial): string[] {
  const which = heldOut ? ", none of which the edit was written from" : "";
  return [
    `${model} played the agent in ${countOf(cases, "case")} of the cluster${which}. ${judge ? `Checks and ${judge}` : "Checks"} read the replays.`,
    ...(passing.cases > 0
      ? [`In ${countOf(passing.cases, "case")} that had passed, ${changeOf(passing)} replays failed.`]
      : []),
  ];
}
