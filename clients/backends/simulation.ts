/** `simulate`, as the command and the SDK share it. */
import { randomUUID } from "node:crypto";
import { type JudgeSpec, modelNameOf, type Price } from "../../shared/core/model/judge.js";
import type { Run, RunOptions } from "../../shared/core/model/run.js";
import type { Protocol } from "../../shared/core/model/simulation.js";
import { toJsonLines } from "../../shared/core/storage/documents.js";
import { UsageError } from "../../shared/core/util/errors.js";
import { hashOf } from "../../shared/core/util/hash.js";
import { toJson } from "../../shared/core/util/json.js";
import { countOf } from "../../shared/core/wording/figures.js";
import { withRubricSource } from "../../shared/engine/runs/rubric-source.js";
import { readConfig } from "../../shared/evaluate/config/read-config.js";
import { assertBudgetUsable } from "../../shared/evaluate/judge/budget.js";
import { hasPrice } from "../../shared/evaluate/judge/cost.js";
import { findCredentials } from "../../shared/evaluate/judge/credentials.js";
import { DEFAULT_CONCURRENCY, fromFlag, modelSpecOf } from "../../shared/evaluate/judge/spec.js";
import { type AgentFunction, functionAgent } from "../../shared/experiments/simulate/agents/chat.js";
import { connect, type Endpoint } from "../../shared/experiments/simulate/agents/connect.js";
import { parseAgentUrl } from "../../shared/experiments/simulate/agents/http.js";
import { HIDDEN_TOOLS } from "../../shared/experiments/simulate/conversation.js";
import type { Played } from "../../shared/experiments/simulate/play.js";
import { chooseScenarios, readScenarios, type Scenario } from "../../shared/experiments/simulate/scenarios.js";
import { type Plan, playAll, type Watcher } from "../../shared/experiments/simulate/simulate.js";
import { Unfinished } from "../../shared/experiments/simulate/unfinished.js";
import { placeholdersBelow } from "../../shared/ingest/masking/placeholder.js";
import { parseValues } from "../../shared/ingest/telemetry/files/whole-file.js";
import { readEvalSet } from "../../shared/ingest/telemetry/references/eval-set.js";
import type { Backend, StartFlags } from "./backend.js";
import { withDefinitions } from "./code.js";
import { createInputSource, readSmallInput } from "./input-source.js";
import { prepareOutFolder } from "./out-folder.js";
import { runOptionsOf } from "./run-options.js";

const DEFAULTS = { maxTurns: 20, turnTimeout: 120, parallel: 4 };
const LIMITS = { conversations: 10_000, maxTurns: 200, turnTimeout: 86_400 };

export interface SimulateFlags extends Omit<StartFlags, "agent" | "agentVersion"> {
  cloud?: string;
  agentUrl?: string;
  protocol?: Protocol;
  agentModel?: string;
  /** The text of the file. */
  instructions?: string;
  sendInstructions?: boolean;
  /** They name the agent, where a run's filter by it. */
  agent?: string;
  agentVersion?: string;
  userModel?: string;
  userUrl?: string;
  userPrice?: Price;
  maxTurns?: number;
  repeats?: number;
  turnTimeout?: number;
  parallel?: number;
  startOver?: boolean;
}

export interface Prepared {
  plan: Plan;
  agent: Endpoint | AgentFunction;
  options: RunOptions;
  /** For the run, whose cases have been chosen already. */
  flags: StartFlags;
  startOver: boolean;
}

export async function readScenarioFile(name: string): Promise<Scenario[]> {
  return readScenarios(await parseValues(await readSmallInput(name), name, "holds no scenarios in JSON."), name);
}

