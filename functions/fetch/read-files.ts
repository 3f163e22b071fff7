import pLimit from "p-limit";
import type { Task } from "../../shared/core/model/task.js";
import { type CaseBuilder, openCaseBuilder } from "../../shared/engine/case-builder.js";
import { openCaseRules, readInputs } from "../../shared/engine/files/inputs.js";
import { withSentFiles } from "../../shared/engine/files/sent-files.js";
import type { LineProblem, SessionRecord, SignalRecord } from "../../shared/engine/shuffle/records.js";
import { defineHandler, type Handler, openSpill, save, type TaskContext } from "../../shared/engine/tasks/handler.js";
import { FETCH, PLAN_TRACES } from "../../shared/engine/tasks/task-kinds.js";
import { fanOut } from "../../shared/engine/tasks/tasks.js";
import { baseId } from "../../shared/ingest/case-ids.js";
import { type CaseRules, maskRead } from "../../shared/ingest/cases.js";
import { NO_SEAL } from "../../shared/ingest/masking/seal.js";
import { groupOf, type Line } from "../../shared/ingest/telemetry/conversations/join-lines.js";
import { planPieces } from "../../shared/ingest/telemetry/files/pieces.js";
import { readPiece } from "../../shared/ingest/telemetry/read-piece.js";
import { sessionOf } from "../../shared/ingest/telemetry/sessions/session.js";
import { storedIdOf } from "../../shared/ingest/telemetry/sessions/stored-id.js";
import { isSelected, readSelected } from "../../shared/live/store/selection.js";

const PARALLEL_PEEKS = 8;

/** A task for each piece of the run's files, and the one that follows all reading. */
export async function fileTasks({ platform, run }: TaskContext): Promise<Task[]> {
  const pieces = await pLimit(PARALLEL_PEEKS).map(await readInputs(platform.blobs, run.id), (input) =>
    isSelected(input)
      ? [{ input, range: null }]
      : planPieces(withSentFiles(platform), input, platform.sizes.pieceBytes),
  );
  return fanOut(run, FETCH, pieces.flat(), PLAN_TRACES);
}

/**
 * Whether a conversation becomes its case as it is read. That saves a shuffle: with no judge, 10,000 chats take 17.0
 * CPU seconds in place of 19.6. Validate may have to finish the case again, so that must change nothing.
 */
function buildsAtOnce({ session: { id }, format, logged }: Line, rules: CaseRules): boolean {
  // A chat's ratings are known only in validate.
  if (rules.filters.where?.some(({ key }) => key.startsWith("feedback."))) return false;
  return format === "Chat" && !logged && baseId(id) === id && rules.scope === "session" && !rules.refer;
}

/** Spans and logs are spilled by trace id. A whole conversation needs no joining. */
export const fetchPiece: Handler = defineHandler(FETCH, async (piece, context) => {
  const signals = openSpill(context, "signals");
  const sessions = openSpill(context, "sessions");
  const problems: LineProblem[] = [];
  let lines = 0;
  const { platform } = context;
  const readings = isSelected(piece.input)
    ? readSelected(platform, piece.input)
    : readPiece(withSentFiles(platform), piece);
  const rules = await openCaseRules(platform, context.run);
  const seal = rules.masker?.seal ?? NO_SEAL;
  let builder: CaseBuilder | undefined;
  for await (const read of readings) {
    const isBuilt = read.type === "conversation" && buildsAtOnce(read, rules);
    // Building a case masks it.
    const reading = isBuilt ? read : maskRead(read, rules);
    context.cutOff.throwIfAborted();
    if (reading.type === "signal") {
      const record: SignalRecord = { source: piece.input.name, signal: reading.signal };
      await signals.add(reading.signal.traceId, seal.close(record));
    } else if (reading.type === "conversation" && isBuilt) {
      builder ??= openCaseBuilder(context, rules);
      await builder.add(sessionOf(reading.session, reading.format));
    } else if (reading.type === "conversation") {
      const { session: conversation, format, logged } = reading;
      const record: SessionRecord = { type: "conversation", conversation, format, logged };
      await sessions.add(groupOf(reading), seal.close(record));
    } else if (reading.type === "stored") {
      await sessions.add(storedIdOf(reading.session.session), seal.close(reading satisfies SessionRecord));
    } else if (reading.type === "problem") problems.push({ line: reading.line, ...reading.problem });
    else lines = reading.lines;
  }
  return {
    output: {
      signals: await signals.close(),
      sessions: await sessions.close(),
      problems: await save(context, "problems", problems),
      lines,
      ...(builder && { built: await builder.close() }),
    },
  };
});
