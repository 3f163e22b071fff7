// Wording of monitors that the terminal and the pages share.
import type { Scope } from "../../core/model/case.js";
import type { BadRatings } from "../../core/model/feedback.js";
import { groundsOf } from "../../core/model/grounds.js";
import type { Alert, CycleScore, Fall, MonitorFilters } from "../../core/model/monitor.js";
import {
  countOf,
  failuresFoundIn,
  formatAmount,
  formatPercent,
  formatValue,
  meanWithInterval,
} from "../../core/wording/figures.js";

const FILTER_NAMES: Record<keyof MonitorFilters, string> = {
  seconds: "seconds",
  tokens: "tokens",
  turns: "turns",
  toolErrors: "tool errors",
};

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
] as const;

/** Why an alert was cleared. */
export const CLEARED: Record<NonNullable<Alert["cleared"]>["cause"], string> = {
  recovered: "it has recovered",
  dismissed: "someone dismissed it",
  changed: "what is measured has changed",
  paused: "the monitor was paused",
};

/** With no judge a mean is only an upper bound, so the failures found stand in for it. */
export function measureOf({ basis, computed }: Pick<CycleScore, "basis" | "computed">): Fall["measure"] {
  return groundsOf({ basis, computed }) === "checks" ? "failures_found" : "mean";
}

/** "30m", "12h", "90s": in the largest unit that holds it whole. */
export function formatSeconds(seconds: number): string {
  const [unit, length] = UNITS.find(([, each]) => seconds % each === 0) ?? ["s", 1];
  return `${seconds / length}${unit}`;
}

/** "turns at least 2, tokens 100 to 5,000", or "none". */
export function describeFilters(filters: MonitorFilters): string {
  const described = Object.entries(FILTER_NAMES).flatMap(([field, name]) => {
    const { min, max } = filters[field as keyof MonitorFilters] ?? {};
    const [least, most] = [min, max].map((bound) => (bound === undefined ? undefined : formatAmount(bound)));
    if (least && most) return `${name} ${least === most ? least : `${least} to ${most}`}`;
    if (least) return `${name} at least ${least}`;
    return most ? `${name} at most ${most}` : [];
  });
  return described.join(", ") || "none";
}

/** "stars is 1 or 2". */
export function describeBadRatings({ name, values }: BadRatings): string {
  return `${name} is ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(values.map(String))}`;
}

/** "0.78 (0.71–0.84) over 50 cases", or "at least 3 failures found in 50 cases checked". */
export function describeScore(score: CycleScore, noun = "case"): string {
  if (score.scored === 0) return "nothing scored";
  if (measureOf(score) === "failures_found") return failuresFoundIn(score, noun);
  return `${meanWithInterval(score)} over ${countOf(score.scored, noun)}`;
}

export function describeFall({ measure, before, after }: Fall, title: string, scale: CycleScore, scope: Scope): string {
  const [earlier, newest] = [`the ${countOf(before.cases, scope)} before`, `the last ${countOf(after.cases, scope)}`];
  if (measure === "failures_found") {
    return `${title}: checks found a failure in ${formatPercent(after.value)} of ${newest}, up from ${formatPercent(before.value)} of ${earlier}.`;
  }
  const [from, to] = [before, after].map(({ value }) => formatValue(value, scale));
  return `${title} ${after.value < before.value ? "fell" : "rose"} to ${to} over ${newest}, from ${from} over ${earlier}.`;
}
