import { beforeAll, describe, expect, test } from "@jest/globals";
import { workspace } from "../support/workspace.js";
import { setUpOf } from "./frameworks/manual.js";
import { FRAMEWORKS } from "./frameworks/players.js";
import { expectedGaps, expectedMessages } from "./ground-truth.js";
import { recordFramework } from "./python.js";

describe.each(FRAMEWORKS)("%s, set up as the manual shows", (framework, player, script, limits) => {
  const space = workspace();
  const caseOf = (id: string) => space.results().cases.find(({ conversationId }) => conversationId === id);

  beforeAll(async () => {
    space.write("manual.py", setUpOf(framework));
    space.write("script.json", JSON.stringify(script));
    await recordFramework(player, space.folder);
    await space.lossmap("run", "traces.jsonl", "--out", "out");
  });

  test("each conversation is one case, and nothing is rejected", () => {
    const { cases, rejected } = space.results();
    expect(rejected).toEqual([]);
    expect(cases.map(({ conversationId }) => conversationId).sort()).toEqual(Object.keys(script).sort());
  });

  test.each(Object.entries(script))("%s is read as it was played", (id, turns) => {
    const { messages, gaps, traceIds, agent, agentVersion } = caseOf(id);
    const withFlags = messages.map((message) => ({ internal: false, context: false, ...message }));
    expect(withFlags).toMatchObject(expectedMessages(turns, limits));
    expect(gaps).toMatchObject(expectedGaps(turns, limits));
    expect([agent, agentVersion, traceIds.length]).toEqual(["nursery", "1.4.0", turns.length]);
  });

  test("each agent keeps its own instructions and tools", () => {
    const { nursery, deliveries } = caseOf("transfer").agents;
    const handOver = script.transfer[0].steps[0].calls[0].name;
    expect([nursery, deliveries].map(({ instructions }) => instructions.split("\n")[0])).toEqual([
      "Help the gardener.",
      "Say when it comes.",
    ]);
    expect(nursery.tools.map(({ name }) => name)).toEqual(["find_plant", "water_bed", "botanist", handOver]);
    expect(deliveries.tools[0]).toMatchObject({
      name: "track_delivery",
      parameters: { properties: { number: { type: "integer" } }, required: ["number"] },
    });
  });

  test("only the conversation that ends with no reply fails", () => {
    const failed = space.results().results.filter(({ diagnosis }) => diagnosis);
    expect(failed.map(({ caseId }) => caseId)).toEqual(["failed-last-turn"]);
  });
});
