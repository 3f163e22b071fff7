/** Holds each of a case's references beside what the agent did in its turn. */
import { type CaseView, type Exchange, type Reply, stepAt } from "../../core/conversation/view.js";
import type { Case, Gap } from "../../core/model/case.js";
import type { Reference } from "../../core/model/reference.js";
import type { Step } from "../../core/model/result.js";
import { groupBy } from "../../core/util/collections.js";
import { isUnmatched, isUnreadable } from "../../ingest/telemetry/references/marks.js";
import { crashedTurns } from "../checks/crash.js";
import type { Unscored } from "./metric.js";

type Field = Exclude<keyof Reference, "turn">;
type Compared = "response" | "trajectory";

export interface Comparison<Expected> {
  /** Where several responses are acceptable, a text that lists them for a judge. */
  expected: Expected;
  /** Any one of these will do. */
  acceptable: Expected[];
  /** Says so if some of the case's turns are compared with nothing. */
  caveat?: string | undefined;
  /** Null for the whole conversation. */
  turn: number | null;
  /** The reply that ends the turn. */
  reply: Reply | undefined;
  /** Without the calls inside a sub-agent that was called as a tool, which no reference lists. */
  exchanges: Exchange[];
  /** The agent's last step in the turn, where anything left undone is put. */
  end: Step | null;
}

const FROM_EVAL_SET =
  "or at a terminal, pass --references with an ADK eval set that has this case's id or its user messages";

const HOW_TO_GIVE: Record<Field, string> = {
  response: `The case has no reference response. Give its line or row a "reference", or "reference_turns" for each turn, ${FROM_EVAL_SET}.`,
  trajectory: `The case has no reference trajectory. Give its line or row a "reference_trajectory" such as [{"name": "TOOL", "arguments": {}}], or "reference_turns" to score several turns apart, ${FROM_EVAL_SET}.`,
  rubrics:
    'The case has no rubrics of its own, or some are for a turn that it lacks. They come from "rubrics" or "rubric_groups" in its line or row, or from the eval case that it matches.',
  context: 'The case has no context. Give its line or row a "context".',
};

const UNREADABLE: Record<Compared, string> = {
  response:
    'The "reference" could not be read (or "expected_response", "expected_output" or "reference_turns", if the case has that). Give a text, a list of texts or a message, and write an answer in JSON as a text.',
  trajectory:
    'The "reference_trajectory" could not be read (or "expected_trajectory", "expected_tool_calls" or "reference_turns", if the case has that). Give a list of calls, each with a "name" and with its arguments under "arguments".',
};

const UNMATCHED: Unscored = {
  code: "no_reference",
  reason:
    "The case matched none of the eval set: no eval case has its id, and none has its user messages, or several do and disagree.",
};

const UNANSWERED: Unscored = {
  code: "missing_data",
  reason: "The user's last message has no reply on record to compare with the reference.",
};

/** After such a gap, a reply or a call that is not on record may have been made all the same. After a crash, none was. */
export function gapsThatHideWork(subject: Case): Gap[] {
  const crashed = new Set(crashedTurns(subject));
  return subject.gaps.filter(
    ({ kind, turn }) => (kind === "missing_content" || kind === "cut_content") && !crashed.has(turn),
  );
}

export function unrecorded({ detail }: Gap): Unscored {
  return { code: "missing_data", reason: `What the agent did is not all on record. ${detail}` };
}

export function noReference(field: Field): Unscored {
  return { code: "no_reference", reason: HOW_TO_GIVE[field] };
}

function isMissing({ case: { messages } }: CaseView, turn: number | null): boolean {
  return turn !== null && turn > (messages.at(-1)?.turn ?? 0);
}

function turnsUnderReview({ case: { messages } }: CaseView): Set<number> {
  return new Set(messages.flatMap(({ turn, context }) => (context ? [] : [turn])));
}

/** Those for the turns under review. With rubrics for a turn that it lacks, a case has none: it must not pass on the rest. */
export function referencesOf(view: CaseView): Reference[] {
  const { references = [] } = view.case;
  const judged = turnsUnderReview(view);
  const own = references.filter(({ turn }) => turn === null || judged.has(turn));
  const lacksTurn = references.some(({ turn, rubrics }) => rubrics && isMissing(view, turn));
  return lacksTurn ? own.map(({ rubrics: _, ...kept }) => kept) : own;
}

