import type { Problem } from "../../core/model/rejection.js";
import { formatCount } from "../../core/wording/figures.js";
import type { Size } from "./size.js";

const KIB = 1024;
const MIB = 1024 * KIB;

/** docs/inputs.md states each of these. */
export const LIMITS = {
  /** A line, or one value of a JSON document. */
  recordBytes: 64 * MIB,
  /** Tiny values take far more memory than text, so the size of a record alone does not bound its cost. */
  recordValues: 4_000_000,
  /** OTLP/JSON spends four levels on each level of a structured attribute. */
  nesting: 500,
  spansPerTrace: 100_000,
  /** Its spans and logs, each call with the history that it repeats. */
  traceSize: { length: 96 * MIB, values: 4_000_000 },
  traceUploadBytes: 64 * MIB,
  /** Each message once. It holds the largest attachment that a model takes inline. */
  sessionSize: { length: 40 * MIB, values: 3_000_000 },
  sessionMessages: 250_000,
  /** A case at trace scope repeats all earlier turns up to `whole`, and after that the recent ones and its sources. */
  contextTurns: { whole: 50, recent: 10, sources: 40 },
  subAgentDepth: 50,
  /** How many of a trace's spans a case keeps in outline. */
  timelineSpans: 500,
  gzipRatio: 500,
  /** A gzip file may expand to this size at any ratio. */
  gzipFreeBytes: 64 * MIB,
  /** A file in which this many records pass before one is recognised is not an input. */
  strayRecords: 1000,
  /** How much of the conversation before it a trace keeps, in characters of JSON. */
  historyLength: 256 * KIB,
} as const;

const inWords = ({ length, values }: Size): string => `${length / MIB} MiB or ${formatCount(values)} JSON values`;
const SMALLER_SESSIONS =
  "Give each conversation an id of its own, split a very long one, and refer to media by address.";
const SMALLER_RECORDS = "Write one conversation or a smaller export batch on each line, and refer to media by address.";

export const OVER_LIMIT = {
  recordBytes: {
    reason: `The record is larger than the limit of ${LIMITS.recordBytes / MIB} MiB.`,
    remedy: SMALLER_RECORDS,
  },
  recordValues: {
    reason: `The record holds more than the limit of ${formatCount(LIMITS.recordValues)} JSON values.`,
    remedy: SMALLER_RECORDS,
  },
  nesting: {
    reason: `The record is nested deeper than the limit of ${LIMITS.nesting} levels.`,
    remedy: "Flatten the deeply nested value, or store it as text.",
  },
  spansPerTrace: {
    reason: `The trace has more than the limit of ${formatCount(LIMITS.spansPerTrace)} spans.`,
    remedy: "Start a new trace for each user turn, and join the turns with gen_ai.conversation.id.",
  },
  traceSize: {
    reason: `The trace's spans and logs are larger than the limit of ${inWords(LIMITS.traceSize)}.`,
    remedy: "Start a new trace for each user turn, refer to media by address, and pass each export only once.",
  },
  sessionSize: {
    reason: `The session, with any others of its id, is larger than the limit of ${inWords(LIMITS.sessionSize)}.`,
    remedy: SMALLER_SESSIONS,
  },
  sessionMessages: {
    reason: `The conversation has more than the limit of ${formatCount(LIMITS.sessionMessages)} messages.`,
    remedy: SMALLER_SESSIONS,
  },
  subAgentDepth: {
    reason: `The trace's tool calls are nested deeper than the limit of ${LIMITS.subAgentDepth} levels.`,
    remedy: "Look for an agent that calls itself without end, or a tool span that is never closed.",
  },
  gzipRatio: {
    reason: `The gzip file expands more than the limit of ${LIMITS.gzipRatio} times, so the rest was not read.`,
    remedy: "If you trust the file, unpack it with gunzip and pass the result.",
  },
} satisfies Partial<Record<keyof typeof LIMITS, Problem>>;
