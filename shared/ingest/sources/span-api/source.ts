import { z } from "zod";
import { SOURCES } from "../../../core/model/sources.js";
import { readDocument, writeDocument } from "../../../core/storage/documents.js";
import { noBackoff } from "../retries.js";
import {
  OutOfTime,
  type ProjectScores,
  type SourceReader,
  type StoredAnnotation,
  type Turn,
  type TurnOutcome,
} from "../source-reader.js";
import { askOf, refusalOf } from "./ask.js";
import { cursorSchema, firstCursor } from "./cursor.js";
import { readSessions } from "./read-sessions.js";
import { inBatches, type Reader, type Step } from "./reader.js";
import { addSightings, type Sighting, sightingSchema } from "./sightings.js";
import type { Ask, HttpApi, SpanApi } from "./span-api.js";
import { LOOK_UP, SURVEY } from "./survey.js";

type Facts = Omit<SourceReader<unknown>, "readOn" | "scores">;

export function spanApiSource<Key extends "langfuse" | "phoenix">(
  key: Key,
  api: SpanApi,
  facts: Facts,
): SourceReader<Record<Key, HttpApi>> {
  const { title } = SOURCES[key];
  return {
    ...facts,
    readOn: (ports, turn) =>
      readOn(ports[key], api, facts, turn).catch((error: unknown) => {
        throw refusalOf(error, `The project ${turn.project} cannot be read from ${title}.`, api);
      }),
    scores(ports, project, timing) {
      const ask = askOf(ports[key], timing, noBackoff(), () => true);
      const { list, write } = projectScores(api, ask, project);
      const refuse = (error: unknown): never => {
        throw refusalOf(error, `${title} does not take scores for the project ${project}.`, api);
      };
      return { list: (traceIds) => list(traceIds).catch(refuse), write: (some) => write(some).catch(refuse) };
    },
  };
}

function projectScores(api: SpanApi, ask: Ask, project: string): ProjectScores {
  return {
    async list(traceIds) {
      const stored: StoredAnnotation[][] = [];
      for (const batch of inBatches(traceIds)) stored.push(await api.listAnnotations(ask, project, batch));
      return stored.flat();
    },
    async write(annotations) {
      const missing = annotations.length > 0 ? await api.write(ask, project, annotations) : [];
      // With another project's keys, as after a resume in another shell, every trace would seem deleted.
      if (missing.length > 0) await api.checkProject(ask, project);
      return missing;
    },
  };
}

async function readOn(http: HttpApi, api: SpanApi, { settleMilliseconds }: Facts, turn: Turn): Promise<TurnOutcome> {
  const { blobs, clock, folder, options } = turn;
  const cursor = turn.cursor ? await readDocument(blobs, turn.cursor, cursorSchema) : firstCursor(options, clock.now());
  const sightings = new Map<string, Sighting>();
  for (const key of cursor.sightings) addSightings(sightings, await readDocument(blobs, key, z.array(sightingSchema)));
  const ask = askOf(http, turn, cursor.backoff, () => cursor.step > 0);
  const newSightings: Sighting[] = [];
  const finished = await advance({ ...turn, api, ask, cursor, settleMilliseconds, sightings, newSightings });
  if (!finished && newSightings.length > 0)
    cursor.sightings.push(await writeDocument(blobs, `${folder}sightings.json`, newSightings));
  return { finished, cursor, unread: cursor.unread };
}

const checkProject: Step = ({ api, ask, project }) => api.checkProject(ask, project);

/** Reads until the turn is over or all is read, and says whether it is. */
async function advance(reader: Reader): Promise<boolean> {
  const { cursor, options } = reader;
  const route = [checkProject, ...(options.filters.ids?.length ? LOOK_UP : SURVEY), readSessions];
  try {
    for (const step of route.slice(cursor.step)) {
      await step(reader);
      cursor.step++;
      cursor.queries = null;
    }
    return true;
  } catch (error) {
    if (error instanceof OutOfTime) return false;
    throw error;
  }
}
