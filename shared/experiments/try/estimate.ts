import { modelNameOf } from "../../core/model/judge.js";
import { toJson } from "../../core/util/json.js";
import { type Estimate, estimateOf, totalOf } from "../../results/estimate/estimate-run.js";
import type { Call } from "../../results/estimate/listener.js";
import { TYPICAL, tokensOf } from "../../results/estimate/typical.js";
import { replayQuestion } from "./by-judge.js";
import { MOST_ROUNDS } from "./improve.js";
import type { Plan } from "./plan.js";
import { chatAt, replayedCase } from "./replay.js";
import { recordOf, type Site } from "./sites.js";

/** As if each replay took as many steps as the record, every round were needed, and no answer were stored yet. */
export async function estimateTrial(plan: Plan, now: number): Promise<Estimate> {
  const { sites, practice, repeats, model, judge } = plan;
  const replays = [
    ...sites.map((site) => ({ site, times: 2 * repeats })),
    ...practice.map((site) => ({ site, times: (2 + MOST_ROUNDS) * repeats })),
  ];
  const callOf = (text: string, times: number): Call => {
    return { input: tokensOf(text), repeated: 0, cacheable: 0, output: TYPICAL.otherAnswer, times };
  };
  const played = replays.map(({ site, times }) => {
    const { system, tools, messages } = chatAt(site, site.definition);
    const steps = recordOf(site).filter(({ role }) => role === "assistant").length;
    return callOf(system + toJson([tools, messages.map(({ parts }) => parts)]), times * Math.min(steps, 3));
  });
  const promptAt = (site: Site): string => {
    const replayed = replayedCase(site, site.definition, recordOf(site));
    const { system, opening = [], user } = replayQuestion(site, replayed, plan.cluster, plan.options);
    return system + opening.join("") + user;
  };
  const judged = [
    ...replays.filter(({ site }) => !site.check || !site.loss?.step?.toolCallId),
    ...practice.slice(0, 1).map((site) => ({ site, times: MOST_ROUNDS })),
  ].map(({ site, times }) => callOf(promptAt(site), times));

  const parts = [await estimateOf(played, 0, model, now), ...(judge ? [await estimateOf(judged, 0, judge, now)] : [])];
  const names = new Set([model, judge ?? model].map(modelNameOf));
  return { cases: replays.length, judge: [...names].join(" and "), ...totalOf(parts) };
}
