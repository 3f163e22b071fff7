import { randomUUID } from "node:crypto";
import type { Upload } from "../../core/model/intake.js";
import { writeDocument } from "../../core/storage/documents.js";
import type { Platform } from "../../engine/platform.js";
import { joinLines, type Line } from "../../ingest/telemetry/conversations/join-lines.js";
import { readPiece } from "../../ingest/telemetry/read-piece.js";
import type { Signal } from "../../ingest/telemetry/signal.js";
import { addSize } from "../../ingest/telemetry/size.js";
import { uploadKey } from "./layout.js";
import { type Rejected, reject, usableOf } from "./rejections.js";
import { listedTraces } from "./rows.js";
import { storeConversations } from "./store-conversations.js";
import { storeSignals } from "./store-signals.js";

const ROWS_AT_ONCE = 500;

const NO_GEN_AI = {
  reason: "The file holds no conversation and no GenAI trace.",
  remedy: "Upload the spans of the agent's model calls. docs/inputs.md says how to record them.",
};

/** Stores a file of any format that a run reads, as it streams in. */
export async function storeUpload(platform: Platform, name: string, content: AsyncIterable<Buffer>): Promise<Upload> {
  const tally: Rejected = { rejected: 0, rejections: [] };
  const touched = new Set<string>();
  let rated = 0;
  for await (const { signals, conversations } of batchesOf(platform, name, content, tally)) {
    const { rows, ratings, refusals } = await storeSignals(platform, signals, { origin: "upload" });
    rated += ratings;
    for (const { problem, traceId } of refusals) reject(tally, name, problem, { traceId });
    for (const { id } of rows.concat(await storeConversations(platform, conversations))) touched.add(id);
  }

  // Only now is each trace as whole as the file makes it.
  const [all, traceIds, sessionIds] = [[...touched], new Set<string>(), new Set<string | null>()];
  for (let first = 0; first < all.length; first += ROWS_AT_ONCE) {
    for (const row of usableOf(
      tally,
      name,
      await listedTraces(platform.catalog, all.slice(first, first + ROWS_AT_ONCE)),
    )) {
      traceIds.add(row.id);
      sessionIds.add(row.sessionId);
    }
  }
  if (traceIds.size + rated + tally.rejected === 0) reject(tally, name, NO_GEN_AI, {});
  const id = randomUUID();
  await writeDocument(platform.blobs, uploadKey(id), [...traceIds]);
  return { id, sessions: sessionIds.size, traces: traceIds.size, ...tally };
}

async function* batchesOf(
  { sizes }: Platform,
  name: string,
  content: AsyncIterable<Buffer>,
  tally: Rejected,
): AsyncGenerator<{ signals: Signal[]; conversations: Line[] }> {
  let [signals, conversations]: [Signal[], Line[]] = [[], []];
  // Any later line may be of the same conversation, so these wait for the end.
  const logged: Line[] = [];
  let size = { length: 0, values: 0 };
  const piece = { input: { name, location: name, bytes: 0 }, range: null };
  for await (const reading of readPiece({ open: () => content }, piece)) {
    if (reading.type === "problem") reject(tally, name, reading.problem, { line: reading.line });
    else if (reading.type === "signal") signals.push(reading.signal);
    else if (reading.type === "conversation") (reading.logged ? logged : conversations).push(reading);
    else conversations = conversations.concat(joinLines(logged));
    if (addSize(size, reading).length < sizes.partitionBytes && reading.type !== "end") continue;
    yield { signals, conversations };
    [signals, conversations, size] = [[], [], { length: 0, values: 0 }];
  }
}
