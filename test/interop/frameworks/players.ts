import type { Limits } from "../ground-truth.js";
import { call } from "../script.js";
import { scriptWith } from "./script.js";

const TRANSFER = {
  handOver: [{ agent: "nursery", calls: [call("transfer_to_deliveries", {})] }],
  nextAgent: "deliveries",
};
const SWARM = {
  handOver: [
    { agent: "nursery", calls: [call("handoff_to_agent", { agent_name: "deliveries", message: "Track 12." })] },
    { agent: "nursery", says: ["One moment."] },
    { agent: "deliveries", isTold: "Handoff Message: Track 12." },
  ],
  // A swarm starts every turn afresh.
  nextAgent: "nursery",
};
const STUCK = "The valve is stuck.";

/** Each with its name on PyPI, the file that plays it, and what it plays. */
export const FRAMEWORKS: [string, string, ReturnType<typeof scriptWith>, Limits][] = [
  ["langgraph", "play_langgraph.py", scriptWith({ ...TRANSFER, request: "request", raises: STUCK }), {}],
  [
    "openai-agents",
    "play_openai_agents.py",
    scriptWith({ ...TRANSFER, request: "input", raises: "An error occurred" }),
    { failedInput: "dropped" },
  ],
  ["strands-agents", "play_strands.py", scriptWith({ ...SWARM, request: "input", raises: STUCK }), {}],
];
