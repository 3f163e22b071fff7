import type { ToolCallPart } from "../../../core/model/message.js";
import { bisect, compareText, groupBy } from "../../../core/util/collections.js";
import { toJson } from "../../../core/util/json.js";
import { callsOf } from "../content/draft.js";
import type { ToolRun } from "../traces/trace.js";
import { type Answer, agentOf } from "./lane-item.js";

export interface Claims {
  runOf: Map<ToolCallPart, ToolRun>;
  /** The runs after an answer, or before the first, that no call accounts for. */
  leftOver: Map<Answer, ToolRun[]>;
}

type Keys = [ofCall: (call: ToolCallPart) => unknown, ofRun: (run: ToolRun) => unknown];

/** A framework may offer the tool "Find a book" to the model as `find_a_book`. */
const plainName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Matches calls and runs of the same tool: by id, a failure by the error that the model saw, by arguments, in order. */
function claim({ output, results }: Answer, runs: ToolRun[], runOf: Claims["runOf"]): void {
  const passes: Keys[] = [
    [(call): unknown => call.id, (run): unknown => run.callId],
    [
      (call): unknown => results.get(call)?.result.isError || undefined,
      (run): unknown => run.error !== null && run.arguments === undefined,
    ],
    [(call): unknown => call.arguments, (run): unknown => run.arguments],
    [(): unknown => null, (): unknown => null],
  ];
  const open = new Set(runs);
  for (const [ofCall, ofRun] of passes) {
    const waiting = groupBy([...open].reverse(), (run) => toJson([plainName(run.name), ofRun(run)]));
    for (const call of callsOf(output)) {
      const run = runOf.has(call) ? undefined : waiting.get(toJson([plainName(call.name), ofCall(call)]))?.pop();
      if (run && open.delete(run)) runOf.set(call, run);
    }
  }
}

/** Finds the span of each call of one trace and lane. It starts after the call, and no later than its agent's next. */
export function claimRuns(answers: Answer[], toolRuns: ToolRun[]): Claims {
  const runs = toolRuns.toSorted((a, b) => compareText(a.start, b.start));
  // The time of an answer with no span is not known, so it may own any run since the answer before it.
  const recorded = answers.filter((answer) => !answer.isUnrecorded);
  const nextOf = new Map<Answer, Answer | undefined>();
  for (const own of groupBy(recorded, agentOf).values()) {
    for (const [index, answer] of own.entries()) nextOf.set(answer, own[index + 1]);
  }

  const claims: Claims = { runOf: new Map(), leftOver: new Map() };
  const taken = new Set<ToolRun>();
  const windowOf = (answer: Answer, next: Answer | undefined): ToolRun[] => {
    const start = bisect(runs, (run) => run.start >= answer.step.start);
    const end = next ? bisect(runs, (run) => run.start > next.step.start) : runs.length;
    return runs.slice(start, end).filter((run) => !taken.has(run));
  };
  let latest: Answer | undefined;
  for (const answer of answers) {
    if (!answer.isUnrecorded) latest = answer;
    const calls = callsOf(answer.output);
    if (calls.length > 0 && latest) claim(answer, windowOf(latest, nextOf.get(latest)), claims.runOf);
    for (const call of calls) {
      const run = claims.runOf.get(call);
      if (run) taken.add(run);
    }
  }
  for (const [index, answer] of recorded.entries()) {
    // A trace that opens on results may first have run the calls that the trace before it made.
    const { results, previous } = answer.step.round ?? {};
    const isResumed = results?.length && !previous?.relayed;
    const early = index === 0 && !isResumed ? runs.filter((run) => run.start < answer.step.start) : [];
    const rest = early.concat(windowOf(answer, recorded[index + 1]));
    for (const run of rest) taken.add(run);
    claims.leftOver.set(answer, rest);
  }
  return claims;
}
