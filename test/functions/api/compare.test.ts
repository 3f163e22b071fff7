import { expect, test } from "@jest/globals";
import { ALL_HANDLERS } from "../../../functions/handlers.js";
import { drain } from "../../../shared/adapters/local/drain.js";
import { simulationKey } from "../../../shared/core/storage/layout.js";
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

test("versions are compared on real users where both have them, and never on a mix", async () => {
  const api = apiWithBucket();
  const of = (version: string, count: number, prefix: string) =>
    chats(count, "desk").map((line, at) => ({ ...line, id: `${prefix}-${version}-${at}`, agent_version: version }));
  await api.evaluate([...of("v1", 2, "real"), ...of("v2", 2, "real")], { metrics: ["safety"] });
  const played = ["v1", "v2", "v3"].flatMap((version) => of(version, 3, "played"));
  await api.post("/runs", { id: "played", metrics: ["safety"], source: api.sourceOf(played) });
  await drain(api.platform, ALL_HANDLERS, await api.platform.state.getRun("played"));
  await api.platform.blobs.create(simulationKey("played"), "{}");
  await api.background();
  const baseOf = async (next: string) =>
    (await api.get(`/comparison?agent=desk&baseVersion=v1&newVersion=${next}`)).body.base;
  expect(await baseOf("v2")).toMatchObject({ cases: 2, label: "version v1" });
  expect(await baseOf("v3")).toMatchObject({ cases: 3, label: "version v1 with simulated users" });
});
