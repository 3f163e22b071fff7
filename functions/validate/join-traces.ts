import type { AnchoredRating } from "../../shared/core/model/feedback.js";
import { FORMAT_VERSION } from "../../shared/core/model/format.js";
import type { Rejection } from "../../shared/core/model/rejection.js";
import { readGroups } from "../../shared/engine/shuffle/read-groups.js";
import { type SessionRecord, type SignalRecord, signalRecordSchema } from "../../shared/engine/shuffle/records.js";
import { planPartitions } from "../../shared/engine/shuffle/shuffle.js";
import { defineHandler, definePlanner, type Handler, openSpill, save } from "../../shared/engine/tasks/handler.js";
import { latestLink } from "../../shared/engine/tasks/source-links.js";
import { FETCH, JOIN_TRACES, PLAN_CASES, PLAN_TRACES } from "../../shared/engine/tasks/task-kinds.js";
import { fanOut, outputsOf } from "../../shared/engine/tasks/tasks.js";
import { countIn, emptyCensus } from "../../shared/ingest/doctor/census.js";
import { uploadMasker } from "../../shared/ingest/masking/mask-telemetry.js";
import { openMasker } from "../../shared/ingest/masking/open-masker.js";
import { NO_SEAL } from "../../shared/ingest/masking/seal.js";
import { takeRatings } from "../../shared/ingest/ratings/events.js";
import { joinEach } from "../../shared/ingest/telemetry/join-each.js";
import { LIMITS, OVER_LIMIT } from "../../shared/ingest/telemetry/limits.js";
import type { Signal } from "../../shared/ingest/telemetry/signal.js";
import { addSize } from "../../shared/ingest/telemetry/size.js";

const TRACE_LIMIT = { limit: LIMITS.traceSize, measure: addSize };

export const planTraces: Handler = definePlanner(PLAN_TRACES, async ({ platform, run, task }) => {
  const spills = [...(await outputsOf(platform.state, task, FETCH)), await latestLink(platform.state, run)].flatMap(
    (output) => output?.signals ?? [],
  );
  const partitions = await planPartitions(platform.blobs, spills, { bytes: platform.sizes.partitionBytes });
  return fanOut(run, JOIN_TRACES, partitions, PLAN_CASES);
});

export const joinTraces: Handler = defineHandler(JOIN_TRACES, async (partition, context) => {
  const { platform } = context;
  const sessions = openSpill(context, "sessions");
  const rejections: Rejection[] = [];
  const census = emptyCensus();
  const masker = await openMasker(platform, context.run.options.masking);
  const seal = masker?.seal ?? NO_SEAL;
  const schema = seal.opening(signalRecordSchema);
  const groups: SignalRecord[][] = [];
  const ratings: AnchoredRating[] = [];
  const withoutRatings = (record: SignalRecord): SignalRecord[] => {
    if (!("signal" in record)) return [record];
    const taken = takeRatings([record.signal], masker);
    const { source } = record;
    for (const { rating } of taken.ratings) ratings.push(rating);
    for (const { problem } of taken.problems) rejections.push({ formatVersion: FORMAT_VERSION, source, ...problem });
    return taken.signals.map((signal) => ({ source, signal }));
  };
  for (const { records, isTooLarge } of await readGroups(platform.blobs, partition, schema, TRACE_LIMIT)) {
    const traceId = signalsOf(records)[0]?.traceId;
    groups.push(
      isTooLarge
        ? records.map(({ source }) => ({ source, traceId, problem: OVER_LIMIT.traceSize }))
        : records.flatMap(withoutRatings),
    );
  }
  for await (const { group, joined } of joinEach(platform.source, groups, signalsOf, uploadMasker(masker))) {
    const [first] = group;
    if (joined.type === "trace") {
      const record: SessionRecord = { type: "trace", trace: joined.trace };
      await sessions.add(joined.trace.sessionKey, seal.close(record));
    } else if (joined.type === "problem" && first) {
      const traceId = signalsOf(group)[0]?.traceId;
      rejections.push({ formatVersion: FORMAT_VERSION, source: first.source, traceId, ...joined.problem });
      if (joined.coverage) countIn(census, joined.coverage, "unusable");
    } else if (signalsOf(group).length > 0) census.unrelated++;
    for (const { source, traceId, problem } of group.filter((record) => "problem" in record)) {
      rejections.push({ formatVersion: FORMAT_VERSION, source, traceId, ...problem });
    }
  }
  const saved = await save(context, "rejections", rejections);
  const rated = ratings.length > 0 && { ratings: await save(context, "ratings", ratings) };
  return { output: { sessions: await sessions.close(), rejections: saved, census, ...rated } };
});

function signalsOf(records: SignalRecord[]): Signal[] {
  return records.flatMap((record) => ("signal" in record ? [record.signal] : []));
}
