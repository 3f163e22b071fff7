import { resolve } from "node:path";
import type { Scope } from "../../shared/core/model/case.js";
import type { Config } from "../../shared/core/model/config.js";
import type { RunOptions } from "../../shared/core/model/run.js";
import {
  fieldsOf,
  projectInFlags,
  SOURCES,
  type SourceFlags,
  type SourceKey,
} from "../../shared/core/model/sources.js";
import { UsageError } from "../../shared/core/util/errors.js";
import {
  assertEmbeddingsUsable,
  type EmbeddingsFlags,
  parseEmbeddingsSpec,
} from "../../shared/diagnose/embeddings/spec.js";
import { type Choices, DEFAULT_JUDGE_CONTEXT, resolveChoices, withJudge } from "../../shared/engine/runs/choices.js";
import { assertJudgeUsable, DEFAULT_CONCURRENCY, parseJudgeSpec } from "../../shared/evaluate/judge/spec.js";
import { withSecrets } from "../../shared/ingest/masking/options.js";
import { checkSelection, writeBackTo } from "../../shared/ingest/sources/readers.js";

/** The flags that mean the same wherever the run is made. */
interface ChoiceFlags extends SourceFlags, Pick<Choices, "budget" | "judgePrice" | "judgeTier"> {
  scope: Scope;
  metrics?: string[];
  references?: string;
  rubricsFrom?: string;
  importedVerdicts?: true;
  language: string;
  agent?: string[];
  agentVersion?: string[];
  since?: string;
  until?: string;
  id?: string[];
  where?: string[];
  failedWhen?: string[];
  /** The text of the file. */
  failedLabels?: string;
  sample?: number;
  by?: string[];
  votes?: RunOptions["votes"];
  rulebooks?: RunOptions["rulebooks"];
  tools?: RunOptions["tools"];
  mask?: boolean;
  maskField?: string[];
  writeBack?: boolean;
}

/** The flags of an embedded run that a deployment decides for itself. */
export interface EmbeddedFlags extends EmbeddingsFlags {
  config?: string;
  judge?: string;
  judgeUrl?: string;
  concurrency?: number;
  judgeContext?: number;
  buckets?: string;
  allowBucket?: string[];
  keepSecrets?: boolean;
}

/** A dry run calls no judge, and so needs no key. */
export type RunFlags = ChoiceFlags & EmbeddedFlags & { dryRun?: boolean };

export const DECIDED_BY_DEPLOYMENT: Record<keyof EmbeddedFlags, string> = {
  config: "its custom metrics, which `npm run bundle -- --config FILE` builds in",
  judge: "its judge",
  judgeUrl: "its judge",
  concurrency: "how many judge calls are in flight",
  judgeContext: "its judge",
  embeddings: "its embeddings",
  embeddingsUrl: "its embeddings",
  buckets: "which buckets it reads",
  allowBucket: "which buckets it reads",
  keepSecrets: "whether secrets are masked",
};

const LABELS = {
  metrics: "--metrics",
  maskFields: "--mask-field",
  since: "--since",
  until: "--until",
  failedWhen: "--failed-when",
  failedLabels: "--failed-labels",
};

/** The options of an embedded run. `judgeFunction` is the name of one that takes the place of `flags.judge`. */
export function runOptionsOf(
  flags: RunFlags,
  env: NodeJS.ProcessEnv,
  now: number,
  config?: Config,
  judgeFunction?: string,
): RunOptions {
  const choices = choicesOf(flags, now, config);
  const judge = judgeOf(flags, env, judgeFunction);
  if (!judge && (flags.votes || flags.rulebooks))
    throw new UsageError(`${flags.votes ? "--votes" : "--rulebook"} needs a judge. Give --judge.`);
  const embeddings = parseEmbeddingsSpec(flags, env);
  if (embeddings && !flags.dryRun) assertEmbeddingsUsable(embeddings, env);
  return {
    ...withJudge(choices, judge),
    masking: withSecrets(choices.masking, flags.keepSecrets),
    embeddings,
    references: flags.references,
    judgeContext: flags.judgeContext ?? DEFAULT_JUDGE_CONTEXT,
    buckets: flags.buckets && resolve(flags.buckets),
    allowedBuckets: flags.allowBucket?.map(bucketNameOf),
  };
}

