import { z } from "zod";
import { scopeSchema } from "../../shared/core/model/case.js";
import { budgetSchema, priceSchema, tierSchema, votesSchema } from "../../shared/core/model/judge.js";
import { PROTOCOLS } from "../../shared/core/model/simulation.js";
import { bySource } from "../../shared/core/model/sources.js";
import { UsageError } from "../../shared/core/util/errors.js";
import { isRecord } from "../../shared/core/util/json.js";
import { faultsOfIssue, listFaults } from "../../shared/evaluate/config/faults.js";
import type { JudgeFunction } from "../../shared/evaluate/judge/providers/function.js";
import type { AgentFunction } from "../../shared/experiments/simulate/agents/chat.js";
import type { Progress } from "./types/index.cjs";

const text = z.string().regex(/\S/, "It is empty");
const texts = z.array(text).min(1);
const count = z.int().positive();
const time = z.union([text, z.date().transform((date) => date.toISOString())], "Give a date, or text such as 2w");

const judgeSchema = z.custom<JudgeFunction>(
  (judge) => isRecord(judge) && typeof judge.ask === "function" && text.max(100).safeParse(judge.name).success,
  "Give {name, ask}: a name of up to 100 characters, under which answers are stored, and a function",
);

const backend = { home: text, cloud: text };

const follow = {
  ...backend,
  out: text,
  onProgress: z.custom<(progress: Progress) => unknown>((given) => typeof given === "function", "Give a function"),
  signal: z.instanceof(AbortSignal),
  metrics: z
    .array(z.union([text, z.record(z.string(), z.unknown())], "Give a name, or what defineMetric returns"))
    .min(1),
};

const attribute = z.string().regex(/^[^=]+$/);
const value = z.union([z.string(), z.number(), z.boolean()]);

const filters = {
  agents: texts,
  agentVersions: texts,
  ids: texts,
  since: time,
  until: time,
  where: z.record(attribute, value),
};

export const evaluateSchema = z
  .strictObject({
    ...follow,
    files: z.preprocess((files) => (typeof files === "string" ? [files] : files), texts),
    conversations: z.array(z.unknown()).min(1, "It is empty"),
    ...bySource(() => text),
    writeBack: z.boolean(),
    filters: z.strictObject(filters).partial(),
    sample: count,
    name: text,
    scope: scopeSchema,
    references: text,
    rubricsFrom: text,
    failedWhen: z.record(attribute, z.union([value, z.array(value).min(1)])),
    failedLabels: text,
    tools: z.array(z.unknown()),
    by: texts,
    mask: z.boolean(),
    maskFields: texts,
    keepSecrets: z.boolean(),
    config: text,
    judge: z.union([text, judgeSchema], 'Give text such as "gemini:MODEL", or {name, ask} for a function'),
    judgeUrl: text,
    judgeContext: count,
    judgePrice: priceSchema,
    judgeTier: tierSchema,
    budget: budgetSchema,
    concurrency: count,
    votes: votesSchema,
    language: text,
    embeddings: text,
    embeddingsUrl: text,
    buckets: text,
    allowBuckets: texts,
  })
  .partial();

export const simulateSchema = evaluateSchema
  .omit({
    files: true,
    conversations: true,
    filters: true,
    buckets: true,
    allowBuckets: true,
    cloud: true,
    writeBack: true,
    ...bySource(() => true as const),
  })
  .extend({
    agentUrl: text,
    protocol: z.enum(PROTOCOLS),
    agentModel: text,
    agent: z.custom<AgentFunction>((given) => typeof given === "function", "Give a function, or agentUrl and protocol"),
    agentName: text,
    agentVersion: text,
    instructions: z.string(),
    sendInstructions: z.boolean(),
    turnTimeout: z.number().positive(),
    userModel: text,
    userUrl: text,
    userPrice: priceSchema,
    maxTurns: count,
    repeats: count,
    parallel: count,
    startOver: z.boolean(),
  })
  .partial()
  .extend({ scenarios: z.union([text, z.array(z.unknown())], "Give a file's name, or a list of scenarios") });

export const resumeSchema = z.strictObject({ ...follow, judge: judgeSchema, budget: budgetSchema }).partial();
export const gateSchema = z.strictObject({
  thresholds: z.record(z.string(), z.number().nonnegative()).optional(),
  maxUnscored: z.number().min(0).max(1).optional(),
});

export const compareSchema = z.strictObject({ ...backend, baseVersion: text, newVersion: text }).partial();

export type FollowOptions = Omit<z.infer<typeof resumeSchema>, "judge" | "budget">;

/** A mistyped option is refused, since a run that ignored it would answer another question. */
export function parseOptions<Options>(schema: z.ZodType<Options>, given: unknown): Options {
  if (!isRecord(given)) throw new UsageError('The options must be an object, as in evaluate({ files: "traces/" }).');
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const faults = error.issues.flatMap((issue) => faultsOfIssue(issue, "The options"));
  throw new UsageError(`The options are not valid:\n${listFaults(faults)}`);
}
