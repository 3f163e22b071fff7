import { z } from "zod";
import { scopeSchema } from "./case.js";
import { budgetSchema, priceSchema, tierSchema, votesSchema } from "./judge.js";
import { rulebookSchema } from "./rulebook.js";
import { bySource, orSources } from "./sources.js";

/** A request's filters and inputs are stored with its run, in one Firestore document. */
export const MAX_REQUEST_BYTES = 256 * 1024;

/** It has no dot, so it cannot take an id that lossmap derives from another cause. */
const idSchema = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$/, "Give 1 to 100 letters, digits, - or _, the first a letter or digit");

const addressSchema = z.string().regex(/^gs:\/\/[a-z0-9][a-z0-9._-]*(\/.*)?$/, "Give an address gs://BUCKET/PATH");

const valuesSchema = z.array(z.string()).min(1);

const sourceSchema = z
  .strictObject({
    files: z
      .array(addressSchema)
      .min(1)
      .optional()
      .describe("Files or folders, in buckets that the deployment allows."),
    ...bySource(({ services }) =>
      z
        .strictObject({ project: z.string().min(1) })
        .optional()
        .describe(`Reads ${services} in a project that the deployment allows.`),
    ),
  })
  .refine((source) => Object.values(source).some(Boolean), `Give ${orSources("files")}`)
  .meta({ minProperties: 1 });

const untimedFiltersSchema = z.strictObject({
  agents: valuesSchema.optional().describe("Names of the entry agent."),
  agentVersions: valuesSchema.optional(),
  ids: valuesSchema.optional().describe("Case, conversation or trace ids."),
  where: z
    .array(z.strictObject({ key: z.string().min(1), value: z.string() }))
    .optional()
    .describe("Attributes that a case must all have."),
});

const timedFiltersSchema = untimedFiltersSchema.extend({
  since: z.string().optional().describe("A date (2026-05-04T09:30Z), or an age (36h) at the message's publishing."),
  until: z.string().optional().describe("Written as since is, and exclusive."),
});

export const runRequestSchema = z
  .strictObject({
    id: idSchema.optional().describe("The run's id. A request whose id has a run starts no other."),
    name: z.string().trim().min(1).max(200).optional().describe("By default, the input and the time."),
    source: sourceSchema,
    scope: scopeSchema.optional().describe("What a case is. By default, a session."),
    metrics: valuesSchema.optional().describe("Names of built-in metrics, or of the deployment's custom ones."),
    references: addressSchema
      .optional()
      .describe("An ADK eval set, or a set that lossmap exported, with what the cases are expected to do."),
    rubricsFrom: z.string().min(1).optional().describe("The id or name of a run whose rubrics the cases face."),
    importedVerdicts: z
      .literal(true)
      .optional()
      .describe(
        "Set by `lossmap cluster`: the files hold Google's verdicts, which are classified and not scored anew.",
      ),
    filters: timedFiltersSchema.optional().describe("All must hold. A list matches any of its values."),
    failedWhen: z
      .array(z.strictObject({ key: z.string().min(1), value: z.string() }))
      .max(100)
      .optional()
      .describe("A case with any of these attributes is known to have failed, and is diagnosed whatever it scores."),
    failedLabels: z
      .string()
      .optional()
      .describe(
        "The text of a file of labels, as `lossmap calibrate` takes. The cases that it fails are diagnosed too.",
      ),
    sample: z.int().positive().optional().describe("The most cases, chosen by a hash of their ids."),
    votes: votesSchema.optional().describe("The most samples of the judge for a score. The majority decides."),
    budget: budgetSchema
      .optional()
      .describe("The most that the judge and embeddings may cost, in US dollars. The run pauses there."),
    judgePrice: priceSchema.optional().describe("US dollars for a million tokens, in place of the list price."),
    judgeTier: tierSchema.optional().describe("The provider's flex tier is slower, at half the price."),
    rulebooks: z.array(rulebookSchema).optional().describe("Rules to use in place of compiled ones."),
    tools: z
      .array(z.looseObject({}))
      .optional()
      .describe("Tool definitions in any provider's form, for the schemas that the input lacks."),
    by: valuesSchema
      .max(10)
      .optional()
      .describe("Keys to break the metrics down by: version, language or an attribute."),
    mask: z
      .boolean()
      .optional()
      .describe("Masks all personal data, and not only secrets, before it is stored or judged."),
    maskFields: valuesSchema.max(100).optional().describe("Fields whose values are masked too. It turns mask on."),
    writeBack: z
      .boolean()
      .optional()
      .describe("Writes each score and diagnosis to its trace in the source, which must be Langfuse or Phoenix."),
    language: z.string().optional().describe("Of rubrics and rationales. By default, English."),
    output: addressSchema.optional().describe("Each run's files go to OUTPUT/RUN_ID/. It is kept for later runs."),
  })
  .meta({ title: "lossmap run request", description: "A message to the topic PREFIX-trigger that starts a run." });

/** What Cloud Scheduler publishes each night. The night decides the id, the time filter and the sample. */
export const scheduleMessageSchema = z.strictObject({
  schedule: z.strictObject({
    name: idSchema,
    timeZone: z.string().refine(isTimeZone, "Give an IANA name, such as Europe/Lisbon"),
    maxCases: z.int().positive(),
    request: runRequestSchema.omit({ id: true, sample: true }).extend({ filters: untimedFiltersSchema.optional() }),
  }),
});

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

export type RunRequest = z.infer<typeof runRequestSchema>;