export function contextsOf(view: CaseView): string[] {
  return referencesOf(view).flatMap(({ context }) => context ?? []);
}

/** Why a score would rest on only a part of what was expected, if so. */
function whyPartial(view: CaseView, field: Compared): Unscored | undefined {
  const given = (view.case.references ?? []).filter((reference) => reference[field] !== undefined);
  if (given.some((each) => isUnreadable(each, field))) return { code: "no_reference", reason: UNREADABLE[field] };
  const turns = [...new Set(given.flatMap(({ turn }) => turn ?? []))];
  const found = turns.filter((turn) => !isMissing(view, turn)).length;
  if (found === turns.length) return undefined;
  const count = `${found} of ${turns.length} expected ${turns.length === 1 ? "turn" : "turns"} ${found === 1 ? "was" : "were"}`;
  return {
    code: "missing_data",
    reason: `${count} found in this session. Evaluating traces scores each turn that was.`,
  };
}

function unreferencedNote(view: CaseView, given: Reference[]): string | undefined {
  const referenced = given.map(({ turn }) => turn);
  const turns = turnsUnderReview(view);
  const bare = turns.size - new Set(referenced).size;
  if (bare <= 0 || referenced.includes(null)) return undefined;
  return `${bare} of ${turns.size} turns had no reference and ${bare === 1 ? "was" : "were"} not compared.`;
}

function unrecordedNote(lost: number, all: number): string | undefined {
  if (lost === 0) return undefined;
  return `${lost} of ${all} references ${lost === 1 ? "was" : "were"} not compared, since what the agent did is not all on record.`;
}

function compare<Expected>(
  view: CaseView,
  turn: number | null,
  expected: Expected,
  acceptable: Expected[],
): Comparison<Expected> {
  const { messages } = view.case;
  const isWithin = (item: { turn: number }): boolean => turn === null || item.turn === turn;
  const at = messages.findLastIndex(
    (message) => message.role === "assistant" && !message.internal && isWithin(message),
  );
  return {
    expected,
    acceptable,
    turn,
    reply: view.replies.findLast(isWithin),
    exchanges: view.exchanges.filter((exchange) => isWithin(exchange) && !messages[exchange.at]?.internal),
    end: at < 0 ? null : stepAt(view.case, at),
  };
}

function compareAll(view: CaseView, references: Reference[], field: Compared): Comparison<unknown>[] {
  if (field === "trajectory")
    return references.map(({ turn, trajectory }) => compare(view, turn, trajectory, [trajectory]));
  return [...groupBy(references, ({ turn }) => turn)].map(([turn, own]) => {
    const texts = [...new Set(own.map(({ response }) => response))];
    const listed =
      texts.length === 1 ? texts : ["Any one of these answers:", ...texts.map((text, at) => `(${at + 1}) ${text}`)];
    return compare(view, turn ?? view.case.messages.at(-1)?.turn ?? 0, listed.join("\n"), texts);
  });
}

export function comparisonsOf<Name extends Compared>(
  view: CaseView,
  field: Name,
): Comparison<NonNullable<Reference[Name]>>[] | Unscored;
export function comparisonsOf(view: CaseView, field: Compared): Comparison<unknown>[] | Unscored {
  const partial = whyPartial(view, field);
  if (partial) return partial;
  const { messages, references = [] } = view.case;
  const gaps = gapsThatHideWork(view.case);
  const given = referencesOf(view).filter((reference) => reference[field] !== undefined);
  if (given.length === 0) return references.some(isUnmatched) ? UNMATCHED : noReference(field);

  const all = compareAll(view, given, field);
  const gapIn = ({ turn }: Comparison<unknown>): Gap | undefined =>
    gaps.find((gap) => turn === null || gap.turn === turn);
  const whole = all.filter((comparison) => !gapIn(comparison));
  const [gap] = all.map(gapIn);
  if (gap && whole.length === 0) return unrecorded(gap);
  // The log may have been cut there, or the message may be a farewell that needs no answer.
  const last = messages.at(-1)?.turn ?? 0;
  const isOpen = whole.some(({ turn, end }) => turn === last && end === null);
  if (isOpen && !crashedTurns(view.case).includes(last)) return UNANSWERED;
  const notes = [unreferencedNote(view, given), unrecordedNote(all.length - whole.length, all.length)];
  const caveat = notes.filter(Boolean).join(" ") || undefined;
  return whole.map((comparison) => ({ ...comparison, caveat }));
}
