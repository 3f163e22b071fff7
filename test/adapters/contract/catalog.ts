import { randomUUID } from "node:crypto";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { z } from "zod";

const aTable = () => ({
  name: `t${randomUUID().slice(0, 8)}`,
  schema: z.object({ id: z.string(), owner: z.union([z.string(), z.boolean(), z.null()]), at: z.number() }),
  keyOf: ({ id }) => id,
  fieldsOf: ({ owner, at }) => ({ owner, at }),
  indexes: [
    { equal: [], order: "at" },
    { equal: ["owner"], order: "at", descending: true },
  ],
});

const aSearchedTable = () => ({
  ...aTable(),
  schema: z.object({ id: z.string(), terms: z.array(z.string()), at: z.number() }),
  fieldsOf: ({ at }) => ({ at }),
  indexes: [{ equal: [], order: "at", descending: true }],
  searched: { termsOf: ({ terms }) => terms.join(" "), order: "at" },
});

async function searchAll(catalog, table, query, limit: number) {
  const pages = [await catalog.search(table, query, { limit })];
  while (pages.at(-1).next) pages.push(await catalog.search(table, query, { limit, after: pages.at(-1).next }));
  return pages;
}

export function catalogContract(adapters) {
  test("rows are found by any text as their key, replaced and deleted", async () => {
    const [{ catalog }, table] = [adapters(), aTable()];
    const rows = ["a/b", "", "1", "'; --", "\u{1F6B2}"].map((id) => ({ id, owner: null, at: 1 }));
    await catalog.put(table, rows);
    await catalog.put(table, [{ ...rows[0], at: 2 }]);
    await catalog.delete(table, ["1", "never stored"]);
    const keys = rows.map(({ id }) => id);
    expect(await catalog.get(table, keys)).toEqual([{ ...rows[0], at: 2 }, rows[1], undefined, rows[3], rows[4]]);
  });

  test("updates that race, from a row that does not exist yet, all take effect", async () => {
    const [{ catalog }, table] = [adapters(), aTable()];
    const raise = (row) => ({ id: "a", owner: null, at: (row?.at ?? 0) + 1 });
    await Promise.all([1, 2, 3, 4].map(() => catalog.update(table, "a", raise)));
    expect((await catalog.update(table, "a", () => undefined)).at).toBe(4);
  });

  test("pages hold every matching row once and in order, however many tie", async () => {
    const { catalog } = adapters();
    const owner = fc.constantFrom("ann", "7", false, null);
    const given = fc.array(fc.record({ owner, at: fc.integer({ min: 0, max: 4 }) }), { maxLength: 30, size: "max" });
    let most = 0;
    const property = fc.asyncProperty(given, fc.option(owner, { nil: undefined }), async (values, wanted) => {
      const table = aTable();
      const rows = values.map((value, index) => ({ id: String(index), ...value }));
      await catalog.put(table, rows);
      const query = { where: { owner: wanted }, order: "at", from: 1, below: 4 };
      const found = [];
      let after = null;
      do {
        const page = await catalog.list(table, query, { limit: 2, after: after ?? undefined });
        found.push(...page.rows);
        after = page.next;
      } while (after);
      const matching = rows.filter((row) => (wanted === undefined || row.owner === wanted) && row.at % 4 > 0);
      const times = matching.map(({ at }) => at).sort();
      expect(found.map(({ at }) => at)).toEqual(wanted === undefined ? times : times.reverse());
      expect(new Set(found.map(({ id }) => id))).toEqual(new Set(matching.map(({ id }) => id)));
      expect(await catalog.count(table, query)).toBe(matching.length);
      most = Math.max(most, matching.length);
    });
    const ties = Array.from({ length: 20 }, (_, index) => ({ owner: index % 2 ? "ann" : null, at: index % 5 }));
    await fc.assert(property, {
      seed: 6,
      numRuns: 15,
      examples: [
        [ties, "ann"],
        [ties, undefined],
      ],
    });
    expect(most).toBeGreaterThan(4);
  });

  test("a search gives each row that has a term of every list once and in order, as rows are replaced and deleted", async () => {
    const { catalog } = adapters();
    const terms = fc.subarray(["a1", "b", "and", "0"]);
    const row = fc.record({ id: fc.nat(11).map(String), terms, at: fc.nat(4) });
    const rows = fc.array(row, { maxLength: 25, size: "max" });
    let most = 0;
    const lists = fc.array(terms, { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(rows, rows, lists, async (earlier, later, wanted) => {
      const table = aSearchedTable();
      await catalog.put(table, earlier);
      await catalog.delete(table, ["0", "1"]);
      await catalog.put(table, later);
      await catalog.purge();
      const stored = new Map([...earlier.filter(({ id }) => Number(id) > 1), ...later].map((each) => [each.id, each]));
      const matching = [...stored.values()].filter(
        ({ terms, at }) => at >= 1 && wanted.every((choices) => choices.some((term) => terms.includes(term))),
      );
      const pages = await searchAll(catalog, table, { terms: wanted, from: 1 }, 2);
      const found = pages.flatMap((page) => page.rows);
      expect(found.map(({ at }) => at)).toEqual(
        matching
          .map(({ at }) => at)
          .sort()
          .reverse(),
      );
      expect(new Set(found)).toEqual(new Set(matching));
      expect(pages[0].total).toBe(matching.length);
      most = Math.max(most, matching.length);
    });
    await fc.assert(property, { seed: 19, numRuns: 20 });
    expect(most).toBeGreaterThan(4);
  });

  test("a search that stops short says how far it came, and goes on from there", async () => {
    const [{ catalog }, table] = [adapters(), aSearchedTable()];
    const rows = Array.from({ length: 520 }, (_, at) => ({
      id: `${at}`,
      at,
      terms: at === 3 ? ["all", "rare"] : ["all"],
    }));
    await catalog.put(table, rows);
    const many = [...Array.from({ length: 40 }, (_, index) => `x${index}`), "rare"];
    for (const terms of [[["all"], ["rare"]], [many]]) {
      const pages = await searchAll(catalog, table, { terms }, 5);
      expect(pages.flatMap((page) => page.rows)).toEqual([rows[3]]);
      for (const page of pages.slice(0, -1))
        expect(page).toMatchObject({ total: null, searchedTo: expect.any(Number) });
      expect(pages.at(-1).searchedTo).toBeNull();
    }
    expect(await searchAll(catalog, table, { terms: [["rare"], ["all"]] }, 5)).toMatchObject([{ total: 1 }]);
  });

  test("a query with no index, and a made-up cursor, are refused", async () => {
    const [{ catalog }, table] = [adapters(), aTable()];
    await expect(catalog.count(table, { order: "owner" })).rejects.toThrow("No index");
    await expect(catalog.list(table, { order: "at" }, { limit: 1, after: "x" })).rejects.toThrow("cursor");
  });
}
