import type { z } from "zod";
import type { Tool } from "../../core/model/case.js";
import type { Halt, JudgeSpec, Usage } from "../../core/model/judge.js";
import type { Message, ToolCallPart } from "../../core/model/message.js";
import type { Attachment, LeftOut } from "../../ingest/media/attachments.js";
import type { Role } from "./credentials.js";
import type { Limits, Spender } from "./spender.js";

/** One thing to ask. It holds no run id, time or random text, so the same question finds its stored answer. */
export interface Question<Answer> {
  system: string;
  /**
   * Blocks of text that stand before `user` in the user's message, from the most widely shared to the least. They are
   * joined with nothing between them, and a provider's cache is told where each ends.
   */
  opening?: string[];
  user: string;
  /** They follow the first block of `opening`, and the text calls them by name. The judge is told of any that is left out. */
  attachments?: Attachment[];
  /** Stands for `user` in the stored answer and its key, where `user` also holds other runs' text, which must neither cost a call nor outlive their cases. */
  storedAs?: string;
  /** Names the schema to the provider. */
  schemaName: string;
  /** Keeps to what every provider supports: closed objects, required fields, no unions, and bounds only on lists. */
  schema: z.ZodType<Answer>;
  /** Tighter bounds, by name, on lists whose texts are a sentence at most. They go only to servers whose cache another schema does not break. */
  mostItems?: Record<string, number>;
  /** Counts from 0. Each sample of a question is asked and stored apart. */
  sample?: number;
  /** Says what is wrong with an answer that fits the schema, such as a missing id, so that it is asked again. */
  objectTo?: (answer: Answer) => string | undefined;
}

/** A conversation for a model to go on with. */
export interface Chat {
  system: string;
  /** Only text, tool calls and their results are sent. */
  messages: Pick<Message, "role" | "parts">[];
  tools?: Tool[];
  temperature?: number;
  /** Counts from 0. Each sample of a chat is asked and stored apart. */
  sample?: number;
}

/** The model's next message. Either may be empty. */
export interface ChatAnswer {
  text: string;
  toolCalls: ToolCallPart[];
}

export type Outcome<Answer> =
  | { status: "answered"; answer: Answer; key: string; leftOut?: LeftOut[] }
  | {
      status: "error";
      code: "judge_blocked" | "judge_failed" | "too_long";
      reason: string;
      /** The model did reply, so the fault is its own and not its server's. */
      unusable?: true;
    }
  | { status: "halted"; halt: Halt };

/** A task's access to the judge: stored answers first, then paced calls with retries. */
export interface Judge {
  /** Never throws for a provider's fault. After a halt it still serves stored answers. */
  ask<Answer>(question: Question<Answer>): Promise<Outcome<Answer>>;
  /** What this task has used so far. */
  usage(): Usage;
  /** The keys of the stored answers that this task has used, sorted. */
  answerKeys(): string[];
}

export interface Model extends Judge {
  /** As `ask`, for the next message of a conversation. It runs no tool. A judge function cannot do this. */
  chat(chat: Chat): Promise<Outcome<ChatAnswer>>;
}

export interface JudgeSession {
  spec: JudgeSpec;
  /** Decides which key may go to `spec.url`. By default the judge's. */
  role?: Role;
  /** A longer prompt is not sent, and gives `too_long`. */
  contextTokens: number;
  /** Names a generation of a run. When one of its tasks halts, all of them do. */
  haltScope: string;
  /** RUN/TASK, the same in every generation; see `StoredAnswer.paidBy`. */
  payer: string;
  /** A call that could go beyond the budget or one of its daily caps is not made, and halts the run. */
  budget?: Limits;
  /** A halt that the run has already recorded. */
  halt: Halt | null;
  /** Records a new halt. It is awaited before any question is answered with that halt. */
  onHalt(halt: Halt): Promise<void>;
  /** Reads the run's copy of a gs:// attachment. Without it, those are left out. */
  readCopy?: (key: string) => Promise<Buffer>;
  /** When it fires no new call starts. Calls in flight are finished and stored; the other questions reject with its reason. */
  signal: AbortSignal;
  /** Fires with `signal` if nobody wants the answers any more, and ends the calls in flight within seconds. */
  cancelled?: AbortSignal;
}

/** One for a process, so that all its tasks share each model's pacing. */
export interface Judges {
  open(session: JudgeSession): Model;
  /** For paid calls that are not a judge's. */
  spenderOf(limits: Limits): Spender;
}
