import type { LimitFunction } from "p-limit";
import { addUsage, type Halt, type JudgeSpec, NO_USAGE, type Usage } from "../../core/model/judge.js";
import type { Clock, Log } from "../../core/ports.js";
import { sumBy } from "../../core/util/collections.js";
import { type ChosenAttachments, loadOpening, userTextOf } from "./chosen-attachments.js";
import { usageOf } from "./cost.js";
import { diagnose, type Remedy } from "./diagnose.js";
import { excerptOf } from "./excerpt.js";
import type { Flex } from "./flex.js";
import { haltReasons } from "./halt-reasons.js";
import { portableSchemaOf } from "./json-schema.js";
import type { Chat, JudgeSession, Outcome, Question } from "./judge.js";
import type { Limiter } from "./limiter.js";
import { wordsOfChat } from "./providers/chat.js";
import type { CallResult, Connection } from "./providers/connect.js";
import type { Call, Credentials, Failure, Reply } from "./providers/provider.js";
import { readAnswer } from "./read-answer.js";
import type { PaidCall, Spender } from "./spender.js";
import { isAtWindow, mostTokensOf, PADDING, WINDOW_SLACK, wasPromptCut } from "./tokens.js";
import { backoff } from "./waits.js";
import type { CacheWarmer } from "./warm-cache.js";

const MOST_ATTEMPTS = 5;
const FIRST_BACKOFF = 500;
const FIRST_OUTPUT_LIMIT = 8192;
const LARGEST_OUTPUT_LIMIT = 65_536;
const HEAVY_BYTES = 1_000_000;
/** After any other failure the provider may have done the work, and billed it. */
export const UNBILLED: Failure["kind"][] = ["http", "unreachable", "client"];

/** One model at one address, shared by every task of the process. */
export interface Endpoint {
  credentials: Credentials;
  send: Connection;
  limiter: Limiter;
  /** Bounds the questions under way whose attachments take much memory. */
  heavy: LimitFunction;
  flex: Flex;
  warmer: CacheWarmer;
  /** In tokens. Some servers bill reasoning beyond the output limit. */
  longestAnswer: number;
  replies: number;
  /** The most tokens that it has counted in a prompt, and the count at which it was found to cut them. */
  mostRead?: number;
  cutsAt?: number;
  /** The calls since the last reply during the whole of which no other was answered either. */
  silentCalls: number;
}

export interface Caller extends Pick<JudgeSession, "readCopy" | "contextTokens" | "cancelled"> {
  spender?: Spender;
  spec: JudgeSpec;
  clock: Clock;
  log: Log;
  /** Once it fires, no call starts. */
  stop: AbortSignal;
  /** Fires `stop`. */
  halt(halt: Halt): void;
}

type Failed = Extract<Outcome<never>, { status: "error" }>;
export type JudgeError = Failed | { status: "media_refused" };

export type QuestionWithAttachments<Answer> = Question<Answer> & { chosen: ChosenAttachments; chat?: Chat };

export type Ending<Answer> =
  { status: "answered"; answer: Answer; text: string; model: string } | JudgeError | { status: "stopped" };

/** The calls made for one question, until one gives a valid answer or there is no point in another. */
export class Attempts<Answer> {
  /** What they were billed, valid or not. */
  usage: Usage = NO_USAGE;
  /** The last fault, in words that hold nothing of an answer. */
  fault = "";
  readonly #question: QuestionWithAttachments<Answer>;
  readonly #endpoint: Endpoint;
  readonly #caller: Caller;
  #outputLimit: number | undefined = FIRST_OUTPUT_LIMIT;
  /** A reply whose prompt may have been cut. It waits while a longer prompt shows whether the count can rise. */
  #doubted: Reply | undefined;
  #failures = 0;
  #failedConnections = 0;

  constructor(question: QuestionWithAttachments<Answer>, endpoint: Endpoint, caller: Caller) {
    this.#question = question;
    this.#endpoint = endpoint;
    this.#caller = caller;
  }

  run(): Promise<Ending<Answer>> {
    const bytes = sumBy(this.#question.chosen.sent, (attachment) => attachment.bytes);
    return bytes > HEAVY_BYTES ? this.#endpoint.heavy(() => this.#callUntilEnded()) : this.#callUntilEnded();
  }

  async #callUntilEnded(): Promise<Ending<Answer>> {
    for (;;) {
      const result = await this.#call();
      if (!result) return { status: "stopped" };
      const ending = "action" in result ? await this.#recover(result) : this.#examine(result);
      if (ending) return ending;
    }
  }

