/** Scenarios for an agent that has no traffic yet, from its instructions and tools. */

import { z } from "zod";
import type { Agent } from "../../core/model/case.js";
import { hashOf } from "../../core/util/hash.js";
import { oneLine } from "../../core/util/text.js";
import { whyHalted } from "../../evaluate/judge/job.js";
import type { Judge, Outcome, Question } from "../../evaluate/judge/judge.js";
import { DATA_NOTICE, fence } from "../../evaluate/metrics/prompts/fence.js";
import { renderAgent } from "../../evaluate/metrics/prompts/transcript.js";

export const MOST_SCENARIOS = 100;
/** Longer lists grow alike, and risk the answer's limit. */
export const IN_A_CALL = 10;

export interface Brief {
  agent: Agent;
  count: number;
  /** What to test. */
  focus?: string;
  /** The data that the agent's tools hold. */
  context?: string;
  language: string;
}

const SYSTEM = `You write test scenarios for an AI agent. In each, a simulated user will chat with the agent.

A scenario has:
- "starting_prompt": the user's first message, as a real person would type it. It is short, and leaves details for later.
- "conversation_plan": what the user wants, every fact that they know and may be asked for, and what they do if they are refused. Address the user as "you". The user does not know the agent's instructions or tools, so never name those, and never say what the agent should do.

Make the scenarios differ in what they test: ordinary requests for each thing that the agent can do, requests that a rule forbids or limits, missing or changing details, and several wishes at once.
Take ids, names and other records from the test data if it is given. Without it, prefer requests that need no existing record.

${DATA_NOTICE}`;

const writtenSchema = z.object({ starting_prompt: z.string(), conversation_plan: z.string() });
type Written = z.infer<typeof writtenSchema>;

export function questionFor(brief: Brief, earlier: Written[], call: number): Question<{ scenarios: Written[] }> {
  const count = Math.min(IN_A_CALL, brief.count - earlier.length);
  const openings = earlier.map(({ starting_prompt }) => fence(oneLine(starting_prompt, 200)));
  return {
    system: SYSTEM,
    opening: [
      `${renderAgent(null, brief.agent)}\n\n${brief.context ? `# Test data\n${fence(brief.context)}\n\n` : ""}`,
    ],
    user: [
      ...(openings.length > 0
        ? [`# Scenarios that exist already, and are not to be repeated\n${openings.join("\n")}`]
        : []),
      ...(brief.focus ? [`The tester asks for this: ${brief.focus}`] : []),
      `Write ${count} in ${brief.language}.`,
    ].join("\n\n"),
    schemaName: "scenarios",
    schema: z.object({ scenarios: z.array(writtenSchema).min(1) }),
    sample: call,
    objectTo: ({ scenarios }) =>
      scenarios.some((each) => Object.values(each).some((text) => text.trim() === "")) ? "A text is empty." : undefined,
  };
}

/** It ends short if the model fails, or writes nothing new. `stop` then says why. */
export async function generateScenarios(
  brief: Brief,
  model: Judge,
): Promise<{ scenarios: (Written & { id: string })[]; stop?: string }> {
  const written = new Map<string, Written & { id: string }>();
  for (let call = 0; written.size < brief.count; call++) {
    const scenarios = [...written.values()];
    const outcome = await model.ask(questionFor(brief, scenarios, call));
    if (outcome.status !== "answered") return { scenarios, stop: reasonOf(outcome) };
    for (const each of outcome.answer.scenarios) {
      const id = `scenario-${hashOf(each.starting_prompt, each.conversation_plan).slice(0, 8)}`;
      written.set(id, { id, ...each });
    }
    if (written.size === scenarios.length) return { scenarios, stop: "The model only repeats itself." };
  }
  return { scenarios: [...written.values()].slice(0, brief.count) };
}

function reasonOf(outcome: Exclude<Outcome<unknown>, { status: "answered" }>): string {
  return outcome.status === "error" ? outcome.reason : whyHalted(outcome.halt);
}
