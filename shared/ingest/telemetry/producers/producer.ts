import type { RequiredSignal } from "../../../core/model/coverage.js";
import type { Lanes } from "../traces/lanes.js";
import type { Span } from "../traces/span.js";
import type { Node } from "../traces/span-tree.js";

/** What tells producers apart. Cloud Trace and Cloud Logging keep no library's name. */
export interface Marks {
  dialects: string[];
  instrumentation: string[];
  /** The value of telemetry.sdk.language. */
  language: unknown;
  hasEvents: boolean;
  /** Whether a GenAI span has this attribute. */
  has(key: string): boolean;
}

/** Who wrote the input: how to tell, how it differs from its dialect, and the setting that makes it record each signal. */
export interface Producer {
  name: string;
  /** What makes it record messages, and with them whatever has no setting of its own. */
  capture: string;
  /** Null where the format has no place for the signal. */
  settings: Partial<Record<RequiredSignal, string | null>>;
  wrote(marks: Marks): boolean;
  /** What to change in a span before its calls are read. */
  mendSpan?(node: Node): Partial<Span> | undefined;
  /** Corrects the model calls and tool runs that were read. */
  mendLanes?(lanes: Lanes, nodes: Node[]): Lanes;
}

export const isNamed = ({ instrumentation }: Marks, pattern: RegExp): boolean =>
  instrumentation.some((name) => pattern.test(name));

export const SUPPLY_TOOLS = "At a terminal, give the tools' definitions with --tools FILE.";

const onAgentSpan = (attribute: string): string =>
  `Set ${attribute} on a span around each turn, with gen_ai.operation.name=invoke_agent.`;

export const ANY_SPANS = {
  "gen_ai.agent.name": onAgentSpan("gen_ai.agent.name"),
  "gen_ai.agent.description": onAgentSpan("gen_ai.agent.description"),
  "gen_ai.agent.version": "Set OTEL_RESOURCE_ATTRIBUTES=service.version=VERSION.",
  "gen_ai.conversation.id": onAgentSpan("gen_ai.conversation.id"),
  "gen_ai.tool.definitions.parameters": SUPPLY_TOOLS,
};
