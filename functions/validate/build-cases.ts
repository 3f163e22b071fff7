import { z } from "zod";
import { caseSchema } from "../../shared/core/model/case.js";
import type { Rejection } from "../../shared/core/model/rejection.js";
import { sumBy } from "../../shared/core/util/collections.js";
import { openCaseBuilder } from "../../shared/engine/case-builder.js";
import { openCaseRules } from "../../shared/engine/files/inputs.js";
import { hasCrowdedBucket } from "../../shared/engine/shuffle/partitions.js";
import { readGroups } from "../../shared/engine/shuffle/read-groups.js";
import { type SessionRecord, sessionRecordSchema } from "../../shared/engine/shuffle/records.js";
import { planPartitions } from "../../shared/engine/shuffle/shuffle.js";
import { defineHandler, definePlanner, type Handler } from "../../shared/engine/tasks/handler.js";
import { latestLink } from "../../shared/engine/tasks/source-links.js";
import { BUILD_CASES, FETCH, JOIN_TRACES, PLAN_CASES, PLAN_SHARDS } from "../../shared/engine/tasks/task-kinds.js";
import { fanOut, outputsOf } from "../../shared/engine/tasks/tasks.js";
import { NO_SEAL } from "../../shared/ingest/masking/seal.js";
import { LIMITS } from "../../shared/ingest/telemetry/limits.js";
import { gatherRatings, openRater, tooManyRatings } from "./ratings.js";
import { sessionLimit, sessionsWithinLimit } from "./sessions.js";

/** Below it, conversations that share an id cannot pass a session's limits together. */
const CROWDED_BYTES = LIMITS.sessionSize.values;

const rebuiltSchema = z.union([
  sessionRecordSchema,
  caseSchema.transform((conversation): SessionRecord => ({ type: "conversation", conversation, format: "Chat" })),
]);

/**
 * Fetch cannot know how many conversations share an id, or which are rated. If they may be too many, or the input has
 * ratings, its cases are built again here.
 */
export const planCases: Handler = definePlanner(PLAN_CASES, async ({ platform, run, task }) => {
  const { state, blobs, sizes } = platform;
  const fetched = await outputsOf(state, task, FETCH);
  const early = fetched.flatMap(({ built }) => built ?? []);
  const earlySpills = early.flatMap(({ cases }) => cases ?? []);
  const joined = await outputsOf(state, task, JOIN_TRACES);
  const ratings = await gatherRatings(
    blobs,
    joined.flatMap((output) => output.ratings ?? []),
  );
  const rebuilds =
    (ratings !== undefined && earlySpills.length > 0) || (await hasCrowdedBucket(blobs, earlySpills, CROWDED_BYTES));
  const sessions = [...fetched, ...joined].map((output) => output.sessions);
  const spills = rebuilds ? [...earlySpills, ...sessions] : sessions;
  const partitions = await planPartitions(blobs, spills, { bytes: sizes.partitionBytes });
  // Cases that never get here were found and left out all the same, and the first task counts them.
  const filtered = rebuilds ? sumBy(early, ({ found, matched }) => found - matched) : 0;
  const unread = filtered + ((await latestLink(state, run))?.unread ?? 0);
  const inputs = partitions.map((partition, index) => ({
    ...partition,
    unread: index === 0 ? unread : 0,
    rebuilds,
    ...(ratings && { ratings: index === 0 ? ratings : { ...ratings, dropped: 0 } }),
  }));
  return fanOut(run, BUILD_CASES, inputs, PLAN_SHARDS);
});

export const buildCases: Handler = defineHandler(BUILD_CASES, async (partition, context) => {
  const { platform, run } = context;
  const rules = await openCaseRules(platform, run);
  const seal = rules.masker?.seal ?? NO_SEAL;
  const { rebuilds, ratings } = partition;
  const rate = await openRater(platform.blobs, ratings?.key, rules.masker);
  const schema = seal.opening(rebuilds ? rebuiltSchema : sessionRecordSchema);
  const builder = openCaseBuilder(context, rules);
  const rejections: Rejection[] = ratings?.dropped ? [tooManyRatings(ratings.dropped)] : [];
  for (const group of await readGroups(platform.blobs, partition, schema, sessionLimit())) {
    for (const session of sessionsWithinLimit(group, rejections)) await builder.add(rate(session));
  }
  const built = await builder.close();
  return { output: { ...built, found: built.found + partition.unread, rejections, rebuilds } };
});
