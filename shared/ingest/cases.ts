/**
 * The one route from records to cases: signals are joined into traces, traces into sessions, and a session is finished
 * into its cases. A run takes these steps with a shuffle between them. What fits in memory takes them in `casesOf`.
 */
import { randomBytes } from "node:crypto";
import type { Case } from "../core/model/case.js";
import type { RunOptions } from "../core/model/run.js";
import type { Source } from "../core/ports.js";
import { groupBy } from "../core/util/collections.js";
import { withUniqueIds } from "./case-ids.js";
import { supplyTools } from "./doctor/supplied-tools.js";
import { filtersFor, matchesFilters } from "./filters.js";
import { maskCase, maskContent, maskEvalSet, maskSession } from "./masking/mask-case.js";
import { maskSignal, uploadMasker } from "./masking/mask-telemetry.js";
import { Masker } from "./masking/masker.js";
import { raterOf } from "./ratings/attach.js";
import { takeRatings } from "./ratings/events.js";
import { buildSessions } from "./telemetry/build-sessions.js";
import { joinLines, type Line } from "./telemetry/conversations/join-lines.js";
import { joinEach } from "./telemetry/join-each.js";
import type { Reading } from "./telemetry/read-piece.js";
import { type EvalSet, referrerTo } from "./telemetry/references/eval-set.js";
import { type Session, sessionOf } from "./telemetry/sessions/session.js";
import type { Signal } from "./telemetry/signal.js";
import { toCases } from "./telemetry/to-cases.js";
import type { Trace } from "./telemetry/traces/trace.js";

/** What decides which cases a session gives, and what they hold. */
export interface CaseRules extends Pick<RunOptions, "scope" | "filters" | "tools"> {
  masker?: Masker;
  /** Gives a session its references from an eval set that is masked as the session is. */
  refer?: (session: Case) => Case;
}

/** What a file or the store gives. */
export type Read = Reading | { type: "stored"; session: Session };

export interface FinishedCase {
  case: Case;
  /** It passes the filters. */
  matches: boolean;
  /** With the supplied tools, every call of its session has a schema. */
  isSupplied: boolean;
}

/** The rules of a run that has not started. Its cases are only counted, so any masking key will do. */
export function previewRules({ scope, filters, tools, masking }: RunOptions, evalSet?: EvalSet): CaseRules {
  const masker = masking && new Masker(randomBytes(32).toString("hex"), masking);
  return {
    scope,
    filters,
    tools,
    masker,
    refer: evalSet && referrerTo(masker ? maskEvalSet(masker, evalSet) : evalSet),
  };
}

/** Masks what can be masked of a record by itself, before anything is written of it. */
export function maskRead(read: Read, { masker, refer }: CaseRules): Read {
  if (!masker) return read;
  if (read.type === "signal") return { ...read, signal: maskSignal(masker, read.signal) };
  if (read.type === "stored") return { ...read, session: maskSession(masker, read.session) };
  if (read.type === "problem") return { ...read, problem: masker.value(read.problem) };
  if (read.type !== "conversation") return read;
  // An eval set finds a conversation by the user's words, and so do its other lines. The repeats in them wait till then.
  return { ...read, session: (refer || read.logged ? maskContent : maskCase)(masker, read.session) };
}

/** A session's cases, with their references and tools, masked. Each is made only as it is asked for. */
export function* finishCases(given: Session, rules: CaseRules): Iterable<FinishedCase> {
  const { scope, filters, tools, masker, refer } = rules;
  const session = refer ? { ...given, session: refer(given.session) } : given;
  const isSupplied = tools !== undefined && supplyTools(session.session, tools);
  for (const made of toCases(masker ? maskSession(masker, session) : session, scope)) {
    const wanted = masker ? filtersFor(masker, filters, made.case) : filters;
    yield { case: made.case, matches: matchesFilters(made.case, made.windowTime, wanted), isSupplied };
  }
}

/** The cases that a run of these records would keep. `source` has the files that spans refer to. */
export async function casesOf(records: Read[], source: Source, rules: CaseRules): Promise<Case[]> {
  const [signals, traces, sessions, lines]: [Signal[], Trace[], Session[], Line[]] = [[], [], [], []];
  for (const read of records.map((record) => maskRead(record, rules))) {
    if (read.type === "signal") signals.push(read.signal);
    else if (read.type === "stored") sessions.push(read.session);
    else if (read.type === "conversation") lines.push(read);
  }
  for (const { session, format } of joinLines(lines)) sessions.push(sessionOf(session, format));
  const taken = takeRatings(signals, rules.masker);
  const rate = raterOf(
    taken.ratings.map(({ rating }) => rating),
    rules.masker,
  );
  const groups = [...groupBy(taken.signals, ({ traceId }) => traceId).values()];
  for await (const { joined } of joinEach(source, groups, (own) => own, uploadMasker(rules.masker))) {
    if (joined.type === "trace") traces.push(joined.trace);
  }
  const built = [...groupBy(traces, ({ sessionKey }) => sessionKey).values()].flatMap(buildSessions);
  const finished = sessions.concat(built).flatMap((session) => [...finishCases(rate(session), rules)]);
  return withUniqueIds(finished.flatMap((each) => (each.matches ? [each.case] : [])));
}
