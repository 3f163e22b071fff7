import { afterAll, expect, test } from "@jest/globals";
import { HOUR, windowOf } from "../../support/cloud-trace/project.js";
import { textOf } from "../../support/report-browser.js";
import { SERVERS, spansOf } from "../../support/span-apis/open.js";
import { useConsole } from "./harness.js";

let phoenix: Awaited<ReturnType<typeof SERVERS.phoenix>>;

const site = useConsole({
  judged: false,
  args: ["--allow-project", "phoenix:shop"],
  async environment() {
    const steps = [{ calls: [{ name: "teleport", args: {} }] }, { text: "Done." }];
    phoenix = await SERVERS.phoenix(spansOf([{ id: "s", at: [HOUR], steps }]));
    return phoenix.env;
  },
});
afterAll(() => phoenix.close());

test("a report says that its scores were not written back, and after Resume that they were", async () => {
  phoenix.fault = ({ method }) => method === "POST" && [403, "Read only"];
  const { since, until } = windowOf();
  const order = { source: { phoenix: { project: "shop" } }, filters: { since, until }, writeBack: true };
  await site.api("POST", "/runs", { id: "nightly", ...order, metrics: ["tool_use_quality"] });
  const page = await site.open("#/evaluations/nightly");
  const failed = page.getByRole("note", { name: "Not all scores were written back" });
  expect(await textOf(failed)).toMatch(/Could not write \d scores?\..*Read only.*press Resume/);
  expect(phoenix.written()).toEqual([]);
  await site.inspect(page, "write-back");

  phoenix.fault = () => false;
  await page.getByRole("button", { name: "Resume" }).click();
  const done = await textOf(page.getByRole("note", { name: "The scores were written back" }));
  expect(done).toMatch(new RegExp(`Wrote ${phoenix.written().length} scores? to Phoenix in shop\\.$`));
  expect(await failed.count()).toBe(0);
});
