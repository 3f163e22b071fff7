import { z } from "zod";
import { isLogged } from "../traces/span.js";
import type { Node } from "../traces/span-tree.js";
import { adk, adkJs, adkPython } from "./adk.js";
import { claudeAgentSdk } from "./claude-agent-sdk.js";
import { crewAi } from "./crewai.js";
import { chat, evaluation, sessionLog, simulation, table } from "./files.js";
import { genAi, langfuse, langSmith, openInference, openLlmetry, otelOpenAi } from "./libraries.js";
import { openAiAgents } from "./openai-agents.js";
import { openAiAgentsOtel } from "./openai-agents-otel.js";
import type { Marks } from "./producer.js";
import { pydanticAi } from "./pydantic-ai.js";
import { smolagents } from "./smolagents.js";
import { strands } from "./strands.js";
import { vercel6, vercel7 } from "./vercel.js";

/** A framework outranks the instrumentation of the model's client beneath it. docs/inputs.md lists them too. */
export const PRODUCERS = {
  "adk-python": adkPython,
  "adk-js": adkJs,
  adk,
  "vercel-ai-7": vercel7,
  "vercel-ai-6": vercel6,
  strands,
  "pydantic-ai": pydanticAi,
  crewai: crewAi,
  smolagents,
  "claude-agent-sdk": claudeAgentSdk,
  "openai-agents": openAiAgents,
  openinference: openInference,
  openllmetry: openLlmetry,
  "openai-agents-otel": openAiAgentsOtel,
  langsmith: langSmith,
  langfuse,
  "otel-openai": otelOpenAi,
  "gen-ai": genAi,
  chat,
  evaluation,
  table,
  "session-log": sessionLog,
  simulation,
};

export type ProducerId = keyof typeof PRODUCERS;
export const producerIdSchema = z.enum(Object.keys(PRODUCERS) as ProducerId[]);

const LANGUAGE = "telemetry.sdk.language";

export function marksOf(nodes: Node[]): Marks {
  const known = nodes.filter((node) => node.kind);
  return {
    dialects: [...new Set(known.flatMap((node) => node.dialects.map((dialect) => dialect.name)))],
    instrumentation: [...new Set(known.flatMap((node) => node.span.producer ?? []))].sort(),
    language: known.map(({ span }) => span.resource[LANGUAGE] ?? span.attributes[LANGUAGE]).find(Boolean),
    hasEvents: known.some(({ span }) => isLogged(span)),
    has: (key) => known.some(({ span }) => key in span.attributes),
  };
}

export function identifyProducer(marks: Marks): ProducerId {
  return producerIdSchema.options.find((id) => PRODUCERS[id].wrote(marks)) ?? "gen-ai";
}
