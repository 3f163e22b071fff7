import { compareText, groupBy } from "../../core/util/collections.js";
import { rankOf } from "../case-ids.js";
import type { ReadOptions } from "./source-reader.js";

/** What a survey has found out about a trace. */
interface Placed {
  id: string;
  start: number | null;
  conversation: string | null;
}

/** Traces that are read together. */
export interface Candidate<Trace> {
  traces: Trace[];
  /** The lowest rank that a case of it can have. Empty if it is read whatever the sample. */
  rank: string;
  /** The cases that it seems to have in the window. */
  cases: number;
}

interface Choice<Trace> {
  /** In the order in which to read them. */
  candidates: Candidate<Trace>[];
  /** Cases of the window that a hint rules out. */
  ruledOut: number;
}

/**
 * Takes every session with a trace in the window, even one that seems to go on after it: if the later traces turn
 * out unusable, no other window has it.
 */
export function chooseSessions<Trace extends Placed>(
  all: Trace[],
  { filters, scope, sample }: ReadOptions,
  isHinted: (session: Trace[]) => boolean = () => true,
): Choice<Trace> {
  const byTime = all.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0) || compareText(a.id, b.id));
  if (filters.ids?.length) return { candidates: byTime.map(lone), ruledOut: 0 };

  const since = Date.parse(filters.since ?? "");
  const until = filters.until === undefined ? Number.POSITIVE_INFINITY : Date.parse(filters.until);
  const choice: Choice<Trace> = { candidates: [], ruledOut: 0 };
  for (const [conversation, traces] of groupBy(byTime, (trace) => trace.conversation)) {
    // Without a conversation id, only the pipeline can tell which traces belong together.
    if (conversation === null) {
      choice.candidates = choice.candidates.concat(traces.map(lone));
      continue;
    }
    const inWindow = traces.filter(({ start }) => start !== null && start >= since && start < until);
    if (inWindow.length === 0) continue;
    const caseIds = scope === "session" ? [conversation] : inWindow.map(({ id }) => id);
    const [rank = ""] = sample === undefined ? [] : caseIds.map(rankOf).sort();
    if (isHinted(traces)) choice.candidates.push({ traces, rank, cases: caseIds.length });
    else choice.ruledOut += caseIds.length;
  }
  // Without a sample they stay in order of time, which keeps each query of the logs narrow.
  choice.candidates.sort((a, b) => compareText(a.rank, b.rank));
  return choice;
}

function lone<Trace>(trace: Trace): Candidate<Trace> {
  return { traces: [trace], rank: "", cases: 0 };
}
