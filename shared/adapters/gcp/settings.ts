import { z } from "zod";
import { type Settings, TRACING_MODES } from "../../core/deployment.js";
import { projectNamed, projectNamesIn } from "../../core/model/sources.js";
import { parseEmbeddingsSpec } from "../../diagnose/embeddings/spec.js";
import { parseJudgeSpec } from "../../evaluate/judge/spec.js";
import { maskingOf, withSecrets } from "../../ingest/masking/options.js";
import { READERS } from "../../ingest/sources/readers.js";
import { httpUrl, listOf, readEnvironment } from "./environment.js";

const NOT_A_COUNT = "must be a whole number from 1 up";
const NOT_DOLLARS = "must be US dollars above 0, such as 20 or 0.50";
const count = z.coerce.number(NOT_A_COUNT).int(NOT_A_COUNT).positive(NOT_A_COUNT);
const project = z
  .string("is not set. Set it to the id of the deployment's Google Cloud project")
  .regex(/^[a-z][a-z0-9.:-]*$/, "takes project ids, such as my-project-123");
const traceProject = z.string().refine((name) => {
  const { source, id } = projectNamed(name);
  return READERS[source].projectId.pattern.test(id);
}, "takes project ids, such as my-project-123, langfuse:shop or phoenix:shop");
const bucket = z
  .string()
  .transform((name) => name.replace(/^gs:\/\/|\/$/g, ""))
  .pipe(z.string().regex(/^[a-z0-9][a-z0-9._-]+$/, "takes names of whole buckets, such as my-traces,my-logs"));

const environmentSchema = z.object({
  LOSSMAP_PROJECT: project,
  LOSSMAP_PREFIX: z
    .string()
    .regex(/^[a-z][a-z0-9-]*$/, "takes lower-case letters, digits and hyphens")
    .default("lossmap"),
  LOSSMAP_ALLOWED_BUCKETS: listOf(bucket),
  LOSSMAP_OUTPUT_BUCKETS: listOf(bucket),
  LOSSMAP_TRACE_PROJECTS: z.string().default("").transform(projectNamesIn).pipe(z.array(traceProject)),
  LOSSMAP_RETENTION_DAYS: count.default(30),
  LOSSMAP_MAX_CASES: count.optional(),
  LOSSMAP_DAILY_BUDGET: z.coerce.number(NOT_DOLLARS).positive(NOT_DOLLARS).optional(),
  LOSSMAP_DAILY_CALLS: count.optional(),
  LOSSMAP_MASK: z.stringbool("must be true or false").optional(),
  LOSSMAP_KEEP_SECRETS: z.stringbool("must be true or false").optional(),
  LOSSMAP_MASK_FIELDS: listOf(z.string()),
  LOSSMAP_CONCURRENCY: count.optional(),
  LOSSMAP_JUDGE_PRICE: z
    .string()
    .regex(/^\d*\.?\d+ *, *\d*\.?\d+$/, "takes US dollars for a million tokens in and out, such as 0.30,2.50")
    .transform((text) => ({ input: Number(text.split(",")[0]), output: Number(text.split(",")[1]) }))
    .optional(),
  LOSSMAP_EMBEDDINGS: z
    .string()
    .refine(
      (name) => !/^local\b/i.test(name),
      "takes gemini:MODEL or openai:MODEL in the cloud, which has no local model",
    )
    .optional(),
  LOSSMAP_WEBHOOK_URL: httpUrl.optional(),
  LOSSMAP_TRACING: z
    .string()
    .toLowerCase()
    .pipe(z.enum(TRACING_MODES, `must be one of ${TRACING_MODES.join(", ")}`))
    .default("off"),
  LOSSMAP_PIECE_BYTES: count.default(64 * 2 ** 20),
  LOSSMAP_PARTITION_BYTES: count.default(8 * 2 ** 20),
  LOSSMAP_SHARD_CASES: count.default(50),
  LOSSMAP_STORAGE_ENDPOINT: httpUrl.optional(),
  LOSSMAP_MONITORING_ENDPOINT: httpUrl.optional(),
  PUBSUB_EMULATOR_HOST: z.string().optional(),
  FIRESTORE_EMULATOR_HOST: z.string().optional(),
});

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const data = readEnvironment(environmentSchema, env);
  const judge = parseJudgeSpec({ concurrency: data.LOSSMAP_CONCURRENCY }, env);
  return {
    project: data.LOSSMAP_PROJECT,
    prefix: data.LOSSMAP_PREFIX,
    allowedBuckets: data.LOSSMAP_ALLOWED_BUCKETS,
    outputBuckets: data.LOSSMAP_OUTPUT_BUCKETS,
    traceProjects: data.LOSSMAP_TRACE_PROJECTS,
    retentionDays: data.LOSSMAP_RETENTION_DAYS,
    maxCases: data.LOSSMAP_MAX_CASES,
    dailyBudget: data.LOSSMAP_DAILY_BUDGET,
    dailyCalls: data.LOSSMAP_DAILY_CALLS,
    judge: judge && data.LOSSMAP_JUDGE_PRICE ? { ...judge, price: data.LOSSMAP_JUDGE_PRICE } : judge,
    embeddings: parseEmbeddingsSpec({}, env),
    masking: withSecrets(
      maskingOf(data.LOSSMAP_MASK, data.LOSSMAP_MASK_FIELDS, "LOSSMAP_MASK_FIELDS"),
      data.LOSSMAP_KEEP_SECRETS,
    ),
    webhookUrl: data.LOSSMAP_WEBHOOK_URL,
    tracing: data.LOSSMAP_TRACING,
    sizes: {
      pieceBytes: data.LOSSMAP_PIECE_BYTES,
      partitionBytes: data.LOSSMAP_PARTITION_BYTES,
      shardCases: data.LOSSMAP_SHARD_CASES,
    },
    emulators: {
      storage: data.LOSSMAP_STORAGE_ENDPOINT,
      monitoring: data.LOSSMAP_MONITORING_ENDPOINT,
      pubsub: data.PUBSUB_EMULATOR_HOST,
      firestore: data.FIRESTORE_EMULATOR_HOST,
    },
  };
}
