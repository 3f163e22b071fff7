import { type Agent, UNNAMED_AGENT } from "../../../core/model/case.js";
import { instructionsOf } from "../content/draft.js";
import { partsOfRequest, readInstructions, readResponse } from "../content/read-message.js";
import { readTools } from "../content/read-tools.js";
import { structured } from "../json-text.js";
import { type Item, problemItem } from "../record-format.js";
import { readTrajectory, withCallsParsed } from "../references/read-reference.js";
import { eitherCase, type Fields, fieldsOf, listOf, nameOf } from "../values.js";
import { allTools, type Entry, inCase, itemsOf, UNKNOWN_AGENT } from "./conversation.js";
import { firstAuthorOf, readEvent } from "./google-events.js";
import { readLabels } from "./labels.js";

const HAND_OVER = { name: "transfer_to_agent", description: null, parameters: null };

/** A data frame keeps a structured column as JSON text. */
function column(row: Fields, name: string): unknown {
  return structured(eitherCase(row, name));
}

export function readAgent(config: unknown): Agent {
  const { description, instruction, tools } = fieldsOf(config);
  const declared = readTools(tools);
  // The framework adds its hand-over tool to an agent with sub-agents, and the configuration does not list it.
  const isWhole = listOf(eitherCase(config, "sub_agents")).length === 0;
  return {
    description: nameOf(description) ?? null,
    instructions: instructionsOf(readInstructions(instruction)),
    tools: declared && !isWhole ? [...declared, HAND_OVER] : declared,
  };
}

/** Reads the events. One with `active_tools` adds them to its agent's, and is offered only those. */
function readEvents(events: unknown[], agents: Map<string, Agent>): Entry[] {
  const configured = new Map([...agents].map(([name, agent]) => [name, agent.tools]));
  const entries = events.flatMap((event) => {
    const active = readTools(eitherCase(event, "active_tools"));
    return readEvent(event).map((entry) => ({ entry, offered: active ?? configured.get(entry.author ?? "") }));
  });
  for (const { entry, offered } of entries) {
    if (!entry.author || !offered || offered === configured.get(entry.author)) continue;
    const agent = agents.get(entry.author) ?? UNKNOWN_AGENT;
    agents.set(entry.author, { ...agent, tools: allTools(agent.tools, offered) });
  }
  return entries.map(({ entry, offered }) => {
    const all = agents.get(entry.author ?? "")?.tools ?? [];
    const isFewer = entry.draft.role === "assistant" && offered && offered.length < all.length;
    return isFewer ? { ...entry, offeredTools: offered.map((tool) => tool.name) } : entry;
  });
}

/** A row's steps: its events, or else its calls alone, as Google's trajectory metrics take them. */
function stepsOf(row: Fields): unknown[] {
  const calls = readTrajectory(eitherCase(row, "predicted_trajectory")) ?? [];
  return listOf(column(row, "intermediate_events") ?? calls.map((call) => ({ parts: [{ function_call: call }] })));
}

function readCase(row: Fields): Item[] {
  const data = fieldsOf(column(row, "agent_data"));
  if (data.error)
    return [problemItem("The agent's run failed, so the case holds no conversation.", "Run the case again.")];
  const info = column(row, "agent_info");
  const configs = Object.entries(fieldsOf(data.agents ?? fieldsOf(info).agents));
  const agents = new Map(configs.map(([name, config]) => [name, readAgent(config)]));
  // A sub-agent can hand back, with the same unlisted tool.
  for (const name of configs.flatMap(([, config]) => listOf(eitherCase(config, "sub_agents")))) {
    const tools = agents.get(nameOf(name) ?? "")?.tools;
    if (tools && !tools.includes(HAND_OVER)) tools.push(HAND_OVER);
  }

  const events = listOf(data.turns).flatMap((turn) => listOf(fieldsOf(turn).events));
  const history = listOf(column(row, "conversation_history") ?? column(row, "history"));
  const steps = readEvents(events.length > 0 ? events : stepsOf(row), agents);
  const opening = [
    ...history.flatMap((event) => readEvent(event, "user")).map((entry): Entry => ({ ...entry, context: true })),
    ...readEvent(row.prompt, "user"),
  ];
  const entries = events.length > 0 ? steps : [...opening, ...steps];

  const labels = readLabels(row);
  const soleAgent = configs.length === 1 ? configs[0]?.[0] : undefined;
  const agent = labels.agent ?? nameOf(eitherCase(info, "root_agent_id")) ?? firstAuthorOf(entries) ?? soleAgent;
  const { instructions, tools } = partsOfRequest(row);
  const known = agents.get(agent ?? UNNAMED_AGENT) ?? { ...UNKNOWN_AGENT, tools: readTools(tools) };
  agents.set(agent ?? UNNAMED_AGENT, { ...known, instructions: known.instructions ?? instructionsOf(instructions) });

  const last = entries.at(-1);
  const isAnswered = events.length > 0 && last?.draft.role === "assistant";
  const candidates = row.responses
    ? listOf(row.responses).map((candidate) => fieldsOf(candidate).response)
    : [row.response];
  const time = labels.time ?? eitherCase(events[0], "event_time");
  const conversation = { ...labels, format: "Google dataset" as const, agent, time, agents };
  return (isAnswered || candidates.length === 0 ? [undefined] : candidates).flatMap((response) => {
    const reply = readResponse(withCallsParsed(response)).map((draft) => ({
      draft,
      author: last?.context ? undefined : last?.author,
    }));
    return itemsOf({ ...conversation, entries: [...entries, ...reply] }, [row, response]);
  });
}

/** A dataset of Google's evaluation service, or one case or row of it. Each candidate response gives a conversation. */
export function readGoogleDataset(record: Fields): Item[] | undefined {
  const cases = eitherCase(record, "eval_cases");
  if (!Array.isArray(cases))
    return "prompt" in record || eitherCase(record, "agent_data") ? readCase(record) : undefined;
  const candidate = nameOf(eitherCase(record, "candidate_name"));
  return cases.flatMap((row, index) =>
    inCase(index, readCase({ ...(candidate && { candidate_name: candidate }), ...fieldsOf(row) })),
  );
}