/** Refuses what is wrong with the flags before any tool has run. */
export async function prepareSimulation(
  all: Scenario[],
  given: SimulateFlags,
  code: { agent?: AgentFunction; judge?: string } = {},
): Promise<Prepared> {
  if (given.cloud !== undefined) {
    throw new UsageError(
      "A simulation is played from this machine, so give --home. For a deployment to judge it, pipe `lossmap simulate --play-only` to `lossmap run - --cloud`.",
    );
  }
  const { agent: name, agentVersion: version, instructions, repeats = 1, startOver = false } = given;
  const { maxTurns = DEFAULTS.maxTurns, turnTimeout = DEFAULTS.turnTimeout, parallel = DEFAULTS.parallel } = given;
  const flags = { ...given, agent: undefined, agentVersion: undefined };
  const config = withDefinitions(await readConfig(flags.config, process.cwd()), flags.custom);
  const options = runOptionsOf(flags, process.env, Date.now(), config, code.judge);
  await assertBudgetUsable(options, Date.now());
  const { references } = options;
  if (references !== undefined) await readEvalSet(createInputSource({ inputs: [references], options }, {}), references);
  const scenarios = chooseScenarios(all, options);
  if (scenarios.length * repeats > LIMITS.conversations)
    throw new UsageError("A simulation has at most 10,000 conversations. Give --sample, or fewer --repeats.");
  if (maxTurns > LIMITS.maxTurns) throw new UsageError(`--max-turns can be at most ${LIMITS.maxTurns}.`);
  const needsUser = maxTurns > 1 && scenarios.some(({ plan }) => plan !== null);
  const plan: Plan = {
    scenarios,
    repeats,
    maxTurns,
    turnSeconds: Math.min(turnTimeout, LIMITS.turnTimeout),
    parallel,
    subject: { name, version, instructions },
    user: needsUser ? await userOf(given, options) : null,
    options,
  };
  const agent = code.agent ?? endpointOf(given);
  return { plan, agent, options, flags: { ...flags, id: undefined, where: undefined, sample: undefined }, startOver };
}

function endpointOf({ agentUrl, protocol, agentModel, instructions, sendInstructions }: SimulateFlags): Endpoint {
  if (agentUrl === undefined || protocol === undefined)
    throw new UsageError("Say where the agent runs, with --agent-url and --protocol.");
  if (protocol !== "openai" && (agentModel !== undefined || sendInstructions))
    throw new UsageError("--agent-model and --send-instructions go only with the protocol openai.");
  if (sendInstructions && instructions === undefined) throw new UsageError("--send-instructions needs --instructions.");
  return {
    url: parseAgentUrl(agentUrl),
    protocol,
    model: agentModel,
    system: sendInstructions ? instructions : undefined,
  };
}

async function userOf(flags: SimulateFlags, { judge, budget }: RunOptions): Promise<Plan["user"]> {
  const named = fromFlag("--user-model", flags.userModel);
  if (!named) {
    if (flags.userUrl !== undefined || flags.userPrice)
      throw new UsageError("--user-url and --user-price need --user-model.");
    if (judge) return { spec: judge, role: "JUDGE" };
    throw new UsageError(
      "A model must play the user. Give --judge or --user-model, as PROVIDER:MODEL, or send only the opening messages with --max-turns 1.",
    );
  }
  const own = modelSpecOf(named, fromFlag("--user-url", flags.userUrl), process.env);
  // Another model of the judge's provider is looked for on the judge's server.
  const isBesideJudge = flags.userUrl === undefined && own.provider === judge?.provider;
  const url = isBesideJudge ? judge.url : own.url;
  const spec: JudgeSpec = {
    ...own,
    url,
    concurrency: flags.concurrency ?? DEFAULT_CONCURRENCY,
    price: flags.userPrice,
  };
  const role = isBesideJudge ? "JUDGE" : "USER";
  if (!flags.dryRun) findCredentials(spec, process.env, role);
  if (budget !== undefined && !(await hasPrice(spec, Date.now())))
    throw new UsageError(`The price of ${modelNameOf(spec)} is unknown, and a budget needs one. Give --user-price.`);
  return { spec, role };
}

/** All that decides how the conversations go. Nothing tells one function from another, so only a name lets one go on. */
function keyOf({ plan, agent, flags }: Prepared): string {
  const { scenarios, repeats, maxTurns, subject, user, options } = plan;
  const reached = typeof agent === "function" ? (flags.name ?? randomUUID()) : { ...agent, url: agent.url.href };
  const played = [scenarios, repeats, maxTurns, subject, user && modelNameOf(user.spec), options.masking];
  return hashOf(toJson([reached, flags.name, ...played])).slice(0, 24);
}

