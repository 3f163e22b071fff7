import type { ComparedSide, Comparison } from "../../core/model/comparison.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Catalog } from "../../core/ports.js";
import { isUnfinished } from "../../core/wording/causes.js";
import { mergedIds } from "../../diagnose/history/known.js";
import type { Platform } from "../../engine/platform.js";
import { findRun } from "../../engine/runs/find-run.js";
import { findBuiltIn, metricOf } from "../../evaluate/metrics/registry.js";
import { caseWarnings } from "./case-warnings.js";
import { compareClusters } from "./clusters.js";
import { comparabilitiesOf } from "./comparability.js";
import { compareConduct } from "./conduct.js";
import { type Design, designOf } from "./design.js";
import { readFlips } from "./flips.js";
import { compareMetrics } from "./metrics.js";
import { readSide } from "./read-side.js";
import { joinReworded } from "./reworded.js";
import { type RunResults, storedResults } from "./run-results.js";
import { setupWarnings } from "./setup-warnings.js";
import { onBoth, type Selection, type SideName } from "./side.js";

export type ComparePorts = Pick<Platform, "state" | "blobs" | "catalog">;

export interface SideChoice extends Omit<Selection, "runs"> {
  /** Ids or names. */
  runs: string[];
}

/** Compares two runs, two agent versions within a run, or sides made of several runs. */
export async function compareRuns(ports: ComparePorts, base: SideChoice, next: SideChoice): Promise<Comparison> {
  const select = async (choice: SideChoice): Promise<Selection> => ({
    ...choice,
    runs: await Promise.all(
      choice.runs.map(async (name) => storedResults(ports.blobs, await findRun(ports.state, name))),
    ),
  });
  return compareResults(await select(base), await select(next), ports.catalog);
}

/** The same for results that may lie elsewhere, such as in a folder. */
export async function compareResults(base: Selection, next: Selection, catalog?: Catalog): Promise<Comparison> {
  const dismissed = new Set(
    [...base.runs, ...next.runs].flatMap(({ summary }) => summary.dismissed ?? []).map(({ id }) => id),
  );
  if (catalog) for (const id of (await mergedIds(catalog, [...dismissed])).values()) dismissed.add(id);
  const sides = { base: await readSide(base, dismissed, catalog), new: await readSide(next, dismissed, catalog) };
  if ([...base.runs, ...next.runs].some(({ options }) => !options)) joinReworded(sides);
  const design = designOf(sides);
  const conduct = compareConduct(design);
  const comparabilities = comparabilitiesOf(design, conduct);
  return {
    formatVersion: FORMAT_VERSION,
    ...onBoth((side) => describeSide(design, side)),
    design: design.kind,
    pairs: design.pairs.length,
    metrics: compareMetrics(design, comparabilities),
    titles: titlesIn([...base.runs, ...next.runs]),
    clusters: compareClusters(design, comparabilities),
    conduct: conduct.changes,
    flips: await readFlips(design, comparabilities),
    warnings: [...setupWarnings(design, comparabilities), ...caseWarnings(design, comparabilities)],
  };
}

function titlesIn(runs: RunResults[]): Comparison["titles"] {
  const titled = runs.flatMap(({ summary, options }) =>
    Object.keys(summary.metrics).map((name) => {
      const metric = options?.metrics.includes(name) ? metricOf(options, name) : findBuiltIn(name);
      return [name, metric?.title ?? name];
    }),
  );
  return Object.fromEntries(titled);
}

function describeSide({ sides, unpaired }: Design, name: SideName): ComparedSide {
  const { selection, size } = sides[name];
  const { runs, agentVersion = null, label } = selection;
  const names = [...new Set(runs.map(({ summary }) => summary.name))].join(", ");
  return {
    label: label ?? (agentVersion === null ? names : `${names}, version ${agentVersion}`),
    runIds: runs.map(({ summary }) => summary.runId),
    agentVersion,
    cases: size,
    pairedCases: size - unpaired[name].length,
    complete: runs.every(({ summary }) => !isUnfinished(summary)),
  };
}
