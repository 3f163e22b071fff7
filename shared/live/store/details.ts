/** One session or trace whole. */

import pMap from "p-map";
import { type EvaluationRow, SESSIONS, type TraceRow } from "../../core/catalog/sessions.js";
import type { Case } from "../../core/model/case.js";
import {
  type Evaluation,
  type ModelCall,
  modelCallSchema,
  type SessionDetail,
  storedSessionSchema,
  storedTraceSchema,
  type TraceDetail,
} from "../../core/model/stored.js";
import { unlessGone } from "../../core/storage/gone.js";
import type { Platform } from "../../engine/platform.js";
import { finishCases } from "../../ingest/cases.js";
import type { Masker } from "../../ingest/masking/masker.js";
import { openMasker } from "../../ingest/masking/open-masker.js";
import { findCalls } from "../../ingest/telemetry/traces/find-calls.js";
import type { Call } from "../../ingest/telemetry/traces/read-call.js";
import { timelineOf } from "../../ingest/telemetry/traces/timeline.js";
import { readEvaluation } from "./from-runs.js";
import { joinStored, openUploads } from "./join-stored.js";
import { AT_ONCE, STORE_LIMITS } from "./limits.js";
import { shownRatings } from "./ratings/read.js";
import { readSession } from "./read-session.js";
import { evaluationsOf, listedTraces, tracesOf } from "./rows.js";

export async function readSessionDetail(platform: Platform, id: string): Promise<SessionDetail | undefined> {
  const { catalog } = platform;
  const [row] = await catalog.get(SESSIONS, [id]);
  if (!row) return undefined;
  const traces = await tracesOf(catalog, id);
  const read = await readSession(platform, id, traces);
  return {
    session: storedSessionSchema.parse("reason" in read ? { ...row, problem: read } : row),
    case: "reason" in read ? null : read.session,
    traces: traces.map((trace) => storedTraceSchema.parse(trace)),
    ratings: await shownRatings(platform, traces, "reason" in read ? null : read.session),
    evaluations: await withResults(platform, await evaluationsOf(catalog, id)),
  };
}

export async function readTraceDetail(platform: Platform, id: string): Promise<TraceDetail | undefined> {
  const [row] = await listedTraces(platform.catalog, [id]);
  if (!row) return undefined;
  const joined = row.parts.length > 0 ? await joinStored(platform, row, await openUploads(platform)) : null;
  const { subject, problem } = await caseOf(platform, row);
  const evaluations = row.sessionId ? await evaluationsOf(platform.catalog, row.sessionId) : [];
  const calls = joined && findCalls(joined.nodes).map(modelCallOf);
  const masker = (await openMasker(platform, platform.masking))?.withValuesOf([subject, calls]);
  return {
    trace: storedTraceSchema.parse({ ...row, problem }),
    case: subject,
    timeline: joined ? timelineOf(id, joined.nodes) : (subject?.timelines?.find((own) => own.traceId === id) ?? null),
    calls: calls && masker ? calls.map((call) => maskCall(masker, call)) : calls,
    evaluations: await withResults(
      platform,
      evaluations.filter(({ traceIds }) => traceIds.includes(id)),
    ),
  };
}

async function caseOf(
  platform: Platform,
  { id, sessionId, problem }: TraceRow,
): Promise<{ subject: Case | null; problem: TraceRow["problem"] }> {
  if (problem || !sessionId) return { subject: null, problem };
  const read = await readSession(platform, sessionId, await tracesOf(platform.catalog, sessionId), [id]);
  if ("reason" in read) return { subject: null, problem: read };
  const [built] = finishCases(read, { scope: "trace", filters: {} });
  return { subject: built?.case ?? null, problem };
}

function modelCallOf({ node, ...call }: Call): ModelCall {
  return modelCallSchema.parse({ ...call, spanId: node.span.spanId, agent: node.agent ?? null });
}

function maskCall(masker: Masker, call: ModelCall): ModelCall {
  const { input, output, instructions, tools } = call;
  return { ...call, ...masker.value({ input, output, instructions, tools }, "framed") };
}

async function withResults({ blobs }: Platform, rows: EvaluationRow[]): Promise<Evaluation[]> {
  const read = async (row: EvaluationRow): Promise<Evaluation | []> =>
    (await unlessGone(readEvaluation(blobs, row))) ?? [];
  return (await pMap(rows.slice(0, STORE_LIMITS.evaluations), read, { concurrency: AT_ONCE })).flat();
}
