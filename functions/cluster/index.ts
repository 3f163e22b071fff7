import { findCauses } from "../../shared/diagnose/causes/find-causes.js";
import { signatureCountSchema } from "../../shared/diagnose/signature.js";
import { readHistory, saveHistory } from "../../shared/engine/files/cluster-history.js";
import { readGroups } from "../../shared/engine/shuffle/read-groups.js";
import { planPartitions } from "../../shared/engine/shuffle/shuffle.js";
import {
  defineHandler,
  definePlanner,
  type Handler,
  openEmbed,
  openJudge,
  receiptOf,
  save,
} from "../../shared/engine/tasks/handler.js";
import {
  CLASSIFY,
  CLUSTER,
  PLAN_CLUSTERS,
  PLAN_WRITE_BACK,
  REPORT_RUN,
  REPORT_SHARD,
  SETTLE_CLUSTERS,
} from "../../shared/engine/tasks/task-kinds.js";
import { fanOut, newTask, outputsOf } from "../../shared/engine/tasks/tasks.js";
import { settle } from "./settle.js";

const planClusters = definePlanner(PLAN_CLUSTERS, async ({ platform, run, task }) => {
  const shards = await outputsOf(platform.state, task, CLASSIFY);
  const spills = shards.map(({ signatures }) => signatures);
  const partitions = await planPartitions(platform.blobs, spills, { bytes: platform.sizes.partitionBytes });
  await saveHistory(platform, run);
  const after = { group: SETTLE_CLUSTERS.name, count: 1 };
  return [
    // With no shard to wait for, the report would be due before the clusters are settled.
    ...(shards.length > 0
      ? fanOut(run, REPORT_SHARD, shards, run.options.writeBack ? PLAN_WRITE_BACK : REPORT_RUN, after)
      : [newTask(run, REPORT_RUN, null, { after })]),
    ...fanOut(run, CLUSTER, partitions, SETTLE_CLUSTERS),
  ];
});

/** A partition holds every mistake of its agents, or with no judge of its structures. */
const clusterMistakes = defineHandler(CLUSTER, async (partition, context) => {
  const { platform, run } = context;
  const { language, judgeContext: contextTokens } = run.options;
  const counts = (await readGroups(platform.blobs, partition, signatureCountSchema)).flatMap(({ records }) => records);
  const known = [...(await readHistory(platform.blobs, run)).values()];
  const judge = openJudge(context);
  const { causes, ...errors } = await findCauses(counts, known, {
    embed: openEmbed(context),
    grouper: judge ? { judge, language, contextTokens } : undefined,
  });
  return {
    output: { causes: await save(context, "causes", causes), ...errors, receipt: await receiptOf(context, judge) },
  };
});

export const CLUSTER_HANDLERS: Handler[] = [planClusters, clusterMistakes, settle];
