/** A day's cases by their causes. Each case counts once and has one diagnosis, whichever runs evaluated it. */
import { type Cohort, type Entry, HAND_PICKED, OF_FORMAT_1, type ScoreBatch } from "../../core/catalog/rollups.js";
import type { CaseKind } from "../../core/model/causes.js";
import type { Series } from "../../core/model/dashboard.js";
import { groupBy, sumBy } from "../../core/util/collections.js";
import { fairnessOf } from "./cause-counts.js";
import type { Marked, Newest } from "./newest.js";

/** With these bounds a day fits in a Firestore document. */
const COMBINATIONS_A_DAY = 300;
const SINGLES_A_DAY = 1200;

type Mix = Cohort["mixes"][number];

interface Outcome extends Pick<Cohort, "kind" | "series" | "selection" | "replaced"> {
  session: string | Entry;
  failed: boolean;
  diagnosis: string | undefined;
  clusters: string[];
}

type Scored = Marked & { of: Series; selection: string | undefined };

export function cohortsOf(batches: ScoreBatch[], newest: Newest): Cohort[] {
  const series = new Map(batches.flatMap((batch) => batch.series.map((each) => [each.id, each])));
  const selectionOf = selectionsIn(batches);
  const outcomes = [...marksByCase(newest)].flatMap(([entry, marks]): Outcome[] => {
    const own = marks.flatMap((marked) => {
      const found = series.get(marked.series);
      return found ? [{ ...marked, of: found, selection: selectionOf(marked) }] : [];
    });
    if (!own[0]) return [];
    const subject = { kind: kindOf(own[0].of), session: entry.group ?? entry };
    return outcomesOf(own).map((outcome) => ({ ...subject, ...outcome }));
  });
  const alike = groupBy(outcomes, ({ kind, series, selection, replaced }) =>
    [kind, selection, replaced, ...series].join(),
  );
  return bounded(
    [...alike.values()].map((own) => ({
      kind: own[0].kind,
      series: own[0].series,
      selection: own[0].selection,
      replaced: own[0].replaced,
      cases: own.length,
      sessions: new Set(own.map(({ session }) => session)).size,
      failed: own.filter(({ failed }) => failed).length,
      mixes: joinMixes(own.flatMap(mixOf)),
    })),
  );
}

function kindOf({ scope, simulated }: Series): CaseKind {
  return simulated ? `simulated_${scope}` : scope;
}

/** Each case's newest evaluation, with the marks that still stand of it and of the earlier ones. Oldest first. */
function marksByCase({ marked, entries }: Newest): Map<Entry, Marked[]> {
  const cases = new Map(entries.map((entry): [Entry, Marked[]] => [entry, []]));
  const holders = groupBy(
    entries.flatMap((entry) => entry.identities.map((identity) => ({ identity, entry }))),
    ({ identity }) => identity,
  );
  // Equal trials of one run share their identity, so they are dealt out in turn.
  const dealt = new Map<string, number>();
  const earlier = (runId: string, { identities }: Entry): Entry | undefined => {
    const identity = identities.find((each) => holders.has(each)) ?? "";
    const turn = dealt.get(runId + identity) ?? 0;
    dealt.set(runId + identity, turn + 1);
    return holders.get(identity)?.[turn]?.entry;
  };
  for (const [entry, own] of groupBy(marked, (each) => each.entry)) {
    cases.get(cases.has(entry) ? entry : (earlier(own[0].runId, entry) ?? entry))?.push(...own);
  }
  return cases;
}

/** In each series, a case that any run took without picking stays a fair one, when it is picked for another look. */
function selectionsIn(batches: ScoreBatch[]): (marked: Marked) => string | undefined {
  const first = new Map<string, string | undefined>();
  for (const { formatVersion, series, entries, selection = formatVersion === 1 ? OF_FORMAT_1 : undefined } of batches) {
    const keys = entries.flatMap(({ identities }) => identities.flatMap((each) => series.map(({ id }) => id + each)));
    for (const key of keys) {
      if (!first.has(key) || selection === undefined || first.get(key) === HAND_PICKED) first.set(key, selection);
    }
  }
  return ({ series, entry }) => {
    const own = entry.identities.map((identity) => first.get(series + identity));
    return own.includes(undefined) ? undefined : own[0];
  };
}

