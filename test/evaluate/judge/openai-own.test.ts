import { expect, jest, test } from "@jest/globals";
import { openai } from "../../../shared/evaluate/judge/providers/openai.js";

// OpenAI's own host is told by its name, so the request is caught before it leaves.
const sent = [];
jest.unstable_mockModule("../../../shared/evaluate/judge/providers/fetch.js", () => ({
  serverNameAt: async () => undefined,
  async fetchOrFail(url, { body }) {
    sent.push({ url, ...JSON.parse(body) });
    return Response.json({ choices: [{ message: { content: "{}" } }] });
  },
}));

async function requestFor(model) {
  const send = await openai.connect({ model }, { kind: "key", variable: "OPENAI_API_KEY", key: "k" }, {});
  await send({ system: "s", opening: [["Rules."], ["Talk."]], user: "Well?", jsonSchema: {}, outputLimit: 9 });
  return sent.at(-1);
}

test("OpenAI's newer models get a breakpoint after each block, and no other", async () => {
  const mark = { type: "text", prompt_cache_breakpoint: { mode: "explicit" } };
  const { url, messages, prompt_cache_options: options } = await requestFor("gpt-6-luna");
  expect([url, options]).toEqual(["https://api.openai.com/v1/chat/completions", { mode: "explicit" }]);
  expect(messages[1].content).toEqual([
    { text: "Rules.", ...mark },
    { text: "Talk.", ...mark },
    { type: "text", text: "Well?" },
  ]);
});

test("its older ones get plain text, and all get the limit in the newer field", async () => {
  const {
    messages,
    max_tokens: older,
    max_completion_tokens: newer,
    prompt_cache_options: options,
  } = await requestFor("gpt-5.4");
  expect([messages[1].content, older, newer, options]).toEqual(["Rules.Talk.Well?", undefined, 9, undefined]);
});
