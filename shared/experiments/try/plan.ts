import type { Tool } from "../../core/model/case.js";
import type { Cluster } from "../../core/model/cluster.js";
import { blameOfPattern } from "../../core/model/diagnosis.js";
import { type JudgeSpec, modelNameOf, type Price } from "../../core/model/judge.js";
import type { RunOptions } from "../../core/model/run.js";
import { FieldError, UsageError } from "../../core/util/errors.js";
import { AT_FAULT } from "../../core/wording/causes.js";
import { type ReportedRun, readClusters } from "../../engine/files/result-files.js";
import type { Platform } from "../../engine/platform.js";
import { assertBudgetUsable } from "../../evaluate/judge/budget.js";
import { hasPrice } from "../../evaluate/judge/cost.js";
import { DEFAULT_CONCURRENCY } from "../../evaluate/judge/spec.js";
import { openMasker } from "../../ingest/masking/open-masker.js";
import { agentModelOf, recordedModelOf } from "./agent-model.js";
import { recordedFault } from "./by-code.js";
import { mistakeSites, passingSites } from "./choose.js";
import { applyEdit, type Edit } from "./edit.js";
import type { Obstacle, Site } from "./sites.js";
import { FEWEST_CASES } from "./verdict.js";

const DEFAULT_SAMPLE = 20;
const DEFAULT_REPEATS = 3;
const MOST_PRACTISED = 8;

export interface TrialRequest {
  clusterId: string;
  /** The agent's whole new instructions, or all its tools. With neither, the cluster's suggestion is tried. */
  instructions?: string;
  tools?: Tool[];
  /** Who plays the agent: a spec, or PROVIDER:MODEL. By default $LOSSMAP_MODEL, or else the traces' own. */
  model?: JudgeSpec | string;
  modelUrl?: string;
  modelPrice?: Price;
  /** By default the run's, and only where the checks are not enough. */
  judge?: JudgeSpec | null;
  improve?: boolean;
  /** The most cases of the cluster, and the most that had passed. */
  sample?: number;
  /** The replays of each case on each side. */
  repeats?: number;
  concurrency?: number;
  /** In US dollars, for the model and the judge together. */
  budget?: number;
}

export interface Plan {
  run: ReportedRun;
  cluster: Cluster;
  options: RunOptions;
  edit: Edit;
  model: JudgeSpec;
  judge: JudgeSpec | null;
  budget: number | undefined;
  repeats: number;
  /** The cases of the final figure: the cluster's, and then those that had passed. */
  sites: Site[];
  heldOut: boolean;
  /** The cases that `improve` may see. Empty without it. */
  practice: Site[];
  notes: string[];
}

/** Chooses the cases and the models, and asks nobody. Throws a `UsageError` that says why a fix cannot be tried. */
export async function planTrial(
  platform: Pick<Platform, "blobs" | "catalog" | "clock">,
  run: ReportedRun,
  request: TrialRequest,
  env: NodeJS.ProcessEnv,
): Promise<Plan> {
  const { sample = DEFAULT_SAMPLE, repeats = DEFAULT_REPEATS, improve, budget } = request;
  const cluster = await triableCluster(platform, run, request.clusterId);
  const edit = await editOf(platform, run, cluster, request);
  const ownJudge = run.options.judge?.provider === "function" ? null : run.options.judge;
  const available = request.judge === undefined ? ownJudge : request.judge;
  if (improve && !available) throw new UsageError("--improve needs a judge. Add --judge PROVIDER:MODEL.");

  function obstacleIn(site: Site): Obstacle | undefined {
    if (site.check === "tool_error" && recordedFault(site)?.blame === "tool")
      return "a tool broke, and a replay would only give its recorded error again";
    if (site.loss && !site.check && !available) return "only a judge can tell this mistake (add --judge)";
    return applyEdit(site.definition, edit)
      ? undefined
      : "the recorded instructions and tools lack the text that the edit changes";
  }
  const seenIds = new Set([...cluster.examples.map(({ caseId }) => caseId), ...(cluster.writtenFrom ?? [])]);
  const most = sample + seenIds.size + MOST_PRACTISED;
  const { sites: all, leftOut } = await mistakeSites(platform.blobs, run, cluster, { most, obstacleIn });
  if (!all[0]) throw new UsageError(["No case of this cluster can be replayed.", ...leftOut].join(" "));
  const { own, practice, heldOut } = split(all, seenIds, improve);
  const wanted = { author: all[0].author, most: sample + practice.length, obstacleIn };
  const passing = await passingSites(platform.blobs, run, cluster, wanted);
  const practisedPassing = passing.splice(0, Math.min(practice.length, Math.floor(passing.length / 3)));

  const needsJudge = request.judge !== undefined || improve || all.some(({ check }) => !check);
  const concurrency = request.concurrency ?? Math.min(available?.concurrency ?? Infinity, DEFAULT_CONCURRENCY);
  const judge = needsJudge && available ? { ...available, concurrency } : null;
  const recorded = recordedModelOf(all);
  const model =
    typeof request.model === "object"
      ? request.model
      : agentModelOf({ ...request, model: request.model }, recorded, env);
  await assertBudgetUsable({ ...run.options, budget, judge }, platform.clock.now());
  if (budget !== undefined && !(await hasPrice(model, platform.clock.now()))) {
    const problem = `The price of ${modelNameOf(model)} is unknown, and a budget needs one. Give --model-price IN,OUT.`;
    throw new FieldError("budget", problem);
  }

  const notes = [
    !heldOut && "The cluster has too few cases to leave out its examples, so the result may not hold for others.",
    passing.length === 0 && "No case that had passed could be replayed, so harm to other cases was not tested.",
    recorded &&
      !recorded.endsWith(model.model) &&
      `The traces are of ${recorded}, so the result may not hold for the agent's own model.`,
    !recorded &&
      typeof request.model === "object" &&
      "The traces do not say which model the agent used, and the result may not hold for another.",
    edit.instructions !== undefined &&
      new Set(own.map(({ definition }) => definition.instructions)).size > 1 &&
      "The recorded instructions differ from case to case, and yours replaced them whole in each.",
    ...leftOut,
  ].filter((note) => typeof note === "string");
  return {
    ...{ run, cluster, options: run.options, edit, model, judge, budget, repeats, heldOut, notes },
    sites: [...own.slice(0, sample), ...passing.slice(0, sample)],
    practice: [...practice, ...practisedPassing],
  };
}

