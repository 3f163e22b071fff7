import type { ReplayOutcome, Tally, Trial } from "../../core/model/trial.js";
import { LEVEL } from "../../core/stats/difference.js";
import { testPairs } from "../../core/stats/paired.js";
import { sumOf } from "../../core/util/collections.js";
import { countOf } from "../../core/wording/figures.js";

/** With fewer, even a cure of every one could be chance. */
export const FEWEST_CASES = 6;
/** A mistake that comes up in fewer of the unchanged agent's replays is not reproduced. */
const LEAST_SHARE = 0.1;
/** A sign of harm this strong withholds "helps". One case that broke in three replays of three gives it. */
const DOUBT = 0.25;

type Outcomes = { outcome: ReplayOutcome }[];
type Sides = { before: Outcomes; after: Outcomes };
type Counted = (replay: Outcomes[number]) => boolean;

export const hasFailed: Counted = ({ outcome }) => outcome === "mistake" || outcome === "other_fault";
const isMistake: Counted = ({ outcome }) => outcome === "mistake";
const isNotFine: Counted = ({ outcome }) => outcome !== "fine";

export function talliesOf(pairs: Sides[]): { before: Tally; after: Tally } {
  const tally = (replays: Outcomes): Tally => ({
    failed: replays.filter(hasFailed).length,
    of: replays.filter((replay) => hasFailed(replay) || !isNotFine(replay)).length,
  });
  return { before: tally(pairs.flatMap(({ before }) => before)), after: tally(pairs.flatMap(({ after }) => after)) };
}

function differencesOf(pairs: Sides[], counts: Counted): number[][] {
  return pairs.map(({ before, after }) =>
    before.map((replay, index) => Number(counts(after[index] ?? replay)) - Number(counts(replay))),
  );
}

/** 1 if the groups moved the other way. */
function pValueOf(groups: number[][], direction: 1 | -1): number {
  return direction * sumOf(groups.flat()) > 0 ? testPairs(groups).pValue : 1;
}

/** `own` are the cluster's cases, and `passing` those that had passed. */
export function verdictOf(own: Sides[], passing: Sides[]): Pick<Trial, "verdict" | "pValue"> & { reason: string } {
  // Both must hold, so that neither giving up nor a replay that cannot be read counts as a cure.
  const [fewer = 1, better = 1] = [isMistake, isNotFine].map((counts) => pValueOf(differencesOf(own, counts), -1));
  const pValue = Math.max(fewer, better);
  const is = (verdict: Trial["verdict"], reason: string): ReturnType<typeof verdictOf> => ({ verdict, pValue, reason });
  // A cure must hold for cases to come. For harm it is enough that these very cases got worse, so each replay counts.
  const worsening = (counts: Counted): number =>
    pValueOf(
      differencesOf(passing, counts).flatMap((group) => group.map((difference) => [difference])),
      1,
    );

  if (worsening(hasFailed) <= LEVEL) return is("harms", "Cases that had passed got worse, by more than chance.");
  if (pValueOf(differencesOf(own, hasFailed), 1) <= LEVEL)
    return is("harms", "The cluster's own cases got worse, by more than chance.");
  if (pValue <= LEVEL) {
    return Math.min(worsening(hasFailed), worsening(isNotFine)) <= DOUBT
      ? is(
          "unclear",
          "The mistake became rarer, but cases that had passed may have got worse. Read them, and try again with more repeats or a judge.",
        )
      : is("helps", "The mistake became rarer, by more than chance.");
  }
  const control = own.flatMap(({ before }) => before);
  const told = talliesOf(own).before.of;
  if (2 * told < control.length) return is("unclear", "Most replays of the unchanged agent could not be read.");
  const mistakes = control.filter(isMistake).length;
  if (mistakes < LEAST_SHARE * told)
    return is("not_reproduced", `The unchanged agent made the mistake in ${mistakes} of ${countOf(told, "replay")}.`);
  if (fewer <= LEVEL)
    return is("unclear", "The mistake became rarer, but the replays did not clearly end well instead.");
  if (own.length < FEWEST_CASES)
    return is("unclear", `It takes ${FEWEST_CASES} cases to rule out chance, and this trial had ${own.length}.`);
  return is("unclear", "The difference could be chance.");
}
