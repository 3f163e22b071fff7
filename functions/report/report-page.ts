import { type Agent, caseSchema } from "../../shared/core/model/case.js";
import { caseResultSchema } from "../../shared/core/model/result.js";
import type { Blobs } from "../../shared/core/ports.js";
import { splitLines } from "../../shared/core/storage/documents.js";
import { groupBy } from "../../shared/core/util/collections.js";
import { parseJson, toJson } from "../../shared/core/util/json.js";
import { readAhead } from "../../shared/core/util/streams.js";
import type { ReportedShard } from "../../shared/engine/tasks/task-kinds.js";
import { copyEmbedder } from "../../shared/ingest/media/embed-copies.js";
import { reportCase, reportClosing, reportOpening } from "../../shared/ui/render-report.js";
import type { ReportIndex } from "../../shared/ui/report/embedded.js";
import { type Candidate, REPORT_LIMITS } from "./selection.js";

const PARALLEL_SHARDS = 4;

/**
 * The report's page, a conversation at a time, so that they are never all in memory.
 * Agents have a budget of their own, for prompts that differ in every case.
 */
export async function* reportPage(
  blobs: Blobs,
  runId: string,
  shards: ReportedShard[],
  chosen: Candidate[],
  lists: Omit<ReportIndex, "detailIds">,
): AsyncGenerator<string> {
  const agents: Agent[] = [];
  const agentIndexes = new Map<string, number>();
  let room = REPORT_LIMITS.conversationBytes / 2;
  const indexOf = (agent: Agent): number => {
    const full = toJson(agent);
    const [kept, json] = agentIndexes.has(full) || full.length <= room ? [agent, full] : [OMITTED_AGENT, ""];
    if (!agentIndexes.has(json)) {
      agentIndexes.set(json, agents.push(kept) - 1);
      room -= json.length;
    }
    return agentIndexes.get(json) ?? 0;
  };

  yield reportOpening();
  const detailIds: string[] = [];
  const withCopies = copyEmbedder(blobs, runId);
  const byShard = groupBy(chosen, ({ shard }) => shards[shard]);
  for await (const found of readAhead(byShard, (entry) => readChosen(blobs, ...entry), PARALLEL_SHARDS)) {
    for (const lines of found) {
      const subject = caseSchema.parse(parseJson(String(lines.subject)));
      const result = caseResultSchema.parse(parseJson(String(lines.result)));
      const indexes = Object.entries(subject.agents).map(([name, agent]) => [name, indexOf(agent)]);
      const messages = await withCopies(subject.messages);
      const detail = { case: { ...subject, messages, agents: Object.fromEntries(indexes) }, result };
      yield reportCase(detail, detailIds.push(subject.id) - 1);
    }
  }
  yield reportClosing({ ...lists, detailIds }, agents);
}

/** The lines of the chosen cases. They wait as bytes, which take far less memory than what they parse to. */
async function readChosen(
  blobs: Blobs,
  shard: ReportedShard | undefined,
  chosen: Candidate[],
): Promise<{ subject?: Buffer; result?: Buffer }[]> {
  if (!shard?.cases) return [];
  const linesOf = (key: string): Promise<Buffer[]> => blobs.read(key).then(splitLines);
  const [cases, results] = await Promise.all([linesOf(shard.cases), linesOf(shard.results)]);
  return chosen.map(({ line }) => ({ subject: cases[line], result: results[line] }));
}

const OMITTED_AGENT: Agent = {
  description: "Its instructions and tools are left out to keep this report small. They are in cases.jsonl.",
  instructions: null,
  tools: null,
};
