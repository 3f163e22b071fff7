import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { answerTo } from "../../support/scripted-judge.js";
import { workspace } from "../../support/workspace.js";
import { completion, DONE, filesWith, say, scenario, startAgent, startModel, turnsIn } from "./support.js";

async function simulate(scenarios, ...flags: string[]) {
  const space = workspace();
  const ending = await space.lossmap("simulate", space.write("s.jsonl", scenarios), "--out", "out", ...flags);
  return { space, ...ending, ...(existsSync(join(space.folder, "out/summary.json")) && space.results()) };
}

const textsOf = ({ messages }) => messages.map(({ parts }) => parts[0].content);
const byId = (list, key = "id") => Object.fromEntries(list.map((each) => [each[key], each]));

test("it makes a judged run with a case for each scenario, and tells the agent nothing of the plan [long]", async () => {
  const [agent, model] = [await startAgent(), await startModel()];
  const { space, code, stdout, stderr, cases, summary } = await simulate(
    [scenario("a"), scenario("b")],
    ...[...agent.flags, ...model.asJudge, "--agent", "library", "--agent-version", "2"],
  );

  expect(code).toBe(0);
  expect(stderr).toContain("Playing 2 conversations with the agent at http://127.0.0.1");
  expect(stderr).toContain("Its real tools will run.");
  expect(stderr).toContain("what it did cannot be checked");
  expect(stdout).toContain("Played 2 scenarios. The user was openai:test: 6 calls");
  expect(textsOf(byId(cases).a)).toEqual(["Renew a.", "Noted: Renew a.", "Yes, please.", "Noted: Yes, please."]);
  expect(byId(cases).a).toMatchObject({ agent: "library", agentVersion: "2", attributes: { eval_id: "a" } });
  expect(summary.metrics.multi_turn_task_success).toMatchObject({ basis: "judge", scored: 2 });
  expect(summary.simulation).toMatchObject({ scenarios: 2, endings: { finished: 2 } });
  expect(agent.requests).toHaveLength(4);
  expect(JSON.stringify(agent.requests)).not.toContain("two more weeks");

  const asked = model.asked().length;
  await space.lossmap("simulate", "s.jsonl", ...agent.flags, ...model.asJudge);
  expect([agent.requests.length, model.asked().length]).toEqual([8, asked]);
});

test("words that come with a stop reach the agent, and --max-turns counts the opening", async () => {
  const agent = await startAgent();
  const user = (prompt) => say(`Message ${turnsIn(prompt) + 1}.`, prompt.includes("Renew hasty"));
  const model = await startModel({ user });
  const { cases } = await simulate(
    [scenario("hasty"), scenario("endless")],
    ...agent.flags,
    ...model.asUser,
    "--max-turns",
    "4",
  );

  expect(textsOf(byId(cases).hasty).at(-1)).toBe("Noted: Message 3.");
  expect(textsOf(byId(cases).endless).at(-1)).toBe("Noted: Message 4.");
  expect(byId(cases).endless.attributes["simulation.ending"]).toBe("max_turns");
});

test("an error, a dropped connection and a timeout fail the agent, and no turn is sent again", async () => {
  const agent = await startAgent((said, _, response) => {
    if (said.includes("error")) response.writeHead(500).end("Out of memory");
    if (said.includes("drop")) response.destroy();
    return said.includes("fine") ? "Renewed." : undefined;
  });
  const { code, stderr, results, summary } = await simulate(
    ["error", "drop", "slow", "fine"].map((id) => scenario(id)),
    ...[...agent.flags, "--max-turns", "1", "--turn-timeout", "1"],
  );

  expect(code).toBe(0);
  expect(agent.requests).toHaveLength(4);
  expect(stderr).toContain("HTTP 500: Out of memory");
  expect(summary.simulation.endings).toEqual({ crash: 2, timeout: 1, finished: 1 });
  const blamed = results.filter(({ diagnosis }) => diagnosis?.blame === "agent").map(({ caseId }) => caseId);
  expect(blamed.sort()).toEqual(["drop", "error", "slow"]);
});

