/** Which of a day's scores count, where several runs have evaluated one case. */
import type { Entry, Mark, ScoreBatch } from "../../core/catalog/rollups.js";
import { compareText, groupBy } from "../../core/util/collections.js";

interface Evaluated extends Pick<ScoreBatch, "runId" | "generation"> {
  entry: Entry;
  mark?: Mark;
}

export interface Marked extends Evaluated {
  series: string;
  mark: Mark;
}

/** Each case once in each series, oldest first, and once among the entries. */
export interface Newest {
  marked: Marked[];
  entries: Entry[];
}

export function newestOf(batches: ScoreBatch[]): Newest {
  const all = batches
    .toSorted(
      (a, b) =>
        compareText(a.runCreatedAt, b.runCreatedAt) || compareText(a.runId, b.runId) || a.generation - b.generation,
    )
    .flatMap(({ runId, generation, series, entries }) =>
      entries.flatMap((entry) =>
        series.flatMap(({ id }, index) => {
          const mark = entry.marks[index];
          return mark ? [{ series: id, runId, generation, entry, mark }] : [];
        }),
      ),
    );
  const counted = new Set([...groupBy(all, ({ series }) => series).values()].flatMap(unreplaced));
  const marked = all.filter((each) => counted.has(each));
  return { marked, entries: [...new Set(unreplaced(marked).map(({ entry }) => entry))] };
}

/** Each case's newest evaluation. The cases of one run are all distinct, as in its summary. */
export function unreplaced<Each extends Evaluated>(oldestFirst: Each[]): Each[] {
  const holders = new Map<string, Each>();
  const kept: Each[] = [];
  for (const each of oldestFirst.toSorted((a, b) => rankOf(a) - rankOf(b)).reverse()) {
    const { identities, beganEarlier } = each.entry;
    const isReplaced = identities.some((identity) => {
      const { runId, generation } = holders.get(identity) ?? each;
      return runId !== each.runId || generation !== each.generation;
    });
    for (const identity of identities) if (!holders.has(identity)) holders.set(identity, each);
    if (!isReplaced && !beganEarlier) kept.push(each);
  }
  return kept;
}

/** Whatever their ages, a score goes before an error or a skip, and a case that counts on another day counts there. */
function rankOf({ mark, entry }: Evaluated): number {
  return (typeof mark?.value === "number" ? 2 : 0) + (entry.beganEarlier ? 1 : 0);
}
