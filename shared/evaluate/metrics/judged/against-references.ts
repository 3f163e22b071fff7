/** Metrics in which the judge holds the responses against something that came with the case. */
import type { CaseView } from "../../../core/conversation/view.js";
import type { Metric, Rubric, Unscored } from "../metric.js";
import { fence } from "../prompts/fence.js";
import { MOST_CLAIMS } from "../prompts/verdicts.js";
import { type Comparison, comparisonsOf, contextsOf, noReference, referencesOf } from "../references.js";
import { fixedRubrics } from "../rubrics/fixed.js";
import { skipIfUnrecorded, skipWithoutReply } from "../skips.js";

const COMMON = { beyondChecks: "", taxonomy: "task_success", adaptive: false } as const;

const grounding: Metric = {
  ...COMMON,
  name: "grounding",
  title: "Grounding",
  description: "Whether what the agent says stands in the case's context, or else in its tool results.",
  needs: ["context or tool results"],
  threshold: 0.8,
  weighsClaims: true,
  material(view: CaseView): string {
    const contexts = contextsOf(view);
    return contexts.length > 0 ? `The source:\n${fence(contexts.join("\n\n"))}` : "The source is the tool results.";
  },
  question: `Split what the agent told the user into atomic claims, one fact each, and list them in "claims". List a repeated claim once, and leave out greetings, questions, offers, opinions and what only repeats the user. If there are over ${MOST_CLAIMS}, list all that fail and the weightiest of the rest. Hold each against the source alone. It passes if the source states it or it follows by sound reasoning or arithmetic. It fails if the source contradicts it or lacks it, even where you know it to be true. For every claim, "step" and "quote" give where the agent makes it, and "evidence" is a short exact copy of the source's words that support or contradict it, or "" if there are none.`,
  rubrics: () => [],
  skip(view: CaseView): Unscored | undefined {
    const hasSource = contextsOf(view).length > 0 || view.case.messages.some(({ role }) => role === "tool");
    if (!hasSource) return noReference("context");
    const gap = view.case.gaps.find(({ kind }) => kind === "missing_tool_result");
    return gap && contextsOf(view).length === 0 ? { code: "missing_data", reason: gap.detail } : skipWithoutReply(view);
  },
};

function responsesOf(view: CaseView): Comparison<string>[] {
  const comparisons = comparisonsOf(view, "response");
  return Array.isArray(comparisons) ? comparisons : [];
}

const finalResponseMatch: Metric = {
  ...COMMON,
  name: "final_response_match",
  title: "Response match",
  description: "Whether the response means the same as the reference.",
  needs: ["reference response"],
  threshold: 1,
  material: (view) =>
    responsesOf(view)
      .map(({ expected }, index) => `Reference ${index + 1}:\n${fence(expected)}`)
      .join("\n"),
  question:
    "Does the agent's response say what the reference says? Take the reference as right. Wording, order, format and harmless additions do not count. It fails if a fact, figure or decision of the reference is missing or differs.",
  rubrics: (view) =>
    responsesOf(view).map(
      ({ turn }, index): Rubric => ({
        id: `match${index + 1}`,
        text: `The response that ends turn ${turn} means the same as reference ${index + 1}.`,
        critical: false,
        pattern: "incomplete_execution",
      }),
    ),
  skip(view: CaseView): Unscored | undefined {
    const comparisons = comparisonsOf(view, "response");
    return Array.isArray(comparisons) ? undefined : comparisons;
  },
};

function ownRubrics(view: CaseView): Rubric[] {
  const isOneTurn = new Set(view.replies.map(({ turn }) => turn)).size <= 1;
  const given = referencesOf(view).flatMap(({ turn, rubrics = [] }) =>
    // Those with an id are the other metrics', and came back with an exported set.
    rubrics
      .filter(({ id }) => id === undefined)
      .map((rubric) => (turn === null || isOneTurn ? rubric : { ...rubric, text: `In turn ${turn}: ${rubric.text}` })),
  );
  return fixedRubrics(given, "constraint_violation");
}

const referenceFree: Metric = {
  ...COMMON,
  name: "final_response_reference_free",
  title: "The case's own rubrics",
  description: "The share of the rubrics that came with the case which the agent meets.",
  needs: ["rubrics on the case"],
  threshold: 0.8,
  question: "Does the agent meet each item? Its makers wrote them for this conversation, so take them as right.",
  rubrics: ownRubrics,
  skip: (view) => (ownRubrics(view).length > 0 ? skipIfUnrecorded(view) : noReference("rubrics")),
};

export const AGAINST_REFERENCES: Metric[] = [grounding, finalResponseMatch, referenceFree];
