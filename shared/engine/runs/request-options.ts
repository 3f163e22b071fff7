import type { Settings } from "../../core/deployment.js";
import { type DailyCap, SERVER_CAP } from "../../core/model/daily-cap.js";
import type { RunRequest } from "../../core/model/request.js";
import type { RunOptions } from "../../core/model/run.js";
import { fieldsOf, type Project } from "../../core/model/sources.js";
import { FieldError } from "../../core/util/errors.js";
import { bothMaskings } from "../../ingest/masking/options.js";
import { askedProject, checkSelection, writeBackTo } from "../../ingest/sources/readers.js";
import { DEFAULT_JUDGE_CONTEXT, resolveChoices, withJudge } from "./choices.js";
import { inField } from "./fields.js";

const LABELS = {
  metrics: "metrics",
  maskFields: "maskFields",
  since: "filters.since",
  until: "filters.until",
  failedWhen: "failedWhen",
  failedLabels: "failedLabels",
};

/** What a deployment or a server decides for every run. No request can change it. */
export type RunPolicy = Pick<Settings, "judge" | "config" | "traceProjects" | "maxCases"> &
  Partial<Pick<RunOptions, "judgeContext" | "buckets" | "embeddings" | "masking"> & DailyCap>;

/** What all the paid work of a server or a deployment shares. */
export function serverCapOf({
  dailyBudget = SERVER_CAP.dailyBudget,
  dailyCalls = SERVER_CAP.dailyCalls,
}: Partial<DailyCap>): DailyCap {
  return { dailyBudget, dailyCalls };
}

/** `time` is the moment from which the request's ages count. */
export function requestOptions(policy: RunPolicy, request: Partial<RunRequest>, time: number): RunOptions {
  const { judge, judgeContext = DEFAULT_JUDGE_CONTEXT, buckets, config, maxCases } = policy;
  const project = askedProject(request.source ?? {}, "source.");
  if (project) checkProject(policy, `source.${project.source}.project`, project);
  const choices = resolveChoices(request, time, LABELS, config);
  const options = {
    ...withJudge(choices, judge),
    masking: bothMaskings(policy.masking, choices.masking),
    sample: request.sample ?? maxCases,
    references: request.references,
    ...fieldsOf(project, undefined),
    writeBack: writeBackTo(project, request.writeBack, "writeBack"),
    judgeContext,
    embeddings: policy.embeddings,
    dailyCaps: [serverCapOf(policy)],
    buckets,
  };
  try {
    if (project) checkSelection(project, options.filters);
  } catch (error) {
    // The project is an allowed one, so only the selection can be wrong.
    throw inField(LABELS.since, error);
  }
  return options;
}

export function checkProject({ traceProjects }: RunPolicy, field: string, { name, title, prefix }: Project): void {
  if (traceProjects.includes(name)) return;
  throw new FieldError(
    field,
    `That project's ${title} may not be read. Start lossmap serve with --allow-project ${prefix}PROJECT, ` +
      "or add it to a deployment's Terraform variables (LOSSMAP_TRACE_PROJECTS).",
  );
}
