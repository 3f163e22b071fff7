/** Stored sessions as the input of a run. The run keeps only their ids, and its fetch stage reads the store. */

import { pMapIterable } from "p-map";
import { z } from "zod";
import type { Case, Scope } from "../../core/model/case.js";
import type { Problem } from "../../core/model/rejection.js";
import type { Input } from "../../core/model/run.js";
import { CHOSEN_SESSIONS, isSearch } from "../../core/model/search.js";
import type { StoreSelection } from "../../core/model/selection.js";
import { readDocument, writeDocument } from "../../core/storage/documents.js";
import { runFolder } from "../../core/storage/layout.js";
import { compareText, sumBy } from "../../core/util/collections.js";
import { toJson } from "../../core/util/json.js";
import type { Platform } from "../../engine/platform.js";
import { type CaseRules, casesOf, type Read } from "../../ingest/cases.js";
import type { Session } from "../../ingest/telemetry/sessions/session.js";
import { storeId } from "../../ingest/telemetry/sessions/stored-id.js";
import { type Choice, choiceSchema, choose } from "./choose.js";
import { readSession } from "./read-session.js";
import { tracesOf } from "./rows.js";

/** A Source gives absolute paths and gs:// addresses, so nothing that a user names can begin so. */
const SCHEME = "stored:";
const SESSIONS_PER_TASK = 250;
const SESSIONS_AT_ONCE = 4;

export interface SelectedInputs {
  inputs: string[];
  files: Input[];
  /** The sessions or traces that were chosen. */
  count: number;
}

/** What `startRun` takes as `inputs` and `files`. A monitor gives a `name`, since its ids are not hand-picked. */
export async function selectInputs(
  platform: Platform,
  runId: string,
  scope: Scope,
  selection: StoreSelection,
  name = selection.ids || isSearch(selection.filter ?? {}) ? CHOSEN_SESSIONS : `stored ${scope}s`,
): Promise<SelectedInputs> {
  const choices = await choose(platform, scope, selection);
  const files: Input[] = [];
  for (let first = 0; first < choices.length; first += SESSIONS_PER_TASK) {
    const part = choices.slice(first, first + SESSIONS_PER_TASK);
    const json = toJson(part);
    const key = await writeDocument(platform.blobs, `${runFolder(runId)}selection/${storeId(json)}.json`, part);
    files.push({ name, location: SCHEME + key, bytes: json.length });
  }
  return { inputs: [name], files, count: countOf(choices) };
}

/** At most `most` of the selection's cases, chosen by hash, for an estimate. */
export async function sampleSelection(
  platform: Platform,
  rules: CaseRules,
  selection: StoreSelection,
  most: number,
): Promise<{ count: number; cases: Case[] }> {
  const choices = await choose(platform, rules.scope, selection);
  const singles = choices.flatMap(({ sessionId, traceIds }) =>
    (traceIds ?? [sessionId]).map((id) => ({ rank: storeId(id), sessionId, traceIds: traceIds && [id] })),
  );
  const sample = singles.sort((a, b) => compareText(a.rank, b.rank)).slice(0, most);
  const records: Read[] = [];
  for await (const read of readChoices(platform, sample)) {
    if (!("reason" in read)) records.push({ type: "stored", session: read });
  }
  return { count: singles.length, cases: await casesOf(records, platform.source, rules) };
}

export function isSelected({ location }: Input): boolean {
  return location.startsWith(SCHEME);
}

export async function* readSelected(platform: Platform, { location }: Input): AsyncGenerator<Read> {
  const choices = await readDocument(platform.blobs, location.slice(SCHEME.length), z.array(choiceSchema));
  let line = 0;
  for await (const read of readChoices(platform, choices)) {
    line++;
    yield "reason" in read ? { type: "problem", problem: read, line } : { type: "stored", session: read };
  }
  yield { type: "end", lines: line };
}

function readChoices(platform: Platform, choices: Choice[]): AsyncIterable<Session | Problem> {
  const read = async ({ sessionId, traceIds }: Choice): Promise<Session | Problem> =>
    readSession(platform, sessionId, await tracesOf(platform.catalog, sessionId), traceIds);
  return pMapIterable(choices, read, { concurrency: SESSIONS_AT_ONCE });
}

function countOf(choices: Choice[]): number {
  return sumBy(choices, ({ traceIds }) => traceIds?.length ?? 1);
}
