import type { Problem } from "../../core/model/rejection.js";
import { formatCount } from "../../core/wording/figures.js";

/** docs/server.md states those that refuse or split input. */
export const STORE_LIMITS = {
  /** The requests that one trace may be spread over. */
  partsPerTrace: 5000,
  traceIdLength: 128,
  tracesPerSession: 2000,
  /** How many traces with its session key, before and after it, a trace looks at to find its session. */
  neighbours: 100,
  /** The evaluations that come with a session or a trace. */
  evaluations: 100,
  /** The rejections that an upload or an import names. */
  rejections: 100,
} as const;

/** How many traces or sessions one request works on at a time. */
export const AT_ONCE = 16;

export const ODD_TRACE_ID: Problem = {
  reason: `The trace id is longer than ${STORE_LIMITS.traceIdLength} characters, or has others than letters, digits, - and _.`,
  remedy: "Give each trace an id of 32 hexadecimal digits, as OpenTelemetry does.",
};

export const TOO_MANY_PARTS: Problem = {
  reason: `The trace came in more than the limit of ${formatCount(STORE_LIMITS.partsPerTrace)} requests.`,
  remedy: "Export with a batch processor, and start a new trace for each user turn.",
};

export const TOO_MANY_TRACES: Problem = {
  reason: `The session has more than the limit of ${formatCount(STORE_LIMITS.tracesPerSession)} traces.`,
  remedy: "Give each conversation an id of its own.",
};