  /** Holds a slot for one call. A halt or a rate limit takes effect before the slot passes to the next in line. */
  async #call(): Promise<Reply | Remedy | undefined> {
    const { spec, clock, stop } = this.#caller;
    const { limiter, flex, credentials } = this.#endpoint;
    const { system, schemaName, schema, mostItems, chosen, chat } = this.#question;
    const user = this.#question.user + (this.#doubted ? PADDING : "");
    const outputLimit = this.#outputLimit;
    const call = { system, user, schemaName, jsonSchema: portableSchemaOf(schema).json, mostItems, chat, outputLimit };

    if (!(await limiter.acquire(spec.concurrency, stop, this.#failures > 0))) return undefined;
    try {
      // Loaded only now, so that waiting questions hold no bytes.
      const opening = await loadOpening(this.#question, this.#caller);
      if (stop.aborted) return undefined;
      const { replies } = this.#endpoint;
      const wasFlex = spec.tier === "flex" && flex.suits(this.#failures, clock.now());
      const result = await this.#sendWithinBudget({ ...call, opening, tier: wasFlex ? "flex" : undefined });
      if (!result || ("failure" in result && this.#caller.cancelled?.aborted)) return undefined;
      const isUnreachable = "failure" in result && result.failure.kind === "unreachable";
      this.#failedConnections = isUnreachable ? this.#failedConnections + 1 : 0;
      if ("reply" in result) {
        this.#noteReply(result.reply, wasFlex);
        return result.reply;
      }
      if (result.failure.kind === "deadline" && !wasFlex && replies === this.#endpoint.replies) this.#noteSilence();
      if (wasFlex) flex.failed(result.failure, clock.now());
      const hadOutputLimit = outputLimit !== undefined;
      const hadMedia = chosen.sent.length > 0;
      const remedy = diagnose(result.failure, {
        spec,
        credentials,
        hadOutputLimit,
        hadMedia,
        wasFlex,
        time: clock.now(),
      });
      if (remedy.action === "halt") this.#caller.halt(remedy.halt);
      if (remedy.action === "slow_down") this.#slowDown(remedy, wasFlex);
      if (remedy.action === "reconnect" && this.#failedConnections >= MOST_ATTEMPTS)
        this.#caller.halt(remedy.otherwise);
      return remedy;
    } finally {
      limiter.release();
    }
  }

  #noteReply({ tokens }: Reply, wasFlex: boolean): void {
    const endpoint = this.#endpoint;
    endpoint.limiter.pace.answered();
    if (wasFlex) endpoint.flex.answered();
    endpoint.longestAnswer = Math.max(endpoint.longestAnswer, tokens?.output ?? 0);
    endpoint.replies++;
    endpoint.silentCalls = 0;
  }

  /** At a server that has answered before, one such call may only have lost its connection. */
  #noteSilence(): void {
    if (++this.#endpoint.silentCalls < 2 && this.#endpoint.replies > 0) return;
    this.#caller.halt(haltReasons.silent(this.#caller.spec));
  }

  /** Undefined if the call was not made, because the run has stopped. */
  async #sendWithinBudget(call: Call): Promise<CallResult | undefined> {
    const { spec, clock, stop, spender, cancelled } = this.#caller;
    const { send } = this.#endpoint;
    const sendAndPrice: PaidCall<CallResult>["send"] = async () => {
      const result = await send(call, cancelled);
      if ("failure" in result) return { result, refused: UNBILLED.includes(result.failure.kind) };
      const usage = await usageOf(result.reply, spec, clock.now());
      this.usage = addUsage(this.usage, usage);
      return { result, usd: usage.costUsd, bill: { model: "judge", usage } };
    };
    if (!spender) return (await sendAndPrice()).result;
    const { result, halt } = await spender.pay({ spec, tokens: () => this.#mostTokens(), stop, send: sendAndPrice });
    if (halt) this.#caller.halt(halt);
    return result;
  }

  #mostTokens(): { input: number; output: number } {
    const { system, schema, chosen } = this.#question;
    const text = mostTokensOf(system, userTextOf(this.#question), portableSchemaOf(schema).text);
    // Only the provider can count an attachment.
    const media = chosen.sent.length > 0 ? this.#caller.contextTokens : 0;
    const output = Math.max(this.#outputLimit ?? LARGEST_OUTPUT_LIMIT, this.#endpoint.longestAnswer);
    return { input: text + media, output };
  }

  #slowDown({ wait, detail }: Extract<Remedy, { action: "slow_down" }>, wasFlex: boolean): void {
    const { spec, clock, log } = this.#caller;
    const { limiter, flex, credentials } = this.#endpoint;
    const hold = limiter.pace.refused(clock.now(), wait, spec.concurrency);
    if (hold === "stalled") this.#caller.halt(haltReasons.stalled({ spec, credentials, detail }));
    else if (hold > 0) {
      if (wasFlex) flex.refused(clock.now());
      log({ event: "judge_waiting", milliseconds: hold, cause: "rate limit" });
    }
  }

  /** Undefined means: ask again. */
  async #recover(remedy: Remedy): Promise<Ending<Answer> | undefined> {
    switch (remedy.action) {
      case "halt":
      case "slow_down":
        return undefined;
      case "give_up":
        this.fault = remedy.detail;
        return { status: "error", code: remedy.code, reason: remedy.reason };
      case "drop_media":
        return { status: "media_refused" };
      case "drop_output_limit":
        this.#outputLimit = undefined;
        return this.#countFailure(remedy.problem, remedy.problem);
      case "reconnect":
        await this.#wait(backoff(FIRST_BACKOFF, this.#failedConnections - 1), "no connection");
        return undefined;
      case "retry": {
        const error = this.#countFailure(remedy.problem, remedy.detail ?? remedy.cause);
        if (!error) await this.#wait(remedy.wait ?? backoff(FIRST_BACKOFF, this.#failures - 1), remedy.cause);
        return error;
      }
    }
  }

  /** Undefined means: ask again. */
  #examine(latest: Reply): Ending<Answer> | undefined {
    const reply = this.#doubted ?? latest;
    const quote = (text: string): string => excerptOf(text, this.#endpoint.credentials);
    const reject = (problem: string, fault = problem): Failed | undefined =>
      this.#countFailure(
        `the answer ${problem}${reply.text.trim() && `: ${quote(reply.text)}`}`,
        `the answer ${fault}`,
        true,
      );

    if (reply.ending === "blocked") {
      const reason = `The judge's provider blocked or refused the request (${quote(reply.endingReason)}).`;
      return { status: "error", code: "judge_blocked", reason };
    }
    const fate = this.#fateOfPrompt(reply, latest);
    this.#doubted = fate === "doubtful" ? reply : undefined;
    if (fate === "doubtful") return undefined;
    if (fate === "cut") {
      const reason =
        `The server read only ${reply.tokens?.input} tokens of a longer prompt, so its answer was not used. ` +
        "Raise the server's context length, or set --judge-context to it.";
      return { status: "error", code: "too_long", reason };
    }
    if (reply.ending === "truncated") {
      this.#outputLimit &&= Math.min(this.#outputLimit * 2, LARGEST_OUTPUT_LIMIT);
      return reject("was cut off at the output limit");
    }
    if (reply.ending === "unexpected") {
      const error = reject(`did not finish (${quote(reply.endingReason)})`);
      // That is the server's doing.
      return error && { ...error, unusable: undefined };
    }

    const reading = readAnswer(reply.text, this.#question);
    if (!reading.valid) return reject(quote(reading.problem), "was not the JSON that was asked for");
    return { status: "answered", answer: reading.answer, text: reply.text, model: reply.model };
  }

  /** Some servers cut a prompt to their window without a word. */
  #fateOfPrompt(reply: Reply, latest: Reply): "read" | "cut" | "doubtful" {
    if (!reply.tokens) return "read";
    const [endpoint, counted] = [this.#endpoint, reply.tokens.input];
    const isNear = (other = 0): boolean => Math.abs(other - counted) <= WINDOW_SLACK;
    endpoint.mostRead = Math.max(endpoint.mostRead ?? 0, latest.tokens?.input ?? 0);
    const { system, chat } = this.#question;
    if (wasPromptCut({ system, user: chat ? wordsOfChat(chat) : userTextOf(this.#question) }, counted)) return "cut";
    if (!isAtWindow(counted) || !isNear(endpoint.mostRead) || chat) return "read";
    if (latest === reply) return endpoint.cutsAt === counted ? "cut" : "doubtful";
    if (!isNear(latest.tokens?.input)) return "read";
    endpoint.cutsAt = counted;
    return "cut";
  }

  #countFailure(problem: string, fault: string, unusable?: true): Failed | undefined {
    this.fault = fault;
    if (++this.#failures < MOST_ATTEMPTS) return undefined;
    const reason = `The judge gave no usable answer in ${MOST_ATTEMPTS} attempts. In the last, ${problem}`;
    return { status: "error", code: "judge_failed", reason, unusable };
  }

  async #wait(milliseconds: number, cause: string): Promise<void> {
    const { clock, log, stop } = this.#caller;
    if (stop.aborted) return;
    log({ event: "judge_waiting", milliseconds, cause });
    await clock.sleep(milliseconds, stop);
  }
}
