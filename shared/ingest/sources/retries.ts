import { z } from "zod";
import { OutOfTime, type Timing } from "./source-reader.js";

const LONGEST_BACKOFF = 60_000;
/** With waits that double from a second to a minute: a quarter of an hour, and three minutes. */
export const RETRIES = { quota: 20, passing: 8 };
export type RetryKind = keyof typeof RETRIES;

/** What a source's client rejects with. */
export class ApiFault extends Error {
  override readonly name = "ApiFault";

  constructor(
    /** The HTTP status; 401 if there are no credentials, and null if no answer came. */
    readonly status: number | null,
    message: string,
    /** The milliseconds that the answer asks the client to wait. */
    readonly wait = 0,
  ) {
    super(message);
  }
}

/** What one turn must know of the faults of the turn before it. */
export const backoffSchema = z.object({
  /** Since the last answer. */
  failures: z.object({ quota: z.int(), passing: z.int() }),
  notBefore: z.number(),
});
export type Backoff = z.infer<typeof backoffSchema>;

export function noBackoff(): Backoff {
  return { failures: { quota: 0, passing: 0 }, notBefore: 0 };
}

/** Undefined if the request is not worth sending again. */
export function retryKindOf({ status }: ApiFault): RetryKind | undefined {
  if (status === 429) return "quota";
  return status === null || status === 408 || status >= 500 ? "passing" : undefined;
}

export async function waitUntil({ clock, signal, deadline }: Timing, time: number): Promise<void> {
  for (;;) {
    if (signal.aborted || clock.now() >= deadline()) throw new OutOfTime();
    if (clock.now() >= time) return;
    await clock.sleep(Math.min(time, deadline()) - clock.now(), signal);
  }
}

/** Sends a request until it is answered, keeping `backoff` up to date. Throws the fault at which it gives up. */
export async function retrying<Answer>(
  timing: Timing,
  backoff: Backoff,
  kindOf: (fault: ApiFault) => RetryKind | undefined,
  request: () => Promise<Answer>,
): Promise<Answer> {
  for (;;) {
    await waitUntil(timing, backoff.notBefore);
    try {
      const answer = await request();
      backoff.failures = noBackoff().failures;
      return answer;
    } catch (error) {
      if (!(error instanceof ApiFault)) throw error;
      const kind = kindOf(error);
      if (!kind || backoff.failures[kind] >= RETRIES[kind]) throw error;
      const own = Math.min(1000 * 2 ** backoff.failures[kind]++, LONGEST_BACKOFF);
      backoff.notBefore = timing.clock.now() + Math.max(own, error.wait);
    }
  }
}