interface Audience extends Omit<Watcher, "onStart"> {
  /** Told what is about to happen. It may throw to prevent that. */
  announce(notice: string): Promise<void> | void;
  tell(line: string): void;
}

/** Lends what is kept of this simulation, which no other command can play meanwhile. */
export async function withUnfinished<Result>(
  backend: Backend,
  prepared: Prepared,
  use: (kept: Unfinished) => Promise<Result>,
): Promise<Result> {
  await withRubricSource(backend.platform, prepared.options);
  if (prepared.flags.out) await prepareOutFolder(prepared.flags.out, []);
  const kept = await Unfinished.open(backend.platform, keyOf(prepared), prepared.startOver);
  try {
    return await use(kept);
  } finally {
    const run = await backend.state.getRun(kept.head.runId);
    await (run && run.state !== "running" ? kept.discard() : kept.release());
  }
}

export async function playScenarios(
  { platform }: Backend,
  { plan, agent }: Prepared,
  kept: Unfinished,
  audience: Audience,
): ReturnType<typeof playAll> {
  const { signal, announce, tell } = audience;
  const isFunction = typeof agent === "function";
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(plan.turnSeconds * 1000)]);
  const running = isFunction ? functionAgent(agent) : await connect(agent, process.env, deadline);
  async function onStart(left: number, all: number): Promise<void> {
    if (left < all) {
      const began = kept.head.createdAt.slice(0, 16).replace("T", " ");
      tell(
        `Going on from ${began} UTC, with ${all - left} finished. If the agent has changed since, give --start-over.`,
      );
    }
    const masked = plan.scenarios.filter(({ opening, plan }) => placeholdersBelow([opening, plan]).length > 0).length;
    if (masked > 0)
      tell(
        `Masked values stand in ${countOf(masked, "scenario")}, and reach the agent as they are. Put test values in their place.`,
      );
    const where = isFunction ? "" : ` at ${agent.url.href}`;
    if (left > 0)
      await announce(`Playing ${countOf(left, "conversation")} with the agent${where}. Its real tools will run.`);
  }
  const simulated = await playAll(platform, plan, running, kept, { ...audience, onStart });
  for (const line of notesOn(simulated.played)) tell(line);
  return simulated;
}

/** The run keeps how each conversation ended. The error's own words are said here, once for each kind. */
function notesOn(played: Played[]): string[] {
  const kinds = {
    crash: "The agent failed",
    timeout: "The agent timed out",
    user_fault: "The simulated user was at fault",
  };
  const notes = Object.entries(kinds).flatMap(([kind, words]) => {
    const first = played.find(({ ending }) => ending === kind);
    return first ? `${words} in ${first.case.id}: ${first.detail}` : [];
  });
  if (played.some((each) => each.case.gaps.some(({ detail }) => detail === HIDDEN_TOOLS)))
    notes.push("The agent's replies show no tool calls, so what it did cannot be checked, only what it said.");
  return notes;
}

/** Plays the scenarios, and starts their run. If they were all played before, it gives the run that was cut short. */
export async function startSimulated(
  backend: Backend,
  prepared: Prepared,
  kept: Unfinished,
  audience: Audience,
  inputs: string[],
): Promise<Run> {
  const started = await backend.state.getRun(kept.head.runId);
  if (started) {
    audience.tell(
      `All was played before, and the run ${started.id} goes on as it began. If the agent has changed since, give --start-over.`,
    );
    await kept.handOver();
    return backend.resume(started, prepared.flags.budget);
  }
  const { played, record } = await playScenarios(backend, prepared, kept, audience);
  await record();
  const converted = toJsonLines(played.map((each) => each.case));
  const run = await backend.start(kept.head.runId, inputs, { ...prepared.flags, converted });
  await kept.handOver();
  return run;
}
