// What an agent's counts are of, and the days that they cover.

import type { CaseKind, CauseTotals } from "../../../shared/core/model/causes.js";
import type { MOST_RATED } from "../../../shared/core/model/known-cluster.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import { formatDay } from "../charts/day-chart.js";

export const NOUNS: Record<CaseKind, string> = {
  session: "session",
  trace: "trace",
  simulated_session: "simulated session",
  simulated_trace: "simulated trace",
};

/** Importing the value would bring the schemas into the bundle. */
const REMEMBERED: typeof MOST_RATED = 100;

const list = new Intl.ListFormat("en-GB");

/** "60 sessions and 120 traces". */
export function describeCases(counts: { kind: CaseKind; cases: number }[]): string {
  return list.format(counts.flatMap(({ kind, cases }) => (cases > 0 ? countOf(cases, NOUNS[kind]) : [])));
}

/** "1 May to 10 May 2026 (UTC)". Null if no case has a time. */
export function describeDays({ firstDay, lastDay }: Pick<CauseTotals, "firstDay" | "lastDay">): string | null {
  if (!firstDay || !lastDay) return null;
  const [firstYear, lastYear] = [firstDay.slice(0, 4), lastDay.slice(0, 4)];
  const from = firstDay === lastDay ? "" : `${formatDay(firstDay)}${firstYear === lastYear ? "" : ` ${firstYear}`} to `;
  return `${from}${formatDay(lastDay)} ${lastYear} (UTC)`;
}

/** "the 120 sessions of 1 May to 10 May 2026 (UTC)". */
export function describeScored(totals: CauseTotals): string {
  const { kind, scored, undated } = totals;
  const days = describeDays(totals);
  const cases = `the ${countOf(scored, `scored ${NOUNS[kind]}`)}`;
  if (!days) return `${cases} with no time recorded`;
  return `${cases} of ${days}${undated > 0 ? `, counting ${formatCount(undated)} with no time recorded` : ""}`;
}

/** How the failed cases divide, so that the list adds up. */
export function describeFailed(totals: CauseTotals): string {
  const { kind, scored, failed, mayBeMore, explained, dismissed, undiagnosed } = totals;
  if (scored === 0) return `No ${NOUNS[kind]} has a score in this period.`;
  if (failed === 0) return `No failure was found in ${describeScored(totals)}.`;
  const rest = failed - explained - dismissed - undiagnosed;
  const shares = [
    ...(failed > undiagnosed ? [`The counted causes explain ${formatCount(explained)}`] : []),
    ...(dismissed > 0 ? [`${formatCount(dismissed)} came from what is now marked as not a failure`] : []),
    ...(rest > 0 ? [`${formatCount(rest)} ${rest === 1 ? "has" : "have"} no cause on this list`] : []),
  ];
  return [
    `Of ${describeScored(totals)}, ${mayBeMore ? "at least " : ""}${formatCount(failed)} failed.`,
    shares.length > 0 && `${shares.join(", and ")}.`,
    undiagnosed > 0 &&
      `An earlier release of lossmap scored ${formatCount(undiagnosed)} of the failures, and did not record here which cause explains them. Evaluate them again to rank their causes.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** "3 badly rated sessions". */
export function describeRated(sessions: number): string {
  return `${sessions < REMEMBERED ? "" : "at least "}${countOf(sessions, "badly rated session")}`;
}
