/** Whole conversations, which have no spans. */
import { type Producer, SUPPLY_TOOLS } from "./producer.js";

export const chat: Producer = {
  name: "Chat file",
  capture: 'Add the user\'s messages, with the role "user".',
  settings: {
    "gen_ai.tool.definitions.parameters": SUPPLY_TOOLS,
    "gen_ai.agent.name": 'Add "agent" to each conversation.',
    "gen_ai.agent.description": null,
    "gen_ai.agent.version": 'Add "agent_version" to each conversation.',
    "gen_ai.system_instructions":
      'Begin each conversation with its message of the role "system", an empty one if there was none.',
    "gen_ai.tool.definitions": 'Add "tools" to each conversation, as [] where no tool was offered.',
  },
  wrote: () => false,
};

export const evaluation: Producer = {
  name: "Google's evaluation files",
  capture:
    "Describe the agent in each case, under agent_data.agents in a dataset or app_details.agent_details in ADK's results.",
  settings: {
    "gen_ai.tool.definitions.parameters": SUPPLY_TOOLS,
    "gen_ai.agent.version": null,
    "gen_ai.agent.description": null,
    "gen_ai.input.messages": "Give each case its prompt.",
  },
  wrote: () => false,
};

export const table: Producer = {
  name: "Questions and answers",
  capture: "Give each row its question.",
  settings: {
    "gen_ai.tool.definitions.parameters": SUPPLY_TOOLS,
    "gen_ai.agent.name": 'Add the column "agent".',
    "gen_ai.agent.description": null,
    "gen_ai.agent.version": 'Add the column "agent_version".',
    "gen_ai.system_instructions": 'Add the column "system", with the agent\'s instructions.',
    "gen_ai.tool.definitions": 'Add the column "tools", with [] where no tool was offered.',
  },
  wrote: () => false,
};

/** A program writes these as it will, so nothing can be added to them. */
export const sessionLog: Producer = {
  name: "Session log",
  capture: "Give all of the session's lines.",
  settings: {
    "gen_ai.tool.definitions.parameters": SUPPLY_TOOLS,
    "gen_ai.tool.definitions": `The log does not hold them. ${SUPPLY_TOOLS}`,
    "gen_ai.agent.name": null,
    "gen_ai.agent.description": null,
    "gen_ai.agent.version": null,
    "gen_ai.system_instructions": null,
  },
  wrote: () => false,
};

/** lossmap wrote these itself, from what the agent and the options of `simulate` told it. */
export const simulation: Producer = {
  name: "Simulation",
  capture: 'Give each scenario its "starting_prompt".',
  settings: {
    "gen_ai.tool.definitions.parameters": SUPPLY_TOOLS,
    "gen_ai.tool.definitions":
      'Have a function or an openai endpoint reply with its "tools" beside the turn\'s "messages". For another agent, evaluate its traces too.',
    "gen_ai.agent.name": "Simulate with --agent NAME.",
    "gen_ai.agent.description": null,
    "gen_ai.agent.version": "Simulate with --agent-version VERSION.",
    "gen_ai.system_instructions": "Simulate with the agent's instructions in --instructions FILE.",
  },
  wrote: () => false,
};