test("a user that leaks its plan or departs from it is counted apart, and fails no agent", async () => {
  const plan = "You want two more weeks, but settle for one if the agent insists on it twice.";
  const agent = await startAgent(() => "");
  const model = await startModel({
    user: (prompt) => (prompt.includes("leak") ? say(plan) : turnsIn(prompt) === 1 ? say("Make it a year.") : DONE),
    review: (prompt) => ({
      reason: "The plan says two weeks.",
      quote: prompt.includes("stray") ? "a year" : "never said",
    }),
  });
  const { code, stdout, results, summary } = await simulate(
    ["leak", "stray", "true"].map((id) => scenario(id, { conversation_plan: plan })),
    ...[...agent.flags, ...model.asUser],
  );

  expect(code).toBe(0);
  expect(agent.heard().join()).not.toContain("settle");
  expect(summary.simulation.endings).toEqual({ user_fault: 2, finished: 1 });
  expect(stdout).toContain("2 conversations went unscored, because the simulated user was at fault.");
  expect(results.filter(({ diagnosis }) => diagnosis).map(({ caseId }) => caseId)).toEqual(["true"]);
});

test("a call that the client is to run is not the agent's failure", async () => {
  const call = { id: "c", type: "function", function: { name: "renew", arguments: "{}" } };
  const agent = await startAgent(() => ({ choices: [{ message: { role: "assistant", tool_calls: [call] } }] }));
  const { summary } = await simulate([scenario("a")], ...agent.flags, "--max-turns", "1");
  expect(summary).toMatchObject({ failedCases: 0, simulation: { endings: { client_tool: 1 } } });
});

test.each([
  [401, "LOSSMAP_AGENT_API_KEY"],
  [404, "address or protocol seems wrong"],
  [307, "address or protocol seems wrong"],
  [0, "Is the agent running?"],
])("an address that answers %i makes no run", async (status, message) => {
  const agent = await startAgent((_, __, response) => void response.writeHead(status, { location: "/other" }).end());
  if (status === 0) await agent.close();
  const { code, stderr, summary } = await simulate([scenario("a")], ...agent.flags, "--max-turns", "1");
  expect([code, summary, agent.requests.length]).toEqual([2, undefined, status ? 1 : 0]);
  expect(stderr).toContain(message);
});

test("wrong options and --dry-run send the agent nothing", async () => {
  const [agent, model] = [await startAgent(), await startModel()];
  const wrong = [
    ["--metrics", "nope"],
    ["--rubrics-from", "nope"],
    ["--baseline", "nope"],
    ["--references", "nope"],
    ["--budget", "1"],
  ];
  for (const flags of wrong)
    expect((await simulate([scenario("a")], ...agent.flags, ...model.asJudge, ...flags)).code).toBe(2);
  expect((await simulate([scenario("a")], ...agent.flags)).stderr).toContain("A model must play the user");

  const dryRun = (...flags) =>
    simulate(
      [scenario("a")],
      ...agent.flags,
      ...model.asJudge,
      "--judge-price",
      "1,2",
      "--dry-run",
      "--json",
      ...flags,
    );
  const [alone, played] = [JSON.parse((await dryRun("--max-turns", "1")).stdout), JSON.parse((await dryRun()).stdout)];
  expect(played.calls - alone.calls).toBeGreaterThanOrEqual(6);
  expect(played.costUsd).toBeGreaterThan(alone.costUsd);
  expect([agent.requests, model.requests]).toEqual([[], []]);
});

test("after a kill, only the unfinished scenarios are played, in new sessions [long]", async () => {
  const space = workspace();
  let command: ReturnType<typeof space.start> | undefined;
  const agent = await startAgent((said, { body }) => {
    if (!command || body.messages[0].content !== "Renew b." || said !== "Yes, please.") return "Sure?";
    command.child.kill("SIGKILL");
    command = undefined;
  });
  const model = await startModel();
  const file = space.write(
    "s.jsonl",
    ["a", "b", "c"].map((id) => scenario(id)),
  );
  const args = ["simulate", file, ...agent.flags, ...model.asUser, "--parallel", "1", "--out", "out"];
  command = space.start(args);
  await command.ended;

  const { code, stderr } = await space.lossmap(...args);
  expect(code).toBe(0);
  expect(stderr).toContain("with 1 finished");
  const openings = agent.requests.filter(({ body }) => body.messages.length === 1);
  expect(openings.map(({ body }) => body.messages[0].content)).toEqual([
    "Renew a.",
    "Renew b.",
    "Renew b.",
    "Renew c.",
  ]);
  expect(new Set(openings.map(({ body }) => body.user)).size).toBe(4);
  expect(space.results().summary).toMatchObject({ cases: 3, simulation: { user: { calls: 9 } } });
});

