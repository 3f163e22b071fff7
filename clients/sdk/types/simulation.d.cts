import type { EvaluateOptions } from "./options.cjs";

export interface Scenario {
  id?: string | undefined;
  /** The user's first message, which is sent as it is. */
  starting_prompt: string;
  /** What the user wants and knows. The agent never sees it. */
  conversation_plan: string;
  user_persona?: string | undefined;
  rubrics?: readonly (string | object)[] | undefined;
  /** Its scalar values become the case's attributes. */
  metadata?: object | undefined;
}

export interface AgentTurn {
  /** What the user has just said. */
  message: string;
  /** The whole conversation, with that message last. The agent's own are as it gave them. */
  messages: object[];
  /** New for each conversation. */
  sessionId: string;
  /** Fires when the turn's time is up, or the run is aborted. */
  signal: AbortSignal;
}

/** A text, or the turn's messages with its tool calls and results, in any form that lossmap reads. */
export type AgentReply =
  string | readonly object[] | { messages: readonly object[]; tools?: readonly object[] | undefined };

type NotPlayed =
  | "files"
  | "conversations"
  | "cloudTrace"
  | "langfuse"
  | "phoenix"
  | "writeBack"
  | "filters"
  | "buckets"
  | "allowBuckets"
  | "cloud";

/** Give `agent`, or `agentUrl` with `protocol`. The rest mean what the flags of `lossmap simulate` mean. */
export interface SimulateOptions extends Omit<EvaluateOptions, NotPlayed> {
  /** A file's name, or a list. */
  scenarios: string | readonly Scenario[];
  /** It is called once for each turn. If it throws, the agent has failed. */
  agent?: ((turn: AgentTurn) => AgentReply | Promise<AgentReply>) | undefined;
  agentUrl?: string | undefined;
  protocol?: "adk" | "a2a" | "openai" | undefined;
  agentModel?: string | undefined;
  agentName?: string | undefined;
  agentVersion?: string | undefined;
  /** The text of the agent's instructions, for the judge. */
  instructions?: string | undefined;
  sendInstructions?: boolean | undefined;
  /** In seconds. */
  turnTimeout?: number | undefined;
  userModel?: string | undefined;
  userUrl?: string | undefined;
  userPrice?: { input: number; output: number } | undefined;
  maxTurns?: number | undefined;
  repeats?: number | undefined;
  parallel?: number | undefined;
  startOver?: boolean | undefined;
}
