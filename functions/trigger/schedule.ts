import { scheduleMessageSchema } from "../../shared/core/model/request.js";
import type { Source } from "../../shared/core/ports.js";
import { describeIssues } from "../../shared/engine/runs/fields.js";
import { nightRunId } from "../../shared/engine/runs/run-ids.js";
import { listInputs } from "../../shared/engine/runs/start-run.js";
import { LOOK_BACK_MILLISECONDS } from "../../shared/ingest/sources/source-reader.js";
import { type Cause, messageRunId, type TriggerMessage } from "./cause.js";
import { listDays } from "./list-days.js";
import { dayBefore } from "./night.js";

/** A run over the day before the one on which the message was published. */
export function scheduleCause(value: unknown, message: TriggerMessage): Cause {
  const { data, error } = scheduleMessageSchema.safeParse(value);
  if (error) return { runId: messageRunId(message), order: describeIssues(error) };
  const { name, timeZone, maxCases, request } = data.schedule;
  const time = Date.parse(message.publishTime);
  const { day, since, until } = dayBefore(time, timeZone);
  // What came after midnight is read too: it shows which sessions went on, and so belong to the next night.
  const range = { from: since - LOOK_BACK_MILLISECONDS, to: time };
  const patterns = request.source.files ?? [];
  const window = { since: new Date(since).toISOString(), until: new Date(until).toISOString() };
  const order = {
    request: { ...request, name: request.name ?? name, filters: { ...request.filters, ...window }, sample: maxCases },
    time,
    schedule: { name, day },
    listFiles: (source: Source) => listInputs({ list: (pattern) => listDays(source, pattern, range) }, patterns),
  };
  return { runId: nightRunId(name, day), order };
}
