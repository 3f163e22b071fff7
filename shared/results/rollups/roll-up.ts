import { randomUUID } from "node:crypto";
import { allRows } from "../../core/catalog/queries.js";
import {
  type AgentDay,
  agentDayKey,
  type Entry,
  ROLLUPS,
  type Rollup,
  SCORE_BATCHES,
  type ScoreBatch,
} from "../../core/catalog/rollups.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Catalog } from "../../core/ports.js";
import { groupBy } from "../../core/util/collections.js";
import { cohortsOf } from "./cohorts.js";
import { newestOf } from "./newest.js";
import { totalsOf } from "./totals.js";

/** With this bound a day fits in a Firestore document. Rarer versions are counted as having none. */
const VERSIONS_A_DAY = 30;

/** Works a day out anew from its batches. A writer that was overtaken starts again, so an older view never wins. */
export async function rollUp(catalog: Catalog, { agent, day }: AgentDay): Promise<Rollup> {
  const key = agentDayKey({ agent, day });
  for (;;) {
    const [before] = await catalog.get(ROLLUPS, [key]);
    const batches = await allRows(catalog, SCORE_BATCHES, { where: { agentDay: key }, order: "runCreatedAt" });
    const made = { formatVersion: FORMAT_VERSION, agent, day, stamp: randomUUID(), ...addUp(batches) } as const;
    const after = await catalog.update(ROLLUPS, key, (row) => (row?.stamp === before?.stamp ? made : undefined));
    if (after?.stamp === made.stamp) return after;
  }
}

function addUp(batches: ScoreBatch[]): Pick<Rollup, "versions" | "series" | "cells" | "cohorts"> {
  const { marked, entries } = newestOf(batches);
  const commonest = [...groupBy(entries, ({ version }) => version)].sort(([, a], [, b]) => b.length - a.length);
  const kept = new Set(commonest.slice(0, VERSIONS_A_DAY).map(([version]) => version));
  const versionOf = ({ version }: Entry): string | null => (kept.has(version) ? version : null);
  const bySeries = groupBy(marked, ({ series }) => series);
  return {
    versions: [...groupBy(entries, versionOf)].map(([version, own]) => ({
      version,
      cases: own.length,
      firstTime: own.map(({ time }) => time).sort()[0] ?? null,
    })),
    series: [...new Map(batches.flatMap(({ series }) => series.map((each) => [each.id, each]))).values()],
    cells: [...bySeries].flatMap(([series, own]) =>
      [...groupBy(own, ({ entry }) => versionOf(entry))].map(([version, cell]) => ({
        series,
        version,
        totals: totalsOf(cell),
      })),
    ),
    cohorts: cohortsOf(batches, { marked, entries }),
  };
}