test("[long] a kill while judging plays nothing again", async () => {
  const space = workspace();
  let command: ReturnType<typeof space.start> | undefined;
  const other = (request) => {
    command?.child.kill("SIGKILL");
    return answerTo(request);
  };
  const [agent, model] = [await startAgent(), await startModel({ other })];
  const args = ["simulate", space.write("s.jsonl", [scenario("a")]), ...agent.flags, ...model.asJudge];
  command = space.start(args);
  await command.ended;

  expect((await space.lossmap(...args)).code).toBe(0);
  expect(agent.requests).toHaveLength(2);
  expect(JSON.parse((await space.lossmap("runs", "--json")).stdout)).toHaveLength(1);
});

test("the budget stops the user, and a higher one goes on", async () => {
  const [agent, model] = [await startAgent(), await startModel()];
  const flags = [...agent.flags, ...model.asJudge, "--judge-price", "1,1", "--budget"];
  const { space, code, stderr } = await simulate([scenario("a")], ...flags, "0.00001");
  expect([code, model.requests]).toEqual([3, []]);
  expect(stderr).toContain("Raise --budget");
  expect((await space.lossmap("simulate", "s.jsonl", ...flags, "5")).code).toBe(0);
});

test("repeats give pass^k, two versions compare in pairs, and a gate fails the worse", async () => {
  const space = workspace();
  const ids = [..."abcdefgh"];
  const file = space.write(
    "s.jsonl",
    ids.map((id) => scenario(id)),
  );
  const plays = new Set();
  const good = await startAgent();
  const flaky = await startAgent((said) => (plays.has(said) ? "" : plays.add(said) && "Renewed."));
  const run = (agent, ...flags) =>
    space.lossmap("simulate", file, ...agent.flags, "--max-turns", "1", "--repeats", "2", ...flags);
  await run(good, "--name", "base");
  const { code, stdout } = await run(
    flaky,
    "--name",
    "new",
    "--out",
    "new",
    "--baseline",
    "base",
    "--fail-on-regression",
  );

  expect(stdout).toContain("pass^1 50%, pass^2 0%");
  expect(readFileSync(join(space.folder, "new/report.html"), "utf8")).toContain('{"k":2,"rate":0,"scenarios":8}');
  expect(code).toBe(1);
  expect(JSON.parse((await space.lossmap("compare", "base", "new", "--json")).stdout).design).toMatch(/paired/);
});

test("with no judge, pass^k counts the plays that no check had anything to say of", async () => {
  const agent = await startAgent((said, _, response) => (said === "Renew a." ? "Renewed." : void response.destroy()));
  const flags = ["--max-turns", "1", "--metrics", "multi_turn_task_success"];
  const { summary } = await simulate([scenario("a"), scenario("b")], ...agent.flags, ...flags);
  expect(summary.simulation.passPowers).toEqual([{ k: 1, rate: 0.5, scenarios: 2 }]);
  const unscored = await simulate([scenario("a")], ...agent.flags, ...flags);
  expect(unscored.summary.simulation.passPowers).toEqual([]);
});

test("a secret in the plan reaches the agent as it is, and neither a model nor the disk", async () => {
  const card = "4111 1111 1111 1111";
  const agent = await startAgent();
  const model = await startModel({
    user: (prompt) => (turnsIn(prompt) === 1 ? say(`It is ${/\[card:\w+\]/.exec(prompt)}.`) : DONE),
  });
  const { space, code } = await simulate(
    [scenario("a", { conversation_plan: `Pay with the card ${card}.` })],
    ...agent.flags,
    ...model.asJudge,
  );

  expect(code).toBe(0);
  expect(agent.heard()[1]).toBe(`It is ${card}.`);
  expect(JSON.stringify(model.requests)).not.toContain(card);
  expect(filesWith(card, space.folder)).toEqual([]);
});

