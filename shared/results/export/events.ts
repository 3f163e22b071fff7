/** OpenTelemetry's `gen_ai.evaluation.result` events, as OTLP/JSON with one export request a line. */
import { isUnderReview } from "../../core/conversation/view.js";
import type { ClusterStatus } from "../../core/model/cluster.js";
import type { Message } from "../../core/model/message.js";
import type { Loss } from "../../core/model/result.js";
import type { Run } from "../../core/model/run.js";
import { toJson } from "../../core/util/json.js";
import type { EvaluatedCase } from "../../engine/files/result-files.js";
import { type Exporter, LINES_TYPE, outcomeOf } from "./exporter.js";
import { type Finding, findingsOf } from "./findings.js";

const INFO = { severityNumber: 9, severityText: "INFO" };
const TRACE_ID = /^[\da-f]{32}$/i;
const SPAN_ID = /^[\da-f]{16}$/i;

function attributesOf(values: Record<string, string | number | null | undefined>): unknown[] {
  return Object.entries(values).flatMap(([key, value]) => {
    if (value === null || value === undefined) return [];
    return [{ key, value: typeof value === "number" ? { doubleValue: value } : { stringValue: value } }];
  });
}

function isTraced({ traceId, spanId }: Message): boolean {
  return TRACE_ID.test(traceId ?? "") && SPAN_ID.test(spanId ?? "");
}

/** The event belongs to the operation that was evaluated: that of the first loss, or else the agent's last. */
function operationOf(
  { messages, traceIds }: EvaluatedCase["case"],
  loss: Loss | undefined,
): { traceId?: string; spanId?: string; responseId?: string } {
  const lost = loss?.step ? messages[loss.step.message] : undefined;
  const candidates = [...(lost ? [lost] : []), ...messages.filter(isUnderReview).reverse()];
  const traced = candidates.find(isTraced);
  return {
    traceId: traced?.traceId ?? traceIds.findLast((id) => TRACE_ID.test(id)),
    spanId: traced?.spanId ?? undefined,
    responseId: (traced ?? candidates[0])?.responseId,
  };
}

function eventOf(
  run: Run,
  subject: EvaluatedCase["case"],
  { metric, score, losses: [loss], diagnosis }: Finding,
  statuses: Map<string, ClusterStatus>,
): unknown {
  const { responseId, ...span } = operationOf(subject, loss);
  const time = `${Date.parse(run.createdAt)}000000`;
  return {
    timeUnixNano: time,
    observedTimeUnixNano: time,
    ...INFO,
    eventName: "gen_ai.evaluation.result",
    ...span,
    attributes: attributesOf({
      "gen_ai.evaluation.name": metric,
      "gen_ai.evaluation.score.value": score.score,
      "gen_ai.evaluation.score.label": score.passed === null ? null : outcomeOf(score),
      "gen_ai.evaluation.explanation": loss ? `${score.reason} ${loss.rationale}` : score.reason,
      "error.type": score.status === "error" ? (score.code ?? "_OTHER") : null,
      "gen_ai.response.id": responseId,
      "gen_ai.conversation.id": subject.conversationId,
      "gen_ai.agent.name": subject.agent,
      "gen_ai.agent.version": subject.agentVersion,
      "lossmap.run.id": run.id,
      "lossmap.case.id": subject.id,
      "lossmap.basis": score.basis,
      "lossmap.pattern": loss?.pattern,
      "lossmap.cluster.id": loss?.clusterId,
      "lossmap.cluster.status": loss && statuses.get(loss.clusterId),
      "lossmap.mistake": loss?.mistake,
      "lossmap.diagnosis.summary": diagnosis?.summary,
      "lossmap.diagnosis.blame": diagnosis?.blame,
      "lossmap.diagnosis.cluster.id": diagnosis?.clusterId,
    }),
  };
}

export const events: Exporter = {
  suffix: ".otlp.jsonl",
  mediaType: LINES_TYPE,
  async *write({ run, clusters, isWhole, cases }): AsyncGenerator<string> {
    const statuses = new Map(clusters.map(({ id, status }) => [id, status]));
    const resource = { attributes: attributesOf({ "service.name": "lossmap" }) };
    for await (const each of cases()) {
      const logRecords = findingsOf(each.result, isWhole ? undefined : clusters)
        .filter(({ score }) => score.status !== "skipped")
        .map((finding) => eventOf(run, each.case, finding, statuses));
      if (logRecords.length === 0) continue;
      yield `${toJson({ resourceLogs: [{ resource, scopeLogs: [{ scope: { name: "lossmap" }, logRecords }] }] })}\n`;
    }
  },
};
