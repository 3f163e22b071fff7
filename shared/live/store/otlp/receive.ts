import { sumBy } from "../../../core/util/collections.js";
import { UsageError } from "../../../core/util/errors.js";
import { isRecord } from "../../../core/util/json.js";
import type { Platform } from "../../../engine/platform.js";
import { RecordBuffer } from "../../../ingest/telemetry/files/raw-record.js";
import { LIMITS, OVER_LIMIT } from "../../../ingest/telemetry/limits.js";
import { readOtlp } from "../../../ingest/telemetry/signals/otlp.js";
import { isLargerThan } from "../../../ingest/telemetry/size.js";
import type { Fields } from "../../../ingest/telemetry/values.js";
import { storeSignals } from "../store-signals.js";
import { decode } from "./messages.js";

export const OTLP_SIGNALS = {
  traces: { request: "TracesRequest", reply: "TracesReply", list: "resourceSpans", rejected: "rejectedSpans" },
  logs: { request: "LogsRequest", reply: "LogsReply", list: "resourceLogs", rejected: "rejectedLogRecords" },
} as const;

export type OtlpSignal = keyof typeof OTLP_SIGNALS;

const NOT_JSON = { reason: "The body is not valid JSON.", remedy: "Send one OTLP export request." };

/** Stores an export request, and gives the reply to it. A request that cannot be read is a `UsageError`. */
export async function receiveOtlp(
  platform: Platform,
  kind: OtlpSignal,
  body: Buffer,
  isJson: boolean,
): Promise<object> {
  const { list, rejected } = OTLP_SIGNALS[kind];
  const request = isJson ? parseRequest(body) : decodeRequest(kind, body);
  // An empty request is valid. One that holds something else was sent to the wrong address.
  const items = readOtlp(Object.keys(request).length === 0 ? { [list]: [] } : request);
  if (!items || "resourceMetrics" in request)
    throw new UsageError(`The body has no list "${list}". Send an OTLP export request of ${kind}.`);
  const signals = items.flatMap((item) => (item.type === "signal" ? item.signal : []));
  const { refusals } = await storeSignals(platform, signals, { origin: "otlp" });
  const problems = [
    ...items.flatMap((item) =>
      item.type === "problem" ? { problem: item.problem, records: item.problem.unread ?? 1 } : [],
    ),
    ...refusals.map(({ problem, signals: own }) => ({
      problem,
      records: sumBy(own, ({ span, events }) => (span ? 1 : events.length)),
    })),
  ];
  const first = problems[0]?.problem;
  if (!first) return {};
  const count = sumBy(problems, ({ records }) => records);
  return { partialSuccess: { [rejected]: String(count), errorMessage: `${first.reason} ${first.remedy}` } };
}

function parseRequest(body: Buffer): Fields {
  const buffer = new RecordBuffer();
  buffer.add(body);
  const record = buffer.take(NOT_JSON) ?? { value: {} };
  if ("value" in record && isRecord(record.value)) return record.value;
  const { reason, remedy } = "problem" in record ? record.problem : NOT_JSON;
  throw new UsageError(`${reason} ${remedy}`);
}

function decodeRequest(kind: OtlpSignal, body: Buffer): Fields {
  let request: Fields;
  try {
    request = decode(OTLP_SIGNALS[kind].request, body);
  } catch {
    throw new UsageError(`The body is not an OTLP export request of ${kind} in protobuf, or is nested too deeply.`);
  }
  if (!isLargerThan(request, { length: Number.POSITIVE_INFINITY, values: LIMITS.recordValues })) return request;
  throw new UsageError(`${OVER_LIMIT.recordValues.reason} Export smaller batches.`);
}