/**
 * Failures are often picked for a judge's closer look. They then count as the judge found them, and also stay in
 * the sample that they came from, or its trend would show them as gone.
 */
function outcomesOf(marks: Scored[]): Omit<Outcome, "kind" | "session">[] {
  const [{ selection } = { selection: undefined }] = marks.toSorted((a, b) => fairnessOf(b) - fairnessOf(a));
  const [now, before] = [judge(marks), judge(marks.filter((each) => each.selection === selection))];
  const picked = marks.findLast((each) => each.selection !== selection && now.series.includes(each.series));
  if (!picked) return [{ ...now, selection }];
  return [
    { ...now, selection: picked.selection },
    { ...before, selection, replaced: true },
  ];
}

/** In each metric a judge's score goes before one of checks, and then the newer. So it is with the diagnosis. */
function judge(oldestFirst: Scored[]): Omit<Outcome, "kind" | "selection" | "session"> {
  const bestFirst = oldestFirst
    .filter(({ mark }) => typeof mark.value === "number")
    .reverse()
    .sort((a, b) => Number(b.of.basis === "judge") - Number(a.of.basis === "judge"));
  const standing = [...groupBy(bestFirst, ({ of }) => of.metric).values()].map(([best]) => best);
  // A known failure fails no metric. Its diagnosis holds until any of its scores is replaced.
  const isWhole = (entry: Entry): boolean =>
    entry.marks.every((mark) => typeof mark.value !== "number" || standing.some((each) => each.mark === mark));
  const cause = standing.find(({ mark, entry }) => mark.explained && (mark.passed === false || isWhole(entry)));
  return {
    series: standing.map(({ series }) => series).sort(),
    failed: cause !== undefined || standing.some(({ mark }) => mark.passed === false),
    diagnosis: cause?.mark.clusters?.[0],
    clusters: [...new Set(standing.flatMap(({ mark }) => mark.clusters ?? []))].sort(),
  };
}

function mixOf({ diagnosis, clusters }: Outcome): Mix[] {
  const ids = diagnosis ? [diagnosis, ...clusters.filter((id) => id !== diagnosis)] : clusters;
  return ids.length > 0 ? [{ ids, cases: 1, explains: Number(diagnosis !== undefined) }] : [];
}

function joinMixes(mixes: Mix[]): Mix[] {
  return [...groupBy(mixes, ({ ids }) => ids.join()).values()].map((own) => ({
    ids: own[0].ids,
    cases: sumBy(own, ({ cases }) => cases),
    explains: sumBy(own, ({ explains }) => explains),
  }));
}

/** A rare combination is split into its clusters. That keeps each one's counts, and loses only their overlap. */
function bounded(cohorts: Cohort[]): Cohort[] {
  const largest = (all: Cohort[], isSingle: boolean, most: number): Set<Mix> =>
    new Set(
      all
        .flatMap(({ mixes }) => mixes.filter(({ ids }) => (ids.length === 1) === isSingle))
        .sort((a, b) => b.explains - a.explains || b.cases - a.cases)
        .slice(0, most),
    );
  const whole = largest(cohorts, false, COMBINATIONS_A_DAY);
  const singlesOf = ({ ids, cases, explains }: Mix): Mix[] =>
    ids.map((id, index) => ({ ids: [id], cases, explains: index === 0 ? explains : 0 }));
  const split = cohorts.map((cohort) => ({
    ...cohort,
    mixes: joinMixes(cohort.mixes.flatMap((mix) => (whole.has(mix) ? [mix] : singlesOf(mix)))),
  }));
  const singles = largest(split, true, SINGLES_A_DAY);
  return split.map((cohort) => ({
    ...cohort,
    mixes: cohort.mixes.filter((mix) => mix.ids.length > 1 || singles.has(mix)),
  }));
}
