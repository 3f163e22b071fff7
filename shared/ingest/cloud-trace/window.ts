/** Which stretch of time is read, so that the sessions of a window come whole. docs/google-cloud.md states these. */
import { LOOK_BACK_MILLISECONDS, type TimeRange, type Turn } from "../sources/source-reader.js";
import { MINUTE } from "./quotas.js";

const DAY = 24 * 60 * MINUTE;

/** A trace can be read up to two minutes after it ends. The rest is for the turn itself. */
export const SETTLE_MILLISECONDS = 5 * MINUTE;
/** The least time after a window's end that is watched for a session to go on. */
const PAUSE_MILLISECONDS = 30 * MINUTE;
/** Cloud Trace keeps traces for 30 days. */
const RETENTION_MILLISECONDS = 30 * DAY;

/** Its end can lie ahead of `now`, and is then waited for. */
export function rangeToRead({ options, createdAt }: Pick<Turn, "options" | "createdAt">, now: number): TimeRange {
  const { ids, since = "", until = "" } = options.filters;
  if (ids?.length) return { from: now - RETENTION_MILLISECONDS, to: now };
  const from = Date.parse(since) - (options.lookBackMilliseconds ?? LOOK_BACK_MILLISECONDS);
  const end = Date.parse(until);
  const settled = now - SETTLE_MILLISECONDS;
  const hasEnded = end <= Date.parse(createdAt);
  if (!hasEnded) return { from, to: Math.max(from, settled) };
  if (options.scope === "trace") return { from, to: end };
  return { from, to: Math.min(Math.max(settled, end + PAUSE_MILLISECONDS), end + LOOK_BACK_MILLISECONDS) };
}
