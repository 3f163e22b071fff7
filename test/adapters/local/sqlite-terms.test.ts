import { expect, test } from "@jest/globals";
import { z } from "zod";
import { Db } from "../../../shared/adapters/local/database.js";
import { SqliteTerms } from "../../../shared/adapters/local/sqlite-terms.js";

test("rows are found in every part of the index, and a purge leaves a part that has not changed alone", async () => {
  const db = new Db(":memory:");
  const terms = new SqliteTerms(db);
  const ids = [1, 4095, 4096, 50_000, 4096 * 128 + 1];
  for (const id of ids) terms.set("catalog_a", id, `all own${id}`);
  await terms.purge();
  const pagesOf = (part: number) => db.column(`SELECT hex(block) FROM catalog_a_fts${part}_data`, [], z.string());
  const before = [pagesOf(0), pagesOf(1)];
  terms.set("catalog_a", 4095, "");
  await terms.purge();
  const { sql, values } = terms.matching("catalog_a", [["all"]]);
  expect(new Set(db.column(sql, values, z.int()))).toEqual(new Set(ids.toSpliced(1, 1)));
  expect([pagesOf(0), pagesOf(1)]).toEqual([expect.not.arrayContaining(before[0]), before[1]]);
});
