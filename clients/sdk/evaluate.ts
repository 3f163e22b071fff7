import type { z } from "zod";
import { bySource, orSources } from "../../shared/core/model/sources.js";
import { toJsonLines } from "../../shared/core/storage/documents.js";
import { messageOf, UsageError } from "../../shared/core/util/errors.js";
import { newRunId } from "../../shared/engine/runs/run-ids.js";
import { readSuppliedTools } from "../../shared/ingest/doctor/supplied-tools.js";
import type { StartFlags } from "../backends/backend.js";
import { readTextFile } from "../cli/files.js";
import { readMetrics } from "./define-metric.js";
import { withOwnErrors } from "./errors.js";
import { follow } from "./follow.js";
import { evaluateSchema, parseOptions } from "./options.js";
import { refuseInCloud } from "./refuse-in-cloud.js";
import type { EvaluateOptions, Evaluation } from "./types/index.cjs";
import { chooseBackend } from "./with-backend.js";

type Options = z.infer<typeof evaluateSchema>;

export function evaluate(given: EvaluateOptions): Promise<Evaluation> {
  return withOwnErrors(async () => {
    const options = parseOptions(evaluateSchema, given);
    const { files, conversations, judge } = options;
    const projects = Object.values(bySource((_, key) => options[key]));
    if ([files, conversations, ...projects].filter((input) => input !== undefined).length !== 1)
      throw new UsageError(`Give one input: ${orSources("files", "conversations")}.`);
    const metrics = readMetrics(options.metrics ?? []);
    const failedLabels = options.failedLabels && (await readTextFile(options.failedLabels));
    const flags = {
      ...flagsOf(options),
      failedLabels,
      metrics: options.metrics && metrics.names,
      custom: metrics.custom,
    };
    const where = chooseBackend(options);
    if (where.cloud !== undefined) refuseInCloud({ ...flags, judge }, metrics);

    const code = { judge: typeof judge === "object" ? judge : undefined, functions: metrics.functions };
    return follow(where, options, code, (backend) => backend.start(newRunId(), files ?? [], flags), { create: true });
  });
}

/** Most options are the command's flags under the same names. */
export function flagsOf({
  filters = {},
  conversations,
  judge,
  tools,
  allowBuckets,
  maskFields,
  failedWhen,
  ...same
}: Options): StartFlags {
  return {
    ...same,
    metrics: undefined,
    scope: same.scope ?? "session",
    language: same.language ?? process.env.LOSSMAP_LANGUAGE ?? "English",
    judge: typeof judge === "string" ? judge : undefined,
    tools: tools && readSuppliedTools(tools),
    allowBucket: allowBuckets,
    maskField: maskFields,
    agent: filters.agents,
    agentVersion: filters.agentVersions,
    id: filters.ids,
    since: filters.since,
    until: filters.until,
    where: filters.where && conditionsOf(filters.where),
    failedWhen: failedWhen && conditionsOf(failedWhen),
    converted: conversations?.map(lineOf).join(""),
  };
}

function conditionsOf(attributes: Record<string, unknown>): string[] {
  return Object.entries(attributes).flatMap(([key, values]) => [values].flat().map((value) => `${key}=${value}`));
}

function lineOf(conversation: unknown, index: number): string {
  try {
    return toJsonLines([conversation]);
  } catch (error) {
    throw new UsageError(`conversations[${index}] cannot be written as JSON. Does it hold itself? ${messageOf(error)}`);
  }
}
