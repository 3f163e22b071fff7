import { isUnreadable } from "../../core/conversation/text.js";
import type { Case, Gap, Scope } from "../../core/model/case.js";
import type { Message } from "../../core/model/message.js";
import { DistantTurns } from "./distant-turns.js";
import { LIMITS } from "./limits.js";
import { referencesOfTurn } from "./references/of-turn.js";
import type { Session } from "./sessions/session.js";
import { storedIdOf } from "./sessions/stored-id.js";

const LONG_CONTEXT = `The conversation is long, so of the earlier turns only the first, the last ${LIMITS.contextTurns.recent} and those that this one draws on were kept.`;

/** The session's one case, or at trace scope a case for each turn, made only as it is asked for. */
export function* toCases(session: Session, scope: Scope): Iterable<{ case: Case; windowTime: string | null }> {
  const whole = session.session;
  if (scope === "session") {
    yield { case: whole, windowTime: session.endTime };
    return;
  }
  const contextOf = contextsOf(session);
  const [firstLoss] = whole.gaps.filter((gap) => gap.kind !== "model_error").sort((a, b) => a.turn - b.turn);
  const ofSession = { storedId: storedIdOf(whole), sessionCases: whole.sessionCases ?? session.turns.length };
  for (const [index, { start, end, gaps, ...own }] of session.turns.entries()) {
    if (session.chosen && !session.chosen.includes(own.id)) continue;
    const { context, cut } = contextOf(index);
    const messages = context.concat(whole.messages.slice(start, end));
    // The earlier turns are evidence. Where some of it is lost, the agent knew more than the case shows.
    const isAfterLoss = firstLoss && firstLoss.turn < (whole.messages[start]?.turn ?? 0) && !gaps.includes(firstLoss);
    const earlierGaps = [...(isAfterLoss ? [firstLoss] : []), ...(cut ? [cut] : [])];
    const made = { ...whole, ...own, ...ofSession, scope, messages, gaps: earlierGaps.concat(gaps) };
    if (whole.references) {
      // A last question that got no answer makes no case, and the answer before it is not the one expected.
      const place = {
        isLast: messages.at(-1)?.turn === whole.messages.at(-1)?.turn,
        isOnly: session.turns.length === 1,
      };
      made.references = referencesOfTurn(whole.references, messages.at(-1)?.turn ?? 0, place);
    }
    yield { case: made, windowTime: own.startTime };
  }
}

/** What each turn's case repeats of the turns before it. To repeat them all would take the square of the session's size. */
function contextsOf({ session: { messages }, turns }: Session): (index: number) => { context: Message[]; cut?: Gap } {
  const { whole, recent, sources } = LIMITS.contextTurns;
  const earlier = messages.map((message): Message => ({ ...message, context: true }));
  // What stands between two turns, such as a question that got no answer, goes with the later.
  const parts = turns.map(({ end }, index) => earlier.slice(turns[index - 1]?.end ?? 0, end));
  const firstUnreadable = parts.findIndex((own) => own.some((message) => message.parts.some(isUnreadable)));
  let distant: DistantTurns | undefined;
  return (index) => {
    const start = turns[index]?.start ?? 0;
    if (index <= whole) return { context: earlier.slice(0, start) };
    distant ??= new DistantTurns(parts);
    const from = index - recent;
    const drawnOn = distant.sourcesOf(index).filter((at) => at > 0 && at < from);
    const kept = [0, ...drawnOn.slice(0, sources).sort((a, b) => a - b)].flatMap((at) => parts[at] ?? []);
    const hidesEvidence = drawnOn.length > sources || (firstUnreadable >= 0 && firstUnreadable < from);
    return {
      context: kept.concat(earlier.slice(turns[from - 1]?.end ?? 0, start)),
      cut: {
        kind: hidesEvidence ? "cut_content" : "distant_turns",
        turn: parts[1]?.[0]?.turn ?? 0,
        detail: LONG_CONTEXT,
      },
    };
  };
}
