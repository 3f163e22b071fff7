export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How long cycles, their runs, cleared alerts and what was read from a source are kept. */
export const KEPT_MILLISECONDS = 30 * DAY;

/** A row is stamped before it is written, so each look goes back over the last by more than a function can live. */
export const OVERLAP_MILLISECONDS = 10 * MINUTE;

/** Periods go by the clock, so a tick that comes a little early does not put a look off until the next. */
export function isLaterPeriod(now: number, before: number, seconds: number): boolean {
  return Math.floor(now / (seconds * SECOND)) > Math.floor(before / (seconds * SECOND));
}

export function isoOf(moment: number): string {
  return new Date(moment).toISOString();
}