test("a run's cases become scenarios with their ids and rubrics, and forgetting their user erases what was played", async () => {
  const space = workspace();
  const said = ["Renew my Zebra Atlas.", "Which card?", "Card 77, please.", "It costs nine coins."];
  const messages = said.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }));
  const [agent, model] = [await startAgent(), await startModel()];
  await space.lossmap(
    "run",
    space.write("chats.jsonl", [{ id: "c1", user_id: "u-9", messages }]),
    "--name",
    "real",
    ...model.asJudge,
  );
  for (const _ of [1, 2])
    expect((await space.lossmap("export", "real", "--format", "scenarios", "--out", "s.jsonl")).code).toBe(0);
  const line = JSON.parse((await space.lossmap("export", "real", "--format", "scenarios")).stdout);
  expect(line).toMatchObject({
    id: "c1",
    starting_prompt: said[0],
    conversation_plan: expect.stringContaining(said[2]),
  });
  expect(JSON.stringify(line)).not.toContain("nine coins");

  const written = () => model.requests.filter(({ schemaName }) => schemaName === "rubrics").length;
  const before = written();
  await space.lossmap("simulate", "s.jsonl", ...agent.flags, ...model.asJudge, "--name", "played");
  expect([before, written()]).toEqual([1, 1]);
  expect(JSON.parse((await space.lossmap("compare", "real", "played", "--json")).stdout).design).toBe("paired");

  const tired = await startAgent((text, _, response) =>
    text === said[0] ? completion("Why?") : void response.writeHead(429).end(),
  );
  await space.lossmap("simulate", "s.jsonl", ...tired.flags, ...model.asJudge);
  expect((await space.lossmap("forget", "--user", "u-9")).stdout).toContain("1 unfinished simulation");
  expect(filesWith("Zebra", space.folder)).toEqual([]);
});

test("pruning erases a simulated run's answers, and --play-only keeps nothing", async () => {
  const [agent, model] = [await startAgent(), await startModel()];
  const { space } = await simulate([scenario("Zebra")], ...agent.flags, ...model.asUser);
  expect(filesWith("two more weeks", space.folder)).not.toEqual([]);
  await space.lossmap("prune", "--older-than", new Date().toISOString());
  expect(filesWith("two more weeks", space.folder)).toEqual([]);

  const { stdout } = await space.lossmap("simulate", "s.jsonl", ...agent.flags, ...model.asUser, "--play-only");
  expect(textsOf(JSON.parse(stdout))).toHaveLength(4);
  expect(filesWith("two more weeks", space.folder)).toEqual([]);
});

test("scenarios are written from instructions and tools, and can be played", async () => {
  let count = 0;
  const next = () => ({ starting_prompt: `Renew ${++count}.`, conversation_plan: "You want a week." });
  const [agent, model] = [await startAgent(), await startModel({ other: () => ({ scenarios: [next(), next()] }) })];
  const space = workspace();
  const files = [
    "--instructions",
    space.write("i.txt", "Never renew twice."),
    "--tools",
    space.write("t.json", '[{"name":"renew_loan","parameters":{"type":"object"}}]'),
  ];
  const { code, stdout } = await space.lossmap("scenarios", ...files, "--count", "3", ...model.asJudge);

  expect(code).toBe(0);
  expect(model.requests[1].user).toMatch(/Never renew twice.*renew_loan.*Renew 2\./s);
  await space.lossmap("simulate", space.write("s.jsonl", stdout), ...agent.flags, "--max-turns", "1", "--sample", "5");
  expect(agent.heard().sort()).toEqual(["Renew 1.", "Renew 2.", "Renew 3."]);
});

test("a gap is closed by an option of the simulation, since there is no file of conversations to edit", async () => {
  const flags = [...(await startAgent()).flags, "--max-turns", "1"];
  const { stdout, summary } = await simulate([scenario("a")], ...flags);
  const fixes = Object.fromEntries(summary.coverage.gaps.map(({ title, fix }) => [title, fix]));
  expect(stdout).toContain("no instructions (1 of 1, Simulation)");
  expect(summary.coverage).toMatchObject({ traces: 0, conversations: 1 });
  expect(fixes["No instructions"]).toContain("--instructions FILE");
  expect(Object.values(fixes).join()).not.toContain("each conversation");
});
