/** How often each cause occurs in a period, and whether that is changing. */
import { type Cohort, HAND_PICKED, OF_FORMAT_1, type Rollup, UNDATED } from "../../core/catalog/rollups.js";
import { type AgentCause, type CaseKind, caseKindSchema, type Evaluated } from "../../core/model/causes.js";
import type { Series } from "../../core/model/dashboard.js";
import { wilsonInterval } from "../../core/stats/intervals.js";
import { groupBy, sumBy } from "../../core/util/collections.js";

export type DayCohort = Cohort & { day: string };

/** A cause's cases in each cohort that has any. */
export type Hits = Map<DayCohort, { cases: number; explains: number }>;

export type Course = Pick<AgentCause, "of" | "series" | "days" | "trend">;

export function cohortsIn(rollups: Rollup[]): DayCohort[] {
  return rollups.flatMap(({ day, cohorts = [] }) => cohorts.map((cohort) => ({ ...cohort, day })));
}

export function isCounted({ replaced }: Cohort): boolean {
  return !replaced;
}

export function fairnessOf({ selection }: { selection?: string }): number {
  return selection === undefined ? 2 : Number(selection !== HAND_PICKED);
}

/** Real users' cases come first, and of those the kind that covers more days. */
export function evaluatedIn(cohorts: DayCohort[]): Evaluated[] {
  const place = (kind: CaseKind): number => caseKindSchema.options.indexOf(kind);
  const isSimulated = (kind: CaseKind): number => Number(kind.startsWith("simulated"));
  const daysOf = (own: DayCohort[]): number => new Set(own.map(({ day }) => day)).size;
  return [...groupBy(cohorts.filter(isCounted), ({ kind }) => kind)]
    .sort(([a, ofA], [b, ofB]) => isSimulated(a) - isSimulated(b) || daysOf(ofB) - daysOf(ofA) || place(a) - place(b))
    .map(([kind, own]) => ({ kind, cases: casesOf(own), undated: casesOf(own.filter(({ day }) => day === UNDATED)) }));
}

export function casesOf(counts: { cases: number }[]): number {
  return sumBy(counts, ({ cases }) => cases);
}

export function undiagnosedIn({ selection, failed, mixes }: Cohort): number {
  return selection === OF_FORMAT_1 ? failed - sumBy(mixes, ({ explains }) => explains) : 0;
}

/** `standsFor` gives the cluster that an id counts for. A case that has several of its ids counts once. */
export function hitsIn(cohorts: DayCohort[], standsFor: (id: string) => string = (id) => id): Map<string, Hits> {
  const all = new Map<string, Hits>();
  for (const cohort of cohorts) {
    for (const mix of cohort.mixes) {
      for (const [index, id] of [...new Set(mix.ids.map(standsFor))].entries()) {
        const hits: Hits = all.get(id) ?? new Map();
        const { cases = 0, explains = 0 } = hits.get(cohort) ?? {};
        // A very varied day no longer knows which cases two merged clusters share.
        const within = Math.min(cohort.cases, cases + mix.cases);
        all.set(id, hits.set(cohort, { cases: within, explains: explains + (index === 0 ? mix.explains : 0) }));
      }
    }
  }
  return all;
}

export function sizeOf(hits: Hits | undefined): Pick<AgentCause, "explains" | "cases"> {
  const own = [...(hits ?? [])].flatMap(([cohort, counts]) => (isCounted(cohort) ? counts : []));
  return { explains: sumBy(own, ({ explains }) => explains), cases: casesOf(own) };
}

export function bySize(a: Pick<AgentCause, "explains" | "cases">, b: typeof a): number {
  return b.explains - a.explains || b.cases - a.cases;
}

/**
 * A change of judge, of metrics or of how cases are picked changes what is found. So the trend rests on one series and
 * one selection: the fair one if it has the cause, and of those the one that has most of it.
 * `series` are those of the cause's metrics, the main one first. Days up to `after` are left out.
 */
export function courseIn(cohorts: DayCohort[], hits: Hits, series: Series[], after = UNDATED): Course {
  const found = [...hits].flatMap(([cohort, { cases }]) =>
    series.filter(({ id }) => cohort.series.includes(id)).map(({ id }) => ({ id, selection: cohort.selection, cases })),
  );
  const [best] = [...groupBy(found, ({ id, selection }) => id + selection).values()]
    .map((own) => ({ ...own[0], cases: casesOf(own) }))
    .sort((a, b) => fairnessOf(b) - fairnessOf(a) || b.cases - a.cases);
  const setups = new Set([...hits.keys()].map((cohort) => cohort.series.join()));
  const able = cohorts.filter((cohort) => setups.has(cohort.series.join()) || cohort.series.includes(best?.id ?? ""));
  const alike = able.filter(
    ({ day, series, selection }) =>
      best && series.includes(best.id) && selection === best.selection && selection !== HAND_PICKED && day > after,
  );
  const days = [...groupBy(alike, ({ day }) => day)].map(([day, own]) => ({
    day,
    cases: sumBy(own, (cohort) => hits.get(cohort)?.cases ?? 0),
    of: casesOf(own),
    sessions: sumBy(own, ({ sessions }) => sessions),
  }));
  return {
    of: casesOf(able.filter(isCounted)),
    series: best?.id ?? null,
    days: days.map(({ sessions: _, ...day }) => day),
    trend: trendOf(days),
  };
}

/** Clear only if the 95% intervals of the two halves do not meet. A session's traces count as one. */
function trendOf(days: { cases: number; of: number; sessions: number }[]): AgentCause["trend"] {
  const middle = Math.floor(days.length / 2);
  if (middle === 0) return "unclear";
  const intervalOf = (half: typeof days): [number, number] =>
    wilsonInterval(
      casesOf(half) / sumBy(half, ({ of }) => of),
      sumBy(half, ({ sessions }) => sessions),
    );
  const [earlier, later] = [intervalOf(days.slice(0, middle)), intervalOf(days.slice(middle))];
  if (later[0] > earlier[1]) return "rising";
  return later[1] < earlier[0] ? "falling" : "unclear";
}
