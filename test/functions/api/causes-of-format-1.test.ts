import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { describeFailed } from "../../../clients/console/agents/counts.js";
import { KNOWN_CLUSTERS } from "../../../shared/core/catalog/clusters.js";
import { SCORE_BATCHES } from "../../../shared/core/catalog/rollups.js";
import { rollUp } from "../../../shared/results/rollups/roll-up.js";
import { testApi } from "../../support/api.js";

/** Of two agents, who shared each cluster. The timeout has a twin in another metric. */
const ROWS = JSON.parse(readFileSync("test/homes/clusters-of-format-1.json", "utf8"));
const TWINS = ["8bf06f76d6", "09af54b1b1"];

/** Each agent has three sessions, of which two timed out. */
async function upgraded() {
  const api = testApi();
  const { catalog } = api.platform;
  await catalog.put(
    KNOWN_CLUSTERS,
    ROWS.map((row) => KNOWN_CLUSTERS.schema.parse(row)),
  );
  const series = TWINS.map((id) => ROWS.find((row) => row.id === id).metric).map((metric) => ({
    ...{ id: metric, metric, title: metric, scope: "session", basis: "checks", computed: false, judge: null },
    ...{ direction: "higher", unit: null, range: [0, 1], threshold: 0 },
  }));
  for (const agent of ["desk", "annex"]) {
    const entries = ["a", "b", "c"].map((caseId) => ({
      ...{ caseId, identities: [caseId], group: null, version: null, time: null },
      marks: TWINS.map((id) =>
        caseId === "c" ? { value: 1, passed: true } : { value: 0, passed: false, clusters: [id] },
      ),
    }));
    const batch = { formatVersion: 1, id: agent, runId: "old", generation: 1, runCreatedAt: "1", day: "2026-05-01" };
    await catalog.put(SCORE_BATCHES, [SCORE_BATCHES.schema.parse({ ...batch, agent, series, entries })]);
    await rollUp(catalog, { agent, day: batch.day });
  }
  return { api, causesOf: async (agent: string) => (await api.get(`/causes?agent=${agent}`)).body };
}

test("a diagnosis that was not recorded does not read as a cause that explains nothing", async () => {
  const { items, totals } = await (await upgraded()).causesOf("desk");
  expect(items[0]).toMatchObject({ explains: 0, mayExplainMore: true });
  expect(describeFailed(totals)).toMatch(/at least 2 failed\. An earlier release of lossmap scored 2 of the failures/);
});

test("each agent lists a shared cluster once, with its counts, and triages only its own part", async () => {
  const { api, causesOf } = await upgraded();
  const { items } = await causesOf("annex");
  expect(items).toMatchObject([{ title: "Slow ledger", cases: 2, of: 3 }]);
  await api.call("PATCH", `/clusters/${items[0].id}`, { name: "Annex's" });
  expect((await causesOf("annex")).items).toMatchObject([{ title: "Annex's", cases: 2 }]);
  expect((await causesOf("desk")).items).toMatchObject([{ title: "Slow ledger", cases: 2 }]);
});