function judgeOf(flags: RunFlags, env: NodeJS.ProcessEnv, judgeFunction: string | undefined): RunOptions["judge"] {
  const { judge, judgeUrl: url, concurrency = DEFAULT_CONCURRENCY } = flags;
  if (judgeFunction !== undefined) {
    const stray = (["judgeUrl", "judgePrice", "judgeTier"] as const).find((option) => flags[option] !== undefined);
    if (stray) throw new UsageError(`${stray} does not go with a judge function, which makes its own calls.`);
    return { provider: "function", model: judgeFunction, concurrency };
  }
  const spec = parseJudgeSpec({ judge, url, concurrency }, env);
  if (spec && !flags.dryRun) assertJudgeUsable(spec, env);
  return spec;
}

export function assertInputNamed(inputs: string[], flags: SourceFlags): void {
  if (inputs.length > 0 || projectInFlags(flags)) return;
  const sources = Object.values(SOURCES).map(({ flag }) => `${flag} PROJECT`);
  throw new UsageError(`Name the input: files, folders or gs:// paths, or ${sources.join(" or ")}.`);
}

export function refuseEmbeddedFlags(flags: EmbeddedFlags): void {
  for (const [key, what] of Object.entries(DECIDED_BY_DEPLOYMENT)) {
    if (!(key in flags)) continue;
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    throw new UsageError(
      `${flag} does not apply in the cloud: a deployment's own settings decide ${what}. Leave it out, or give --home DIR to run here.`,
    );
  }
}

export function metricsNamedBy(flags: Pick<ChoiceFlags, "metrics">): string[] | undefined {
  const metrics = flags.metrics?.flatMap((list) => list.split(",")).filter((name) => name.trim() !== "");
  if (metrics?.length === 0) throw new UsageError("--metrics names no metric. Leave it out for the default four.");
  return metrics;
}

export function choicesOf(
  flags: ChoiceFlags,
  now: number,
  config?: Config,
): Choices & Pick<RunOptions, SourceKey | "writeBack" | "customisation" | "masking" | "knownFailures"> {
  const { scope, sample, by, votes, rulebooks, tools, language, since, until, rubricsFrom, importedVerdicts } = flags;
  const cost = { budget: flags.budget, judgePrice: flags.judgePrice, judgeTier: flags.judgeTier };
  const metrics = metricsNamedBy(flags);
  const where = flags.where?.map((condition) => conditionOf(condition, "--where"));
  const filters = { agents: flags.agent, agentVersions: flags.agentVersion, ids: flags.id, since, until, where };
  const project = projectInFlags(flags);
  const choices = {
    ...resolveChoices(
      {
        scope,
        metrics,
        filters,
        sample,
        by,
        votes,
        rulebooks,
        tools,
        language,
        rubricsFrom,
        importedVerdicts,
        failedWhen: flags.failedWhen?.map((condition) => conditionOf(condition, "--failed-when")),
        failedLabels: flags.failedLabels,
        mask: flags.mask,
        maskFields: flags.maskField,
        ...cost,
      },
      now,
      LABELS,
      config,
    ),
    ...fieldsOf(project, undefined),
    writeBack: writeBackTo(project, flags.writeBack, "--write-back"),
  };
  if (project) checkSelection(project, choices.filters);
  return choices;
}

function conditionOf(condition: string, flag: string): { key: string; value: string } {
  const split = condition.indexOf("=");
  if (split < 1) throw new UsageError(`${flag} takes KEY=VALUE, not "${condition}".`);
  return { key: condition.slice(0, split).trim(), value: condition.slice(split + 1).trim() };
}

export function bucketNameOf(given: string): string {
  const name = /^(?:gs:\/\/)?([^/]+)\/?$/.exec(given.trim())?.[1];
  if (!name) throw new UsageError(`--allow-bucket takes a whole bucket, such as my-uploads, not "${given}".`);
  return name;
}
