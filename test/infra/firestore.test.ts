import { expect, test } from "@jest/globals";
import { planFirestore } from "../../scripts/cloud/firestore-plan.js";
import { TABLES } from "../../shared/core/catalog/tables.js";
import { readContract } from "./read-infra.js";

test("Terraform makes the indexes, exemptions and TTL fields that the code needs (`npm run infra:indexes` writes them)", () => {
  expect(readContract("firestore")).toEqual(planFirestore());
});

test("a table gets a composite index for each query that fixes a field, and a TTL policy if its rows expire", () => {
  const indexes = [
    { equal: [], order: "at" },
    { equal: ["owner"], order: "at", descending: true },
  ];
  const plan = planFirestore([
    { name: "notes", indexes, expires: true },
    { name: "names", indexes: [] },
  ]);
  const added = (part) => plan[part].slice(planFirestore([])[part].length);
  const fields = [
    { path: "owner", order: "ASCENDING" },
    { path: "at", order: "DESCENDING" },
  ];
  expect(added("indexes")).toEqual([{ collection: "notes", fields }]);
  expect(added("ttl")).toEqual([{ collection: "notes", field: "expireAt" }]);
  expect(added("exemptions").map(({ collection, field }) => `${collection}.${field}`)).toEqual([
    "notes.expireAt",
    "notes.json",
    "names.json",
  ]);
});

test("a searched table's terms have one index, with its order, and none of their own", () => {
  const indexes = [{ equal: [], order: "at", descending: true }];
  const plan = planFirestore([{ name: "notes", indexes, searched: { order: "at" } }]);
  expect(plan.indexes.at(-1).fields).toEqual([
    { path: "terms", order: "CONTAINS" },
    { path: "at", order: "DESCENDING" },
  ]);
  expect(plan.exemptions).toContainEqual({ collection: "notes", field: "terms" });
});

test("the plan is within Firestore's limits, and no two tables or indexes are the same", () => {
  for (const part of Object.values(planFirestore())) {
    expect(part.length).toBeGreaterThan(0);
    expect(part.length).toBeLessThanOrEqual(200);
    expect(new Set(part.map((each) => JSON.stringify(each))).size).toBe(part.length);
  }
});

test("no table's name or indexed field means something else to Firestore, its adapter or Terraform", () => {
  const fields = TABLES.flatMap(({ indexes }) => indexes.flatMap(({ equal, order }) => [...equal, order]));
  expect(fields).toContain("createdAt");
  expect(
    fields.filter((field) => !/^[a-z][a-zA-Z]*$/.test(field) || ["json", "expireAt", "terms"].includes(field)),
  ).toEqual([]);
  expect(TABLES.map(({ name }) => name).filter((name) => !/^[a-z][\w-]*$/.test(name))).toEqual([]);
});
