import { TRACES, type TraceRow } from "../../core/catalog/sessions.js";
import type { Platform } from "../../engine/platform.js";
import { maskCase } from "../../ingest/masking/mask-case.js";
import { uploadMasker } from "../../ingest/masking/mask-telemetry.js";
import type { Masker } from "../../ingest/masking/masker.js";
import { openMasker } from "../../ingest/masking/open-masker.js";
import { responseAnchorsOf } from "../../ingest/ratings/anchors.js";
import { buildSession } from "../../ingest/telemetry/build-sessions.js";
import { type Joined, joinTrace } from "../../ingest/telemetry/join-trace.js";
import { createReferenceReader, type WithUploads } from "../../ingest/telemetry/read-uploads.js";
import { cluesOf, progressOf } from "../../ingest/telemetry/sessions/chains.js";
import { storeId } from "../../ingest/telemetry/sessions/stored-id.js";
import { isoOf, NO_TIME } from "../../ingest/telemetry/time.js";
import { isErrorResult } from "../../ingest/telemetry/tool-errors.js";
import type { Node } from "../../ingest/telemetry/traces/span-tree.js";
import { timelineOf } from "../../ingest/telemetry/traces/timeline.js";
import type { Trace } from "../../ingest/telemetry/traces/trace.js";
import { labelsOf } from "../../ingest/telemetry/traces/trace-labels.js";
import { agentKey } from "../../ingest/telemetry/transcript.js";
import { endOf, figuresOf, labelOf, placeOf } from "./figures.js";
import { readSignals } from "./parts.js";
import { pointTo } from "./ratings/read.js";
import { movedTo } from "./rows.js";

/** The files that spans refer to stay in their bucket, so they are masked each time they are read. */
export async function openUploads(platform: Platform): Promise<WithUploads> {
  return createReferenceReader(platform.source, uploadMasker(await openMasker(platform, platform.masking)));
}

export async function joinStored(platform: Platform, row: TraceRow, withUploads: WithUploads): Promise<Joined> {
  const signals = await readSignals(platform, row);
  return withUploads(signals, (read) => joinTrace(signals, read));
}

/** Brings a row up to its parts. Of requests that do so at once, the one that saw most has the last word. */
export async function rejoin(platform: Platform, row: TraceRow, withUploads: WithUploads): Promise<TraceRow> {
  // The uploads that an unusable trace refers to may have become readable.
  if (row.joinedParts === row.parts.length && !row.problem) return row;
  const joined = await joinStored(platform, row, withUploads);
  const facts = factsOf(row, joined, await openMasker(platform, platform.masking));
  // The user's words may hold a value whose field comes in a later trace.
  if (platform.masking?.fields.length) facts.preview = "";
  const known = new Set(row.responses);
  await pointTo(
    platform.catalog,
    (facts.responses ?? []).flatMap((anchor) => (known.has(anchor) ? [] : { anchor, traceId: row.id })),
  );
  const joinedParts = row.parts.length;
  const updated = await platform.catalog.update(TRACES, row.id, (current) => {
    if (!current || current.joinedParts > joinedParts || current.parts.length < joinedParts) return undefined;
    const own = facts.grouping?.ownSessionId ?? null;
    const stays = own !== null && own === current.grouping?.ownSessionId;
    return { ...(stays ? current : movedTo(current, own)), ...facts, joinedParts };
  });
  return updated ?? row;
}

function factsOf({ id, time }: TraceRow, joined: Joined, masker: Masker | undefined): Partial<TraceRow> {
  const { nodes } = joined;
  if (joined.type === "unrelated") return { state: "hidden", grouping: null };
  const trace = joined.type === "trace" ? joined.trace : undefined;
  const labels = trace ?? labelsOfUnusable(nodes);
  const start = trace?.start ?? nodes[0]?.span.start ?? NO_TIME;
  const own = trace && buildSession([trace])[0]?.session;
  const figures = figuresOf((own && masker ? maskCase(masker, own) : own)?.messages ?? []);
  const conversationId = labelOf(labels.conversationId);
  return {
    state: "listed",
    problem: joined.type === "problem" ? joined.problem : null,
    conversationId,
    sessionCaseId: conversationId ?? id,
    agent: labelOf(labels.agent && agentKey(labels.agent)),
    agentVersion: labelOf(labels.agentVersion),
    startTime: isoOf(start),
    endTime: endOf(trace?.timeline ?? timelineOf(id, nodes)),
    time: isoOf(start) ?? time,
    place: placeOf(start, trace ? progressOf(trace) : 0, id),
    grouping: groupingOf(id, labels, trace),
    ...(trace?.cost ?? { seconds: null, inputTokens: null, outputTokens: null }),
    ...figures,
    ...(trace?.isBare && figures.turns === 0 && { toolErrors: errorsShownTo(trace) }),
    responses: responseAnchorsOf(own?.messages ?? []),
    continuesTurn: trace?.isBare === true && figures.turns === 0,
  };
}

/** Where each model call is a trace, a tool's result is recorded only in the next call's input. */
function errorsShownTo({ steps }: Trace): number {
  const results = steps.flatMap(({ round }) => round?.results ?? []);
  return results.filter(({ isError, response }) => isError || isErrorResult(response)).length;
}

type Labels = Pick<Trace, "agent" | "agentVersion" | "conversationId">;

function labelsOfUnusable(nodes: Node[]): Labels {
  const first = nodes.find(({ kind }) => kind === "model") ?? nodes.find(({ kind }) => kind);
  if (!first) return { agent: null, agentVersion: null, conversationId: null };
  return { ...labelsOf(first), conversationId: first.conversationId ?? null };
}

/** An unusable trace is still placed in its conversation, so that it is shown and deleted with it. */
function groupingOf(id: string, labels: Labels, trace: Trace | undefined): TraceRow["grouping"] {
  const { conversationId, agent, agentVersion } = labels;
  const key = conversationId === null ? trace?.sessionKey : `id:${conversationId}`;
  if (key === undefined) return null;
  const clues = trace && cluesOf(trace);
  return {
    key: storeId(key),
    link: clues?.link ?? null,
    opens: clues?.opens ?? false,
    lastAgent: labelOf(clues?.lastAgent ?? null),
    handsOver: clues?.handsOver ?? false,
    ownSessionId: conversationId === null ? storeId("trace", id) : storeId(key, agentVersion ?? "", agent ?? ""),
  };
}
