import type { Input } from "../../shared/core/model/run.js";
import type { Source } from "../../shared/core/ports.js";
import { NoSuchFileError, UsageError } from "../../shared/core/util/errors.js";
import type { TimeRange } from "../../shared/ingest/sources/source-reader.js";
import { sinkDays } from "./night.js";

const DAY_MARK = "{day}";
/** How a Logging sink names the files of an hour: 2026/05/04/08:00:00_08:59:59_S0.json. */
const HOURLY_FILE = /\/(\d{4})\/(\d\d)\/(\d\d)\/(\d\d):00:00_\4:59:59_[^/]+$/;
const HOUR = 3_600_000;

/** The files that a schedule's address stands for during the range. */
export async function listDays(source: Source, pattern: string, range: TimeRange): Promise<Input[]> {
  if (!pattern.includes(DAY_MARK)) return source.list(pattern);
  const days = sinkDays(range.from, range.to).map((day) => listIfAny(source, pattern.replaceAll(DAY_MARK, day)));
  const files = (await Promise.all(days)).flat();
  const folder = pattern.slice(0, pattern.lastIndexOf("/", pattern.indexOf(DAY_MARK)) + 1);
  if (files.length === 0 && (await listIfAny(source, folder, 1)).length === 0) {
    throw new UsageError(`${folder} holds no file of any day. Check the address, and that the sink has written there.`);
  }
  return files.filter((file) => mayTouch(file, range));
}

/** A sink makes no folder for a quiet day. A bucket that is missing or forbidden is still a fault. */
function listIfAny(source: Source, name: string, enough?: number): Promise<Input[]> {
  return source.list(name, enough).catch((error: unknown) => {
    if (error instanceof NoSuchFileError) return [];
    throw error;
  });
}

/** A file that is not named for an hour may hold any time. */
function mayTouch({ name }: Input, { from, to }: TimeRange): boolean {
  const [, year, month, day, hour] = HOURLY_FILE.exec(name) ?? [];
  const start = Date.parse(`${year}-${month}-${day}T${hour}:00:00Z`);
  return Number.isNaN(start) || (start + HOUR > from && start <= to);
}
