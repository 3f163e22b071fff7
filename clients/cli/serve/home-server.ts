import { resolve } from "node:path";
import { openHome } from "../../../shared/adapters/local/home.js";
import { yieldingCatalog } from "../../../shared/adapters/local/yielding-catalog.js";
import type { DailyCap } from "../../../shared/core/model/daily-cap.js";
import type { Price } from "../../../shared/core/model/judge.js";
import { projectNamesIn } from "../../../shared/core/model/sources.js";
import type { Log } from "../../../shared/core/ports.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { assertEmbeddingsUsable, parseEmbeddingsSpec } from "../../../shared/diagnose/embeddings/spec.js";
import { DEFAULT_JUDGE_CONTEXT } from "../../../shared/engine/runs/choices.js";
import { serverCapOf } from "../../../shared/engine/runs/request-options.js";
import { checkFunctions, readConfig } from "../../../shared/evaluate/config/read-config.js";
import { findCredentials } from "../../../shared/evaluate/judge/credentials.js";
import { assertJudgeUsable, parseJudgeSpec } from "../../../shared/evaluate/judge/spec.js";
import { namedModelOf } from "../../../shared/experiments/try/agent-model.js";
import { maskingOf, withSecrets } from "../../../shared/ingest/masking/options.js";
import type { Server, ServerSettings } from "../../../shared/live/server.js";
import { createInputSource } from "../../backends/input-source.js";
import { makeOutFolder } from "../../backends/out-folder.js";
import { bucketNameOf, type EmbeddedFlags } from "../../backends/run-options.js";
import { Background } from "./background.js";

export interface HomeServerFlags extends EmbeddedFlags, Partial<DailyCap> {
  home: string;
  allowProject?: string[];
  model?: string;
  modelUrl?: string;
  modelPrice?: Price;
  judgePrice?: Price;
  out?: string;
  mask?: boolean;
  maskField?: string[];
}

export interface OpenServer {
  server: Server;
  /** Absent where runs and background jobs go on by themselves. */
  startWork?(): void;
}

export async function openHomeServer(flags: HomeServerFlags, log: Log): Promise<OpenServer> {
  const settings = await settingsOf(flags, process.env);
  if (flags.out) await makeOutFolder(flags.out);
  const home = { ...openHome(flags.home, { log }), masking: settings.masking };
  const background = new Background(home, flags.out);
  const source = createInputSource({ inputs: [], options: settings }, {});
  const platform = { ...home, source, catalog: yieldingCatalog(home.catalog), queue: background.queue };
  const server = { platform, settings, isInterrupted: background.isInterrupted };
  return { server, startWork: () => background.start(server) };
}

async function settingsOf(flags: HomeServerFlags, env: NodeJS.ProcessEnv): Promise<ServerSettings> {
  const judge = parseJudgeSpec({ judge: flags.judge, url: flags.judgeUrl, concurrency: flags.concurrency }, env);
  if (judge) assertJudgeUsable(judge, env);
  const model = namedModelOf(flags, env);
  if (flags.modelPrice && !model)
    throw new UsageError("--model-price needs --model. For the judge, give --judge-price.");
  if (model) findCredentials(model, env, "MODEL");
  const embeddings = parseEmbeddingsSpec(flags, env);
  if (embeddings) assertEmbeddingsUsable(embeddings, env);
  const config = await readConfig(flags.config, process.cwd());
  if (config)
    await checkFunctions(
      config,
      config.custom.map(({ name }) => name),
    );
  return {
    judge: judge && flags.judgePrice ? { ...judge, price: flags.judgePrice } : judge,
    model,
    judgeContext: flags.judgeContext ?? DEFAULT_JUDGE_CONTEXT,
    ...serverCapOf(flags),
    embeddings,
    masking: withSecrets(maskingOf(flags.mask, flags.maskField, "--mask-field"), flags.keepSecrets),
    config,
    allowedBuckets: flags.allowBucket?.map(bucketNameOf) ?? [],
    buckets: flags.buckets && resolve(flags.buckets),
    traceProjects: flags.allowProject?.flatMap(projectNamesIn) ?? [],
    webhookUrl: env.LOSSMAP_WEBHOOK_URL?.trim() || undefined,
  };
}
