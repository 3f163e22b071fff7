import { resolve } from "node:path";
import { MOST_SAMPLED_BYTES, sampleFiles } from "../../functions/trigger/sample-files.js";
import { STANDARD_INPUT } from "../../shared/adapters/local/file-source.js";
import type { Input, RunOptions } from "../../shared/core/model/run.js";
import { projectOf } from "../../shared/core/model/sources.js";
import type { Source } from "../../shared/core/ports.js";
import { requestOptions } from "../../shared/engine/runs/request-options.js";
import { listInputs } from "../../shared/engine/runs/start-run.js";
import { readConfig } from "../../shared/evaluate/config/read-config.js";
import { assertBudgetUsable } from "../../shared/evaluate/judge/budget.js";
import { previewRules } from "../../shared/ingest/cases.js";
import { readEvalSet } from "../../shared/ingest/telemetry/references/eval-set.js";
import {
  type CaseSample,
  type Estimate,
  estimateRun,
  SAMPLED_CASES,
} from "../../shared/results/estimate/estimate-run.js";
import type { BackendFlags, StartFlags } from "./backend.js";
import { createInputSource } from "./input-source.js";
import { requestChoicesOf } from "./request-choices.js";
import { runOptionsOf } from "./run-options.js";

type Flags = StartFlags & BackendFlags;

/** The options that a run would have if it were started with these flags. */
export async function previewOptions(flags: Flags): Promise<RunOptions> {
  const now = Date.now();
  const options =
    flags.cloud === undefined
      ? runOptionsOf(flags, process.env, now, await readConfig(flags.config, process.cwd()))
      : await deploymentOptions(flags.cloud, flags, now);
  await assertBudgetUsable(options, now);
  return options;
}

/** Calls no judge, and writes nothing to a home or a deployment. */
export async function estimateStart(inputs: string[], options: RunOptions, flags: Flags): Promise<Estimate> {
  // Counting a source's traces would spend the quota that the run needs.
  const sample = projectOf(options) ? { count: null, cases: [] } : await sampleInputs(inputs, options, flags);
  return estimateRun(sample, options, Date.now());
}

async function deploymentOptions(deployment: string, flags: Flags, now: number): Promise<RunOptions> {
  const { connect } = await import("./cloud-backend.js");
  const { readSharedSettings } = await import("../../functions/api/deployment.js");
  const choices = requestChoicesOf(flags, now);
  const cloud = await connect(deployment);
  const settings = await readSharedSettings(cloud.state).finally(() => cloud.close());
  return requestOptions(settings, choices, now);
}

async function sampleInputs(inputs: string[], options: RunOptions, flags: Flags): Promise<CaseSample> {
  const { home, out, references } = flags;
  const ignored = [home, out ?? home, options.buckets ?? home].map((path) => resolve(path));
  const files = createInputSource({ inputs, options }, { ignored });
  // Saving it would leave personal data on the disk, unmasked.
  const source = inputs.includes(STANDARD_INPUT) ? await withStartOfInput(files, MOST_SAMPLED_BYTES) : files;
  const evalSet =
    references === undefined
      ? undefined
      : await readEvalSet(createInputSource({ inputs: [references], options }, {}), references);
  return sampleFiles(source, await listInputs(source, inputs), previewRules(options, evalSet), SAMPLED_CASES);
}

/** The source, and standard input as a file of its full size that opens to its first `mostBytes`, held in memory. */
async function withStartOfInput(source: Source, mostBytes: number): Promise<Source> {
  const held: Buffer[] = [];
  const input: Input = { name: "standard input", location: STANDARD_INPUT, bytes: 0 };
  for await (const chunk of process.stdin) {
    if (input.bytes < mostBytes) held.push(chunk);
    input.bytes += chunk.length;
  }
  return {
    list: async (name) => (name === STANDARD_INPUT ? [input] : source.list(name)),
    async *open(location: string, start = 0): AsyncGenerator<Buffer> {
      if (location !== STANDARD_INPUT) return yield* source.open(location, start);
      let offset = 0;
      for (const chunk of held) {
        if (offset + chunk.length > start) yield chunk.subarray(Math.max(0, start - offset));
        offset += chunk.length;
      }
    },
  };
}
