import type { Ending } from "../model/simulation.js";
import type { Summary } from "../model/summary.js";
import { countOf, describeUsage, formatPercent } from "./figures.js";

const ENDINGS: [Ending, string][] = [
  ["crash", "ended in an error of the agent's"],
  ["timeout", "ended when the agent did not answer in time"],
  ["max_turns", "reached the limit of turns before the user was done"],
  ["user_fault", "went unscored, because the simulated user was at fault"],
  ["client_tool", "went unscored, because the agent asked its client to run a tool"],
];

/** How a run was played, a sentence to a line. Empty unless `simulate` made it. */
export function describeSimulation({ simulation, judge }: Summary): string[] {
  if (!simulation) return [];
  const { scenarios, repeats, endings, user, passPowers } = simulation;
  const by = user.name === null ? "" : ` The user was ${user.name}: ${describeUsage(user)}.`;
  const powers = passPowers
    .filter(({ k }) => k <= 4 || k === passPowers.length)
    .map(({ k, rate, scenarios: of }) => `pass^${k} ${formatPercent(rate)}${of < scenarios ? ` of ${of}` : ""}`);
  const meaning = `the chance that k plays of a scenario all pass${judge.name === null ? ", as far as checks can tell" : ""}`;
  return [
    `Played ${countOf(scenarios, "scenario")}${repeats > 1 ? ` ${repeats} times each` : ""}.${by}`,
    ...ENDINGS.flatMap(([ending, words]) =>
      endings[ending] ? `${countOf(endings[ending], "conversation")} ${words}.` : [],
    ),
    ...(repeats > 1 && powers.length > 0 ? [`${powers.join(", ")}: ${meaning}.`] : []),
  ];
}