async function triableCluster({ blobs }: Pick<Platform, "blobs">, run: ReportedRun, id: string): Promise<Cluster> {
  const cluster = (await readClusters(blobs, run)).find((each) => each.id === id.trim().toLowerCase());
  if (!cluster) throw new UsageError(`The run ${run.name} has no cluster "${id}". Its list of clusters has their ids.`);
  if (cluster.oneOffs) throw new UsageError("This cluster gathers one-offs, which have no one cause to fix.");
  const blame = cluster.blame ?? blameOfPattern(cluster.pattern);
  if (blame !== "tool" && blame !== "data") return cluster;
  throw new UsageError(
    `This cluster is the fault of ${AT_FAULT[blame]}. A replay runs no tool and gets the recorded results, so it cannot test a fix for that.`,
  );
}

/** The user's own text is masked as the run's cases were, before it is sent or stored. */
async function editOf(
  platform: Pick<Platform, "catalog">,
  run: ReportedRun,
  { suggestion, tool, parameter }: Cluster,
  { instructions, tools }: TrialRequest,
): Promise<Edit> {
  if (instructions !== undefined || tools) {
    const text = instructions?.replace(/\r\n?/g, "\n").trim();
    if (text === "") throw new UsageError("The instructions are empty. Give the agent's whole new instructions.");
    const masker = await openMasker(platform, run.options.masking);
    return {
      instructions: text && (masker?.text(text) ?? text),
      tools: masker?.value(tools, "schema") ?? tools,
      changes: [],
    };
  }
  const { target, current = null, proposed } = suggestion ?? {};
  if (target && proposed && target !== "tool_code" && target !== "data")
    return { changes: [{ target, current, proposed, tool, parameter }] };
  throw new UsageError(
    `This cluster has no suggested edit of the agent's instructions or tools${target ? ", only one of code or data, which a replay cannot test" : ""}. At a terminal, give your own with --instructions FILE or --tools FILE.`,
  );
}

/** Keeps the cases that the edit was written from, or will be revised on, out of the final figure. */
function split(
  all: Site[],
  seenIds: Set<string>,
  improve = false,
): Pick<Plan, "practice" | "heldOut"> & { own: Site[] } {
  const seen = all.filter((site) => seenIds.has(site.case.id));
  const unseen = all.filter((site) => !seenIds.has(site.case.id));
  const spare = unseen.length - FEWEST_CASES;
  if (!improve) return { own: spare >= 0 ? unseen : all, practice: [], heldOut: spare >= 0 };
  const wanted = Math.min(MOST_PRACTISED, Math.ceil(all.length / 3));
  const practice = [...seen, ...unseen.splice(0, Math.max(0, Math.min(spare, wanted - seen.length)))];
  if (spare >= 0 && practice.length > 0) return { own: unseen, practice, heldOut: true };
  throw new UsageError(
    `--improve needs some cases to revise on, and ${FEWEST_CASES} others for the final figure. This cluster has ${all.length} that can be replayed, and ${seen.length} of them are its examples. Evaluate more conversations, or leave out --improve.`,
  );
}
