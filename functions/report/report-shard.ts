import { LRUCache } from "lru-cache";
import { z } from "zod";
import { FORMAT_VERSION } from "../../shared/core/model/format.js";
import { clusterIdsOf } from "../../shared/core/model/report.js";
import type { Blobs } from "../../shared/core/ports.js";
import { readDocument, splitLines, toJsonLines } from "../../shared/core/storage/documents.js";
import { dismissLosses } from "../../shared/diagnose/dismiss.js";
import { type Assignment, assignmentSchema, classifiedCaseSchema } from "../../shared/engine/files/shards.js";
import { defineHandler, type Handler, save, type TaskContext } from "../../shared/engine/tasks/handler.js";
import { REPORT_SHARD, SETTLE_CLUSTERS } from "../../shared/engine/tasks/task-kinds.js";
import { outputsOf } from "../../shared/engine/tasks/tasks.js";
import { metricsOf } from "../../shared/evaluate/metrics/registry.js";
import { rowOf } from "./rows.js";

const classifiedSchema = z.array(classifiedCaseSchema);
const answerKeysSchema = z.array(z.string());

/** By signature. Every shard of a run needs the same ones, so tasks that overlap share one reading. */
const recentAssignments = new LRUCache<string, Map<string, Assignment>, Blobs>({
  max: 1,
  async fetchMethod(key, _stale, { context: blobs }) {
    const assignments = await readDocument(blobs, key, z.array(assignmentSchema));
    return new Map(assignments.flatMap((cluster) => cluster.signatureIds.map((id) => [id, cluster])));
  },
  ignoreFetchAbort: true,
});

/** Writes the shard's part of each result file. */
export const reportShard: Handler = defineHandler(REPORT_SHARD, async (shard, context) => {
  const { blobs } = context.platform;
  const clusterOf = await recentAssignments.forceFetch((await settledClusters(context)).assignments, {
    context: blobs,
  });
  const metrics = metricsOf(context.run.options);
  const reported = (await readDocument(blobs, shard.classified, classifiedSchema)).map(({ headline, result }) => {
    const own = new Map<string | null, Assignment>();
    for (const named of [...result.losses, ...(result.diagnosis ? [result.diagnosis] : [])]) {
      if (named.clusterId === null) continue;
      const cluster = clusterOf.get(named.clusterId);
      if (!cluster) throw new Error("A mistake was put in no cluster.");
      named.clusterId = cluster.id;
      own.set(cluster.id, cluster);
    }
    const isDismissed = (id: string | null): boolean => own.get(id)?.dismissedFor.includes(headline.agent) ?? false;
    const kept = dismissLosses(result, metrics, isDismissed);
    const row = rowOf({ headline, result: kept }, metrics, (id) => own.get(id)?.metric);
    return { result: kept, row: { ...row, dismissed: clusterIdsOf(result).filter(isDismissed) } };
  });

  const results = `${context.folder}results.jsonl`;
  const content = Buffer.from(toJsonLines(reported.map(({ result }) => result)));
  await blobs.create(results, content);
  const [caseLines, resultLines] = [shard.cases ? splitLines(await blobs.read(shard.cases)) : [], splitLines(content)];
  const rows = await save(
    context,
    "rows",
    reported.map(({ row }, at) => ({
      ...row,
      lineBytes: { case: caseLines[at]?.length, result: resultLines[at]?.length },
    })),
  );
  return { output: { cases: shard.cases, results, answers: await listAnswers(context, shard.answers), rows } };
});

export async function settledClusters({
  platform,
  task,
}: TaskContext): Promise<z.infer<typeof SETTLE_CLUSTERS.output>> {
  const [settled] = await outputsOf(platform.state, task, SETTLE_CLUSTERS);
  if (!settled) throw new Error("The run has no clusters to report.");
  return settled;
}

/** Writes a part of answers.jsonl from tasks' receipts, and returns its key. */
export async function listAnswers({ platform: { blobs }, folder }: TaskContext, receipts: string[]): Promise<string> {
  const keys = await Promise.all(receipts.map((key) => readDocument(blobs, key, answerKeysSchema)));
  const part = `${folder}answers.jsonl`;
  await blobs.create(part, toJsonLines(keys.flat().map((key) => ({ formatVersion: FORMAT_VERSION, key }))));
  return part;
}
