import { createHash, createHmac } from "node:crypto";
import { describe, expect, test } from "@jest/globals";
import { z } from "zod";
import { PROVIDERS } from "../../../shared/evaluate/judge/providers/table.js";
import { completionBody } from "../../support/judge-server-wire.js";
import { GOOD, inTurn, KEY, question, setUp } from "./setup.js";

const MODELS = [
  ["openai", "test-model"],
  ["azure", "my-deployment"],
  ["gemini", "gemini-3.5-flash"],
  ["anthropic", "claude-sonnet-5-5"],
  ["anthropic", "claude-3-haiku-20240307"],
  ["bedrock", "us.anthropic.claude-sonnet-5-5"],
  ["bedrock", "amazon.nova-pro-v1:0"],
];

const image = { name: "1", mimeType: "image/png", inline: "AAAA", bytes: 3, digest: "d" };
const bounded = { schema: z.object({ steps: z.array(z.int()).max(2) }) };
const STEPS = { answer: { steps: [1] } };

describe.each(MODELS)("%s:%s", (provider, model) => {
  const { keyVariables, urlVariable } = PROVIDERS[provider];
  const start = (handler, env?) => setUp(provider, handler, { spec: { model }, env });

  test("answers a question with an attachment, which follows the block that all cases share", async () => {
    const { judge, requests } = await start(() => GOOD);
    const asked = question("Well?", { opening: ["Rules.", "Talk."], attachments: [image] });
    expect(await judge.ask(asked)).toMatchObject(GOOD);
    expect(requests).toMatchObject([
      {
        model,
        system: expect.stringContaining("You judge."),
        user: expect.stringMatching(/^Rules\.# Attachments.*Talk\.Well\?$/s),
        media: [{ mimeType: "image/png", data: "AAAA" }],
      },
    ]);
    expect(JSON.stringify(requests[0].body)).toContain("passed");
  });

  test("gets its maker's key only where that was set for it", async () => {
    const own = await start(
      () => GOOD,
      (url) => ({ [keyVariables[0]]: KEY, [urlVariable]: url }),
    );
    const other = await start(() => GOOD, { [keyVariables[0]]: KEY });
    await Promise.all([own, other].map(({ judge }) => judge.ask(question())));
    const sent = [own, other].map(({ requests }) => JSON.stringify(requests[0].headers).includes(KEY));
    expect(sent).toEqual([true, false]);
  });

  test("is asked the same again after a fault, and its endings are told apart", async () => {
    const faults = ["rate_limit", "server_error", "truncate", "blocked"].map((fault) => ({ fault }));
    const { judge, requests } = await start(inTurn(...faults));
    expect(await judge.ask(question())).toMatchObject({ code: "judge_blocked" });
    expect([requests.map(({ attempt }) => attempt), judge.usage().calls]).toEqual([[1, 2, 3, 4], 2]);
  });

  test("halts the run for a bad key, and does not repeat it", async () => {
    const { halt } = await (await start(() => ({ fault: "bad_key" }))).judge.ask(question());
    expect(halt.reason).toMatch(/refused the API key.*\[key\]/);
  });
});

describe("cache marks", () => {
  const asked = question("Well?", { opening: ["Rules.", "Talk."] });
  const sentTo = async (provider, model) => {
    const { judge, requests } = await setUp(provider, () => GOOD, { spec: { model } });
    await judge.ask(asked);
    return requests[0].body.messages.at(-1).content;
  };

  test("end each block for Claude", async () => {
    const mark = { cache_control: { type: "ephemeral" } };
    expect(await sentTo("anthropic", "claude-sonnet-5-5")).toEqual([
      { type: "text", text: "Rules.", ...mark },
      { type: "text", text: "Talk.", ...mark },
      { type: "text", text: "Well?" },
    ]);
  });

  test("follow each block on Bedrock, for the models that take them", async () => {
    const mark = { cachePoint: { type: "default" } };
    const blocks = [{ text: "Rules." }, mark, { text: "Talk." }, mark, { text: "Well?" }];
    expect(await sentTo("bedrock", "us.anthropic.claude-sonnet-5-5")).toEqual(blocks);
    expect(await sentTo("bedrock", "meta.llama4-scout-17b-instruct-v1:0")).toEqual([{ text: "Rules.Talk.Well?" }]);
  });

  test("are not sent to a server that is not OpenAI's", async () => {
    expect(await sentTo("openai", "gpt-6-luna")).toBe("Rules.Talk.Well?");
  });
});

describe("a list's bound", () => {
  test.each([
    ["openai", "m", true],
    ["azure", "m", false],
    ["gemini", "m", false],
    ["anthropic", "claude-sonnet-5-5", false],
  ])("reaches %s:%s as a keyword (%s), or else in words", async (provider, model, isKept) => {
    const { judge, requests } = await setUp(provider, () => STEPS, { spec: { model } });
    expect(await judge.ask(question("Well?", bounded))).toMatchObject(STEPS);
    const { maxItems, description } = requests[0].schema.properties.steps;
    expect([maxItems, description]).toEqual(isKept ? [2, undefined] : [undefined, expect.stringContaining("2")]);
  });

  test.each([
    ["llama.cpp", 1],
    ["nginx", 2],
  ])("is tightened to the question's own only where that breaks no cache: %s", async (server, maxItems) => {
    const { judge, requests } = await setUp("openai", (request) => ({
      status: 200,
      headers: { server },
      body: completionBody(request, { text: JSON.stringify(STEPS.answer) }),
    }));
    for (const user of ["a", "b"]) await judge.ask(question(user, { ...bounded, mostItems: { steps: 1 } }));
    expect(requests[1].schema.properties.steps.maxItems).toBe(maxItems);
  });

  test("[long] is tightened, with its texts, when llama.cpp writes on in a process's first call", async () => {
    const schema = z.object({ notes: z.array(z.string()).max(9) });
    const answered = { answer: { notes: ["short"] } };
    const writesOn = ({ schema }) => (schema.properties.notes.items.maxLength ? answered : new Promise(() => {}));
    const { judge, requests } = await setUp("openai", writesOn, { serverName: "llama.cpp" });
    expect(await judge.ask(question("Well?", { schema, mostItems: { notes: 1 } }))).toMatchObject(answered);
    expect(requests.map(({ schema }) => schema.properties.notes.maxItems)).toEqual([9, 1]);
  });

  test("is left out from then on for a server that refuses it", async () => {
    const refusal = { status: 400, body: { error: { message: "Unsupported keyword: maxItems" } } };
    const { judge, requests } = await setUp("openai", ({ schema }) =>
      schema.properties.steps.maxItems ? refusal : STEPS,
    );
    for (const user of ["a", "b"]) expect(await judge.ask(question(user, bounded))).toMatchObject(STEPS);
    expect(requests).toHaveLength(3);
  });
});

test.each([
  ["azure", "", "/openai/v1/chat/completions"],
  ["azure", "/openai/v1", "/openai/v1/chat/completions"],
  ["azure", "/?api-version=2024-10-21", "/openai/deployments/test-model/chat/completions?api-version=2024-10-21"],
  [
    "azure",
    "/openai/deployments/d?api-version=2024-10-21",
    "/openai/deployments/d/chat/completions?api-version=2024-10-21",
  ],
  [
    "openai",
    "/openai/deployments/d?api-version=2024-10-21",
    "/openai/deployments/d/chat/completions?api-version=2024-10-21",
  ],
])("%s: at an Azure resource's %j asks %s", async (provider, given, path) => {
  const { open, spec, server, requests } = await setUp(provider, () => GOOD);
  await open({ spec: { ...spec, url: server.url + given } }).ask(question());
  expect(requests).toMatchObject([{ path, headers: { "api-key": KEY } }]);
});

test("Ollama is given a temperature, and a limit in the field that it reads", async () => {
  const handler = (request) => {
    const body = completionBody(request, { text: JSON.stringify(GOOD.answer) });
    return { status: 200, body: { ...body, system_fingerprint: "fp_ollama" } };
  };
  const { judge, requests } = await setUp("openai", handler);
  for (const user of ["a", "b"]) await judge.ask(question(user));
  expect(requests[1].body).toMatchObject({ max_tokens: 8192, temperature: 0.3 });
});

test("Bedrock's requests are signed as Signature Version 4 says", async () => {
  const env = (url) => ({
    AWS_ACCESS_KEY_ID: "AKID",
    AWS_SECRET_ACCESS_KEY: KEY,
    AWS_SESSION_TOKEN: "session",
    AWS_REGION: "eu-west-1",
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
  });
  const { judge, requests } = await setUp("bedrock", () => GOOD, { env, spec: { model: "amazon.nova-pro-v1:0" } });
  await judge.ask(question());
  const [{ headers, path, body }] = requests;
  const [, scope, names, signature] = /Credential=AKID\/(.+), SignedHeaders=(.+), Signature=(.+)/.exec(
    headers.authorization,
  );
  const sha = (text) => createHash("sha256").update(text).digest("hex");
  const signed = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const canonical = ["POST", path.replaceAll("%", "%25"), "", signed.join(""), names, sha(JSON.stringify(body))];
  const toSign = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, sha(canonical.join("\n"))].join("\n");
  const mac = [...scope.split("/"), toSign].reduce(
    (key, text) => createHmac("sha256", key).update(text).digest(),
    `AWS4${KEY}`,
  );
  expect([scope.slice(9), headers["x-amz-security-token"], signature]).toEqual([
    "eu-west-1/bedrock/aws4_request",
    "session",
    mac.toString("hex"),
  ]);
});
