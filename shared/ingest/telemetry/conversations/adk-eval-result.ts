import type { Agent } from "../../../core/model/case.js";
import { callsOf, textOf } from "../content/draft.js";
import { readTools } from "../content/read-tools.js";
import { type Item, problemItem } from "../record-format.js";
import { readInvocation } from "../references/invocations.js";
import { readRubrics } from "../references/read-reference.js";
import { eitherCase, type Fields, fieldsOf, listOf, nameOf, scalarEntries } from "../values.js";
import { allTools, type Entry, inCase, itemsOf } from "./conversation.js";
import { firstAuthorOf, readEvent } from "./google-events.js";

/** The older form lists calls and results apart, so their order among each other is lost. */
function readSteps(data: unknown): Entry[] {
  const events = eitherCase(data, "invocation_events");
  if (events) return listOf(events).flatMap((event) => readEvent(event));
  const parts = (list: string, field: string): Fields[] =>
    listOf(eitherCase(data, list)).map((item) => ({ [field]: item }));
  const remarks = listOf(eitherCase(data, "intermediate_responses")).map(listOf);
  return [
    ...readEvent({ parts: parts("tool_uses", "function_call") }),
    ...readEvent({ parts: parts("tool_responses", "function_response") }),
    ...remarks.flatMap(([author, said]) => readEvent({ author, parts: said })),
  ];
}

/** The final response names no author: it is by whoever acted last, or was handed the conversation. */
function speakerAfter(steps: Entry[]): string | undefined {
  const last = steps.findLast((step) => step.draft.role === "assistant");
  const handOver = callsOf(last?.draft).find((call) => call.name === "transfer_to_agent");
  return nameOf(eitherCase(handOver?.arguments, "agent_name")) ?? last?.author;
}

function readInvocations(invocations: unknown[]): Entry[] {
  let author: string | undefined;
  return invocations.flatMap((invocation) => {
    const steps = readSteps(eitherCase(invocation, "intermediate_data"));
    author = speakerAfter(steps) ?? author;
    const lastText = textOf(steps.at(-1)?.draft.parts ?? []);
    const reply = readEvent({ author, content: eitherCase(invocation, "final_response") }).filter(
      ({ draft }) => lastText === "" || textOf(draft.parts) !== lastText,
    );
    return [...readEvent(eitherCase(invocation, "user_content"), "user"), ...steps, ...reply];
  });
}

function readAgents(invocations: unknown[]): Map<string, Agent> {
  const agents = new Map<string, Agent>();
  for (const invocation of invocations) {
    const details = eitherCase(eitherCase(invocation, "app_details"), "agent_details");
    for (const [name, detail] of Object.entries(fieldsOf(details))) {
      const known = agents.get(name);
      agents.set(name, {
        description: null,
        instructions: known?.instructions ?? nameOf(fieldsOf(detail).instructions) ?? null,
        tools: allTools(known?.tools, readTools(eitherCase(detail, "tool_declarations"))),
      });
    }
  }
  return agents;
}

function readResult(result: unknown): Item[] {
  const invocations = listOf(eitherCase(result, "eval_metric_result_per_invocation")).map((item) =>
    eitherCase(item, "actual_invocation"),
  );
  // The session, where it was saved, has every event with its author.
  const saved = listOf(eitherCase(eitherCase(result, "session_details"), "events")).flatMap((event) =>
    readEvent(event),
  );
  const entries = saved.length > 0 ? saved : readInvocations(invocations);
  const agents = readAgents(invocations);
  const attributes = scalarEntries({
    eval_set_id: eitherCase(result, "eval_set_id"),
    final_eval_status: eitherCase(result, "final_eval_status"),
    "user.id": eitherCase(result, "user_id"),
  });
  // ADK copies an eval case's rubrics to each invocation that it scores.
  const rubrics = readRubrics(eitherCase(invocations.at(-1), "rubrics")).rubrics?.filter(({ id }) => id) ?? [];
  const conversation = {
    id: nameOf(eitherCase(result, "eval_id")),
    conversationId: nameOf(eitherCase(result, "session_id")),
    agent: firstAuthorOf(entries) ?? [...agents.keys()][0],
    time: eitherCase(invocations[0], "creation_timestamp") || undefined,
    attributes: Object.fromEntries(attributes),
    agents,
    entries,
    references: rubrics.length > 0 ? [{ turn: null, rubrics }] : [],
    expected: listOf(eitherCase(result, "eval_metric_result_per_invocation"))
      .flatMap((item) => eitherCase(item, "expected_invocation") ?? [])
      .map(readInvocation),
  };
  return itemsOf({ ...conversation, format: "ADK results" }, result);
}

/** ADK's `*.evalset_result.json`. What the agent did is the conversation, and what was expected its references. */
export function readAdkEvalResult(record: Fields): Item[] | undefined {
  const results = eitherCase(record, "eval_case_results");
  if (Array.isArray(results) && results.some((result) => eitherCase(result, "eval_metric_result_per_invocation"))) {
    return results.flatMap((result, index) => inCase(index, readResult(result)));
  }
  if (eitherCase(record, "eval_metric_result_per_invocation")) return readResult(record);
  if (!eitherCase(record, "eval_set_id") || !eitherCase(record, "eval_cases")) return undefined;
  return [
    problemItem(
      "This is an ADK eval set: it holds what the agent is expected to do, not what it did.",
      "Run `adk eval`, and pass the *.evalset_result.json that it writes under .adk/eval_history. To hold traces against this file, give it to --references.",
    ),
  ];
}
