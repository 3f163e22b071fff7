import { expect, test } from "@jest/globals";
import { chat, says, user } from "../../support/chats.js";
import { apiWithBucket } from "./setup.js";

const chats = (count: number, agent?: string) =>
  Array.from({ length: count }, (_, at) => chat([user(`Hello ${at}`), says("Hello.")], { id: `${agent}${at}`, agent }));

test("a comparison warns of different agents, and not of a rare or an unnamed one", async () => {
  const api = apiWithBucket();
  const sides = { desk: chats(12, "desk"), shop: chats(3, "shop"), unnamed: chats(3) };
  for (const [id, lines] of Object.entries({ ...sides, mostly: [...sides.desk, ...chats(1, "shop")] })) {
    await api.evaluate(lines, { id, metrics: ["safety"] });
  }
  const warningsOf = async (next: string) =>
    (await api.get(`/comparison?base=desk&new=${next}`)).body.warnings.filter(({ code }) => code === "agents_differ");
  expect(await warningsOf("shop")).toMatchObject([
    { message: expect.stringContaining("12 of the base side's 12 cases and 3 of the new side's 3 cases") },
  ]);
  expect([await warningsOf("mostly"), await warningsOf("unnamed")]).toEqual([[], []]);
});
