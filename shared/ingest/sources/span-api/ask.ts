import { oneLine } from "../../../core/util/text.js";
import { ApiFault, type Backoff, type RetryKind, retrying, retryKindOf } from "../retries.js";
import { FetchRefused, type Timing } from "../source-reader.js";
import { type Ask, type HttpApi, type SpanApi, TOO_LARGE } from "./span-api.js";

/** A longer wait is not that of a rate limit, but of a quota that is spent. */
const LONGEST_WAIT = 15 * 60_000;
/** An address that has never answered is more likely wrong than down. */
const FIRST_CONTACT_RETRIES = 2;

/** `backoff` is kept up to date in place. */
export function askOf(http: HttpApi, timing: Timing, backoff: Backoff, hasAnswered: () => boolean): Ask {
  const kindOf = (fault: ApiFault): RetryKind | undefined => {
    const isUnknown = fault.status === null && !hasAnswered() && backoff.failures.passing >= FIRST_CONTACT_RETRIES;
    return isUnknown || fault.wait > LONGEST_WAIT ? undefined : retryKindOf(fault);
  };
  return async (schema, path, options = {}) => {
    const { data, error } = schema.safeParse(
      await retrying(timing, backoff, kindOf, () => http.request(path, options)),
    );
    if (error) throw new ApiFault(200, `The answer to ${path} is not what the API defines.`);
    return data;
  };
}

/** Turns a fault at which the retries ended into words for a person. `failure` says what could not be done. */
export function refusalOf(error: unknown, failure: string, { remedies }: SpanApi): unknown {
  if (!(error instanceof ApiFault)) return error;
  return new FetchRefused(`${failure} ${remedyFor(error, remedies)} The error: ${oneLine(error.message, 250)}`);
}

function remedyFor(fault: ApiFault, { keys, address, version }: SpanApi["remedies"]): string {
  const { status } = fault;
  if (status === null) return `It does not answer. ${address}`;
  if (status === 401 || status === 403) return keys;
  if (status === 429) return "Its rate limit stayed used up. Try again when less else is using it.";
  if (status === TOO_LARGE) return "A span or a request is too large, for lossmap or for a proxy before the server.";
  if (status >= 300 && status < 400) return `It redirects, and the keys are sent nowhere else. ${address}`;
  if (status === 200 || status === 404 || status === 405) return `${version} ${address}`;
  return retryKindOf(fault) ? "It kept failing to answer. Try again later." : "It refused the request.";
}
