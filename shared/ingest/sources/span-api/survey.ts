/** The steps that find the traces to read and their sessions, and keep none of their content. */
import { formatCount } from "../../../core/wording/figures.js";
import { baseId } from "../../case-ids.js";
import { FetchRefused, MAX_TRACES } from "../source-reader.js";
import { inBatches, type Reader, readPage, type Step } from "./reader.js";
import { addSightings, sightingsOf } from "./sightings.js";
import type { SpanQuery } from "./span-api.js";

const NOT_FOUND_REMEDY = "Check the id. A trace can be read only once it has been sent.";

function listing(plan: (reader: Reader) => SpanQuery[]): Step {
  return async (reader) => {
    const { cursor, sightings, newSightings, project } = reader;
    cursor.queries ??= plan(reader);
    for (let query = cursor.queries[0]; query; query = cursor.queries[0]) {
      const page = await readPage(reader, query, false);
      const seen = sightingsOf(page.spans);
      addSightings(sightings, seen);
      newSightings.push(...seen);
      cursor.pageToken = page.nextPageToken;
      if (cursor.pageToken === null) cursor.queries.shift();
      if (sightings.size <= MAX_TRACES) continue;
      throw new FetchRefused(
        `The project ${project} has over ${formatCount(MAX_TRACES)} traces in the window and the time around it, which is the limit, whatever the sample or filters. Choose a shorter window, or name sessions by id.`,
      );
    }
  };
}

function byTrace(ids: string[]): SpanQuery[] {
  return inBatches(ids).map((traceIds) => ({ traceIds }));
}

/** An id may be a trace's in upper case, or a case's with a repeat mark. */
function spellingsOf(id: string): string[] {
  return [...new Set([id, baseId(id), /^[\da-f]{32}$/i.test(id) ? id.toLowerCase() : id])];
}

function unmatchedIds({ options, sightings }: Reader): string[] {
  const found = new Set([...sightings.values()].flatMap(({ id, conversation }) => [id, conversation]));
  return [...new Set(options.filters.ids)].filter((id) => !spellingsOf(id).some((each) => found.has(each)));
}

/** The sessions that were named, and those of the traces that were. */
function bySession(reader: Reader): SpanQuery[] {
  const { sessionLabels } = reader.api;
  const labels = new Map(unmatchedIds(reader).flatMap((id) => [id, baseId(id)].map((each) => [each, sessionLabels])));
  for (const { conversation, named } of reader.sightings.values()) {
    if (conversation !== null) labels.set(conversation, named?.label ? [named.label] : sessionLabels);
  }
  return [...labels].flatMap(([value, own]) => own.map((label) => ({ label, value })));
}

async function rejectUnmatched(reader: Reader): Promise<void> {
  const { sightings, project, intake } = reader;
  const reasons = unmatchedIds(reader).map(
    (id) => `The project ${project} has no trace or session with the id ${JSON.stringify(id)}.`,
  );
  if (sightings.size === 0) {
    const others = reasons.length > 1 ? " Nor has it any of the others." : "";
    throw new FetchRefused(`${reasons[0]}${others} ${NOT_FOUND_REMEDY}`);
  }
  for (const reason of reasons) await intake.reject({ reason, remedy: NOT_FOUND_REMEDY });
}

export const SURVEY: Step[] = [listing(({ cursor: { range } }) => (range.from < range.to ? [range] : []))];

export const LOOK_UP: Step[] = [
  listing((reader) => byTrace(unmatchedIds(reader).flatMap(spellingsOf))),
  listing(bySession),
  // Only some of a trace's spans may bear the session's id.
  listing(({ sightings }) => byTrace([...sightings.values()].flatMap(({ id, hasRoot }) => (hasRoot ? [] : [id])))),
  rejectUnmatched,
];
