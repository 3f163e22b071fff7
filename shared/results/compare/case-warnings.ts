/** Ways in which the cases that were compared may not stand for the rest. */

import type { ComparisonWarning } from "../../core/model/comparison.js";
import { MOST_UNSEEN, mostUnseenOf } from "../../core/model/unseen.js";
import { sampleOfShare } from "../../core/stats/sample.js";
import { compareShares } from "../../core/stats/unpaired.js";
import { sumBy } from "../../core/util/collections.js";
import { countOf, formatCount } from "../../core/wording/figures.js";
import { describeUnseen } from "../../core/wording/unseen.js";
import type { Comparability } from "./comparability.js";
import type { Design } from "./design.js";
import { onBoth, rowsOf, SIDES } from "./side.js";
import { warningOf } from "./warning.js";

const SELECTION_LEVEL = 0.01;
/** Where several agents share the traffic, a rare one can be missing from a side by chance. */
const MOST_OF_OTHER_AGENTS = 0.1;

export function caseWarnings(design: Design, comparabilities: Comparability[]): ComparisonWarning[] {
  return [
    ...otherAgents(design),
    ...unseen(design),
    ...selected(design),
    ...leftOut(design),
    ...collisions(design),
    ...comparabilities.flatMap(unscored),
  ];
}

/** A case that names no agent may be any agent's. */
function otherAgents({ sides }: Design): ComparisonWarning[] {
  if (SIDES.some((side) => sides[side].agents.size === 0)) return [];
  const parts = SIDES.flatMap((side) => {
    const other = sides[side === "base" ? "new" : "base"];
    const { agents, size } = sides[side];
    const foreign = sumBy([...agents], ([agent, cases]) => (other.agents.has(agent) ? 0 : cases));
    return foreign > MOST_OF_OTHER_AGENTS * size
      ? `${formatCount(foreign)} of the ${side} side's ${countOf(size, "case")}`
      : [];
  });
  if (parts.length === 0) return [];
  const problem = `The sides are of different agents: ${parts.join(" and ")} are of an agent that the other side lacks. A difference may be one between agents, and no change in either.`;
  return [warningOf("agents_differ", problem)];
}

function unseen({ sides }: Design): ComparisonWarning[] {
  return SIDES.flatMap((side): ComparisonWarning[] => {
    const [worst] = sides[side].selection.runs
      .map(({ summary }) => mostUnseenOf(summary))
      .sort((a, b) => b.share - a.share);
    if (!worst || worst.share <= MOST_UNSEEN) return [];
    const { metric } = worst;
    const problem = `${metric ? "on" : "On"} the ${side} side, ${describeUnseen({ ...worst, metric: undefined })}. The verdicts say nothing of that.`;
    return [warningOf("unseen", problem, metric ? [metric] : [])];
  });
}

/** Cases picked for how they did tend to do more usually the next time, with no change in the agent. */
function selected({ kind, sides: { base }, pairs, unpaired }: Design): ComparisonWarning[] {
  if (kind === "unpaired" || unpaired.base.length === 0) return [];
  const withLosses = new Set([...base.clusters.values()].flatMap((cluster) => rowsOf(cluster)));
  const sampleAt = (rows: number[]) => sampleOfShare(rows.filter((row) => withLosses.has(row)).length, rows.length);
  const {
    base: rest,
    new: chosen,
    pValue,
  } = compareShares(sampleAt(unpaired.base), sampleAt(pairs.flatMap((pair) => pair.base)));
  if (pValue > SELECTION_LEVEL && !(chosen === 1 && rest < 1)) return [];
  const message =
    chosen > rest
      ? "The paired cases are mostly ones that went wrong in the base, as in a regression set. They can show whether those faults recur. They cannot show that nothing else broke, and an agent that fails now and then passes some of them unchanged. Rerun all of the base's inputs to judge the whole agent."
      : "The paired cases are mostly ones that went well in the base. An agent that fails now and then fails some of them unchanged, so a fall here may be no regression. Rerun all of the base's inputs to judge the whole agent.";
  return [warningOf("selected", message)];
}

function leftOut({ kind, sides, rows }: Design): ComparisonWarning[] {
  const parts = SIDES.filter((side) => rows[side].length < sides[side].size).map(
    (side) =>
      `${formatCount(sides[side].size - rows[side].length)} of the ${side} side's ${countOf(sides[side].size, "case")}`,
  );
  if (kind === "unpaired" || parts.length === 0) return [];
  return [
    warningOf(
      "left_out",
      `Left out for want of a partner: ${parts.join(", and ")}. The verdicts say nothing of those.`,
    ),
  ];
}

function collisions({ sides, unpaired }: Design): ComparisonWarning[] {
  const ids = onBoth((side) => unpaired[side].map((row) => sides[side].keys.id[row]));
  const inBase = new Set(ids.base);
  const count = ids.new.filter((id) => inBase.has(id)).length;
  if (count === 0) return [];
  const message = `Not paired, since the user said something else under the same id: ${countOf(count, "case")}. If an id stands for one test on both sides, give it as the attribute eval_id.`;
  return [warningOf("ids_collide", message)];
}

function unscored({ name, counts, excessUnscored, comparable }: Comparability): ComparisonWarning[] {
  if (excessUnscored === 0 || !comparable) return [];
  const { base, new: next } = onBoth((side) => {
    const { scored, skipped, errors } = counts[side];
    return `${formatCount(skipped + errors)} of ${formatCount(scored + skipped + errors)}`;
  });
  const message = `${base} cases have no score in the base, and ${next} on the new side. That can fake a difference or hide one, so the interval is wider by the gap.`;
  return [warningOf("unscored_differs", message, [name])];
}
