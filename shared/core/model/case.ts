import { z } from "zod";
import { formatVersionSchema } from "./format.js";
import { importedScoreSchema } from "./imported.js";
import { messageSchema } from "./message.js";
import { referenceSchema } from "./reference.js";
import { timelineSchema } from "./timeline.js";

export const scopeSchema = z.enum(["session", "trace"]);

export const toolSchema = z.object({
  name: z.string(),
  description: z.string().nullable(),
  /** The schema as the producer gave it; null if it gave none. */
  parameters: z.record(z.string(), z.unknown()).nullable(),
  /** The model's provider runs it, as with a web search, so its calls and results may not be on record. */
  hosted: z.literal(true).optional(),
});

const agentSchema = z.object({
  description: z.string().nullable(),
  /** Empty if it had none; null if the input does not say. */
  instructions: z.string().nullable(),
  /** Empty if no tool was offered; null if the input does not say. */
  tools: z.array(toolSchema).nullable(),
});

/** Something that the telemetry lacks. No gap is the agent's failure, except a `model_error` that left the user with no reply. */
export const gapSchema = z.object({
  kind: z.enum([
    "missing_content",
    "cut_content",
    "missing_tool_result",
    "missing_media",
    "model_error",
    "distant_turns",
    /** It is in the input, and lossmap cannot be sure to have read it right. A case that judges its turn is not scored. */
    "not_understood",
  ]),
  turn: z.int().nonnegative(),
  /** Written by lossmap; holds no text from the trace but the name of a type. */
  detail: z.string(),
});

/** What one trace took. A figure is null where its spans do not say. */
export const traceCostSchema = z.object({
  turn: z.int().nonnegative(),
  seconds: z.number().nonnegative().nullable(),
  inputTokens: z.number().nonnegative().nullable(),
  outputTokens: z.number().nonnegative().nullable(),
});

export const caseSchema = z.object({
  formatVersion: formatVersionSchema,
  id: z.string(),
  scope: scopeSchema,
  conversationId: z.string().nullable(),
  traceIds: z.array(z.string()),
  /** The entry agent's name; null if the input names none, and its key in `agents` is then `UNNAMED_AGENT`. */
  agent: z.string().nullable(),
  agentVersion: z.string().nullable(),
  startTime: z.iso.datetime().nullable(),
  attributes: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  agents: z.record(z.string(), agentSchema),
  /** From `--tools` or the tools' own spans: the definitions of tools that were called by an agent whose own are unknown. */
  suppliedTools: z.array(toolSchema).optional(),
  messages: z.array(messageSchema),
  gaps: z.array(gapSchema),
  references: z.array(referenceSchema).optional(),
  /** By metric, for a case of a result that Google's evaluation produced. */
  imported: z.record(z.string(), importedScoreSchema).optional(),
  /** Absent if the case was not read from spans. */
  costs: z.array(traceCostSchema).optional(),
  /** One for each trace that it judges. Absent if the case was not read from spans. */
  timelines: z.array(timelineSchema).optional(),
  /** Its session's id in the store, where the case itself does not give that. */
  storedId: z.string().optional(),
  /** At trace scope: how many cases its session gives. */
  sessionCases: z.int().positive().optional(),
  /** Its session was deleted, and only its labels are left. */
  deleted: z.literal(true).optional(),
});

export const UNNAMED_AGENT = "agent";

/** Names a user's id. Spans have it under `user.id`. A conversation's fields keep the names that its file gave them. */
export const USER_KEY = /^(?:gen_ai\.|end[._-]?)?user(?:[._-]?id)?$/i;

export type Scope = z.infer<typeof scopeSchema>;
export type Tool = z.infer<typeof toolSchema>;
export type Agent = z.infer<typeof agentSchema>;
export type Gap = z.infer<typeof gapSchema>;
export type TraceCost = z.infer<typeof traceCostSchema>;
export type Case = z.infer<typeof caseSchema>;
