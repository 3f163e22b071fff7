const DAYS = 90;
const VERSIONS = 6;
const FIRST_DAY = Date.UTC(2026, 0, 1);
export const AGENT = "desk";

const TOOLS = Array.from({ length: 12 }, (_, index) => ({
  type: "function",
  function: {
    name: `look_up_${index}`,
    parameters: { type: "object", properties: { count: { type: "integer" } }, required: ["count"] },
  },
}));

/** Lines of a chat file: one agent's sessions, spread over the days and versions. One in five has a mistake. */
export function* sessionLines(count: number): Generator<string> {
  for (let index = 0; index < count; index++) {
    const tool = TOOLS[index % TOOLS.length];
    const [isMistyped, timesOut] = [index % 10 === 0, index % 10 === 1];
    const call = { name: tool?.function.name, arguments: JSON.stringify({ count: isMistyped ? "two" : 2 }) };
    const session = {
      id: `session-${index}`,
      agent: AGENT,
      agent_version: `1.${Math.floor((index * VERSIONS) / count)}`,
      start_time: new Date(FIRST_DAY + Math.floor((index * DAYS * 86_400_000) / count)).toISOString(),
      metadata: { user_id: `session-${index % 200}-user`, plan: index % 4 === 0 ? "pro" : "free" },
      tools: [tool],
      messages: [
        { role: "user", content: `Please reserve two copies of volume ${index}.` },
        { role: "assistant", tool_calls: [{ id: "call", type: "function", function: call }] },
        { role: "tool", tool_call_id: "call", content: timesOut ? "Error: timeout" : '{"reserved": true}' },
        { role: "assistant", content: "They have been reserved." },
      ],
    };
    yield `${JSON.stringify(session)}\n`;
  }
}
