import { readDocument } from "../../core/storage/documents.js";
import { OutOfTime, type SourceReader } from "../sources/source-reader.js";
import type { CloudTraceApi } from "./api.js";
import { cursorSchema, firstCursor } from "./cursor.js";
import { UNSEEN_SPANS } from "./faults.js";
import { LOOK_UP } from "./look-up.js";
import { readSessions } from "./read-sessions.js";
import type { Reader } from "./reader.js";
import { Requests } from "./requests.js";
import { Sightings } from "./sightings.js";
import { SURVEY } from "./survey.js";
import { rangeToRead, SETTLE_MILLISECONDS } from "./window.js";

export const cloudTrace: SourceReader<{ cloudTrace: CloudTraceApi }> = {
  projectId: { pattern: /^(?:[a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*$/, example: "my-project-123, in lower case" },
  whyEmpty: UNSEEN_SPANS,
  settleMilliseconds: SETTLE_MILLISECONDS,
  async readOn(ports, turn) {
    const { blobs, clock, folder } = turn;
    const cursor = turn.cursor
      ? await readDocument(blobs, turn.cursor, cursorSchema)
      : firstCursor(rangeToRead(turn, clock.now()));
    const requests = new Requests({ ...turn, api: ports.cloudTrace, pace: cursor.pace });
    const sightings = new Sightings(blobs, folder);
    await sightings.load(cursor.sightings);
    const finished = await advance({ ...turn, cursor, requests, sightings });
    cursor.sightings.push(...(await sightings.save()));
    return { finished, cursor, unread: cursor.unread };
  },
};

/** Reads until the task's time is up or all is read, and says whether it is. */
async function advance(reader: Reader): Promise<boolean> {
  const { cursor, options } = reader;
  const route = [...(options.filters.ids?.length ? LOOK_UP : SURVEY), readSessions];
  try {
    for (const step of route.slice(cursor.step)) {
      await step(reader);
      cursor.step++;
      cursor.listings = null;
    }
    return true;
  } catch (error) {
    if (error instanceof OutOfTime) return false;
    throw error;
  }
}
