import { createSourcePorts } from "../../../shared/adapters/source-ports.js";
import { openPipeline, waitingClock } from "../cloud-trace/fetch-run.js";
import { type PlannedSession, recordsOf } from "../cloud-trace/project.js";
import { exportRequest } from "../telemetry/otlp.js";
import { startLangfuse } from "./langfuse-server.js";
import { startPhoenix } from "./phoenix-server.js";

export const SERVERS = { langfuse: startLangfuse, phoenix: startPhoenix };
export const SERVICES = ["langfuse", "phoenix"] as const;

/** These services keep milliseconds, so a trace's spans are put `gap` of them apart. */
export function spansOf(sessions: PlannedSession[], gap = 1000) {
  const records = sessions.flatMap(recordsOf);
  const traces = new Map();
  return records.map((record) => {
    const trace = traces.get(record.traceId) ?? { start: record.time, count: 0 };
    traces.set(record.traceId, trace);
    return { ...record, time: trace.start + BigInt(trace.count++ * gap) * 1_000_000n };
  });
}

/** A home, and a service whose project `shop` holds the spans. */
export async function openService(service, records, { pageSize = undefined, env = {}, time = undefined } = {}) {
  const server = await SERVERS[service](records, { pageSize });
  const ports = { clock: waitingClock(time), ...createSourcePorts({ ...server.env, ...env }) };
  return openPipeline(server, ports, { [service]: { project: "shop" } }, () => [exportRequest(records)]);
}
