import { expect, test } from "@jest/globals";
import { LABELS } from "../../../shared/core/catalog/labels.js";
import { lendingChats } from "../../support/chats.js";
import { workspace } from "../../support/workspace.js";
import { apiWithBucket, fieldsOf } from "./setup.js";

const metric = "multi_turn_tool_use_quality";

async function labelling() {
  const api = apiWithBucket();
  await api.evaluate(lendingChats(12), { id: "one", metrics: [metric, "tool_errors"] });
  const label = (caseId, agrees, more = {}) => api.call("PUT", "/runs/one/labels", { caseId, metric, agrees, ...more });
  const confusion = async () => (await api.get("/runs/one/calibration")).body.metrics[metric]?.confusion;
  return { api, label, confusion };
}

test("labels are kept with who and when, and give the route and the command one calibration [long]", async () => {
  const { api, label, confusion } = await labelling();
  const calibrate = () => workspace().lossmap("calibrate", "one", "--home", api.folder, "--json");
  expect(await calibrate()).toMatchObject({ code: 2, stderr: expect.stringContaining("has no labels") });

  await label("chat-0", false);
  await label("chat-0", true);
  await label("chat-6", false, { note: "The tool takes text too." });
  await label("chat-2", true);
  await label("chat-3", false);
  await label("chat-4", false);
  await api.call("DELETE", `/runs/one/labels?caseId=chat-4&metric=${metric}`);

  expect(await confusion()).toEqual({ caught: 1, falseAlarms: 1, cleared: 1, missed: 1 });
  expect((await api.get("/runs/one/case?id=chat-6")).body.labels).toMatchObject([
    {
      agrees: false,
      passed: true,
      note: "The tool takes text too.",
      who: "operator@example.com",
      at: expect.stringMatching(/Z$/),
    },
  ]);
  expect(await api.all("/runs/one/labels", 3)).toHaveLength(4);
  expect(JSON.parse((await calibrate()).stdout).metrics).toEqual((await api.get("/runs/one/calibration")).body.metrics);
});

test("where people differ the majority counts, and a tie does not", async () => {
  const { api, label, confusion } = await labelling();
  const { body: first } = await label("chat-0", true);
  const object = (who) => api.platform.catalog.put(LABELS, [{ ...first, who, agrees: false, passed: true }]);
  await object("second");
  expect(await confusion()).toBeUndefined();
  const disputes = async () => (await api.get("/runs/one/calibration")).body.disputes;
  expect(await disputes()).toMatchObject([{ caseId: "chat-0", metric, tied: true, labels: [{}, {}] }]);
  await object("third");
  expect(await confusion()).toMatchObject({ caught: 0, falseAlarms: 1 });
  expect(await disputes()).toMatchObject([{ tied: false }]);
});

test("only a verdict can be labelled", async () => {
  const { label } = await labelling();
  expect(fieldsOf(await label("chat-0", true, { metric: "tool_errors" }))).toEqual([400, "metric"]);
  expect(fieldsOf(await label("chat-0", true, { metric: "safety" }))).toEqual([400, "metric"]);
  expect((await label("none", true)).status).toBe(404);
});
