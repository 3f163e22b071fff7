import { expect, test } from "@jest/globals";
import { z } from "zod";
import { Db } from "../../../shared/adapters/local/database.js";
import { SqliteTerms } from "../../../shared/adapters/local/sqlite-terms.js";

test("rows are found in every part of the index, and a purge after a deletion writes only that row's part", async () => {
  const db = new Db(":memory:");
  const terms = new SqliteTerms(db);
  const ids = [1, 4095, 4096, 4097, 50_000, 4096 * 128 + 1];
  for (const own of ["first", "second"]) {
    for (const id of ids) terms.set("catalog_a", id, `all ${own}${id}`);
    expect(terms.matching("catalog_a", [["all"]])).toEqual(new Set(ids));
  }
  const pagesOf = (part: number) =>
    db.column(`SELECT hex(block) FROM catalog_a_fts${part}_data`, [], z.string()).join();
  const holdsFirst = (part: number) => pagesOf(part).includes(Buffer.from("first").toString("hex").toUpperCase());
  terms.delete("catalog_a", 4095);
  expect([0, 1].map(holdsFirst)).toEqual([true, true]);
  await terms.purge(true);
  expect([0, 1].map(holdsFirst)).toEqual([false, true]);
  await terms.purge(false);
  expect(holdsFirst(1)).toBe(false);
  expect(terms.matching("catalog_a", [["all"]])).toEqual(new Set(ids.toSpliced(1, 1)));
});

test("what one process has queued, another finds", () => {
  const db = new Db(":memory:");
  const writer = new SqliteTerms(db);
  for (let id = 1; id <= 250; id++) writer.set("catalog_a", id, "all");
  writer.delete("catalog_a", 250);
  expect(new SqliteTerms(db).matching("catalog_a", [["all"]]).size).toBe(249);
});
