import type { RunOptions } from "../../core/model/run.js";
import { type Estimate, estimateOf, estimateRun, SAMPLED_CASES, totalOf } from "../../results/estimate/estimate-run.js";
import { Listener } from "../../results/estimate/listener.js";
import { Conversation } from "./conversation.js";
import type { Plan } from "./simulate.js";
import { nextMessage, review } from "./user.js";

/** Guesses, since nothing is known of a conversation before it is played. Sizes are in characters. */
export const GUESSED = { turns: 5, message: 120, reply: 800, answerTokens: 50 };

/** The simulated user's calls and the judge's, together. It reaches neither a model nor the agent. */
export async function estimateSimulation(plan: Plan, options: RunOptions, now: number): Promise<Estimate> {
  const count = plan.scenarios.length * plan.repeats;
  const sampled = plan.scenarios.slice(0, SAMPLED_CASES);
  const listener = new Listener(options);
  listener.times = count / sampled.length;
  const cases = [];
  for (const scenario of sampled) {
    const labels = { id: scenario.id, conversationId: null, startTime: null };
    const conversation = new Conversation(scenario, labels, plan.subject, undefined);
    const turns = plan.user && scenario.plan !== null ? Math.min(plan.maxTurns, GUESSED.turns) : 1;
    for (let turn = 0; turn < turns; turn++) {
      const parts = [{ type: "text" as const, content: "x".repeat(GUESSED.reply) }];
      const asked = turn === 0 ? scenario.opening : "x".repeat(GUESSED.message);
      conversation.add(asked, { entries: [{ draft: { role: "assistant", parts } }], showsTools: true });
      if (turns > 1) await listener.ask(nextMessage(conversation.view(), 0));
    }
    if (turns > 1) await listener.ask(review(conversation.view()));
    cases.push(conversation.toCase("finished"));
  }
  const judging = await estimateRun({ count, cases }, { ...options, sample: undefined }, now);
  if (!plan.user) return judging;
  const calls = listener.calls.map((call) => ({ ...call, output: GUESSED.answerTokens }));
  const playing = await estimateOf(calls, count, plan.user.spec, now);
  return { cases: count, judge: judging.judge ?? playing.judge, ...totalOf([judging, playing]) };
}
