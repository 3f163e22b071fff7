import type { CycleCounts, MonitorFilters, MonitorSettings } from "../../core/model/monitor.js";
import { compareText } from "../../core/util/collections.js";
import { rankOf } from "../../ingest/case-ids.js";
import { NO_COUNTS } from "./counts.js";

/** As many digits of a hash as a double holds. */
const DIGITS = 13;

/** A finished session, or one of its traces. */
export interface Candidate {
  /** Its id in the store. */
  id: string;
  caseId: string;
  sessionId: string;
  /** Set if it went on after a cycle saw it. */
  seenIn?: number;
  figures: Record<keyof MonitorFilters, number | null>;
}

/**
 * The rate and the cap both keep the lowest hashes, as `--sample` does. So the cap only lowers the cycle's rate, and
 * favours no case for when it came, how long it is or how it went.
 */
export function choose(
  candidates: Candidate[],
  { filters, samplingRate, cap }: Pick<MonitorSettings, "filters" | "samplingRate" | "cap">,
): { chosen: Candidate[]; counts: CycleCounts } {
  const matching = candidates.filter((candidate) => passes(candidate, filters));
  const drawn = matching
    .map((candidate) => ({ candidate, rank: rankOf(candidate.caseId) }))
    .filter(({ rank }) => Number.parseInt(rank.slice(0, DIGITS), 16) / 16 ** DIGITS < samplingRate)
    .sort((a, b) => compareText(a.rank, b.rank));
  const chosen = drawn.slice(0, cap).map(({ candidate }) => candidate);
  const firsts = (some: Candidate[]): number => some.filter(({ seenIn }) => seenIn === undefined).length;
  const [seen, passed, sampled] = [firsts(candidates), firsts(matching), firsts(chosen)];
  const inRate = firsts(drawn.map(({ candidate }) => candidate));
  const counts = {
    ...NO_COUNTS,
    seen,
    filtered: seen - passed,
    notSampled: passed - inRate,
    overCap: inRate - sampled,
    sampled,
    pending: sampled,
    continued: candidates.length - seen,
  };
  return { chosen, counts };
}

function passes({ figures }: Candidate, filters: MonitorFilters): boolean {
  return Object.entries(figures).every(([name, figure]) => {
    const { min, max } = filters[name as keyof MonitorFilters] ?? {};
    if (figure === null) return min === undefined && max === undefined;
    return figure >= (min ?? figure) && figure <= (max ?? figure);
  });
}
