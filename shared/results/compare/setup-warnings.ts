/** Ways in which the two sides were not measured alike. */

import type { ComparisonWarning } from "../../core/model/comparison.js";
import { isUnfinished } from "../../core/wording/causes.js";
import { countOf } from "../../core/wording/figures.js";
import { type Comparability, groupingDiffers, scaleTraits, summariesOf, varies } from "./comparability.js";
import type { Design } from "./design.js";
import type { RunResults } from "./run-results.js";
import { onBoth, SIDES } from "./side.js";
import { warningOf } from "./warning.js";

export function setupWarnings(design: Design, comparabilities: Comparability[]): ComparisonWarning[] {
  const { sides } = design;
  const runs = SIDES.flatMap((side) => sides[side].selection.runs);
  const summaries = summariesOf(sides);
  const warnings: ComparisonWarning[] = [];
  const warn = (code: ComparisonWarning["code"], problem: string): number => warnings.push(warningOf(code, problem));
  const warnOf = (code: ComparisonWarning["code"], names: string[], problem: string): unknown =>
    names.length > 0 && warnings.push(warningOf(code, problem, names));
  const named = (holds: (name: string) => boolean): string[] => comparabilities.map(({ name }) => name).filter(holds);
  const figuresOf = (name: string) => summaries.flatMap(({ metrics }) => metrics[name] ?? []);

  if (varies(summaries, ({ scope }) => scope)) {
    warn("scope_differs", "One side's cases are sessions and the other's are traces, so they cannot be compared.");
  }
  if (varies(summaries, ({ judge }) => judge.name)) {
    const judges = onBoth((side) =>
      [...new Set(sides[side].selection.runs.map(({ summary }) => summary.judge.name ?? "none"))].join(" and "),
    );
    warn(
      "judge_differs",
      `The judge differs: ${judges.base} for the base, ${judges.new} for the new side. A difference may be the judge's, not the agent's.`,
    );
  }
  if (runs.some(({ sample }) => sample !== undefined)) {
    warn("sampled", "A side has too many cases, so the figures are those of a random sample.");
  }
  for (const side of SIDES) {
    const own = [...sides[side].metrics.keys()].filter(
      (name) => !comparabilities.some((comparability) => comparability.name === name),
    );
    warnOf("metric_differs", own, `only the ${side} side has such scores, so they are not compared.`);
    if (sides[side].selection.runs.some(({ summary }) => isUnfinished(summary))) {
      warn("incomplete", `The ${side} side has errored scores, or did not finish.`);
    }
  }
  warnOf(
    "metric_differs",
    named((name) => varies(figuresOf(name), scaleTraits)),
    "scored on another basis or scale on each side, so there is no verdict.",
  );
  const described = runs.filter(({ options }) => options);
  const isRedefined = (name: string): boolean =>
    !varies(figuresOf(name), scaleTraits) &&
    (varies(figuresOf(name), ({ threshold }) => threshold) || varies(described, (run) => definitionOf(run, name)));
  warnOf(
    "metric_differs",
    named(isRedefined),
    "the threshold or definition differs, which alone can move the figures.",
  );
  warnOf(
    "rubrics_differ",
    named(
      (name) =>
        rubricsDiffer(design, name) ||
        (figuresOf(name).every(({ basis }) => basis === "judge") &&
          varies(described, ({ options }) => options?.rulebooks)),
    ),
    "the two sides faced different rubrics.",
  );
  if (groupingDiffers(sides)) {
    warn(
      "grouping_differs",
      "The runs' mistakes were not grouped alike, since an earlier release made one or the judge did not group all. No cluster gets a verdict. Run that side again.",
    );
  }
  if (varies(summaries, ({ dismissed = [] }) => dismissed.map(({ id }) => id).sort())) {
    const ids = new Set(summaries.flatMap(({ dismissed = [] }) => dismissed.map(({ id }) => id)));
    warn(
      "dismissed_differs",
      `Not every run left out the ${countOf(ids.size, "cluster")} marked "not a failure". Here neither side counts them, so figures can differ from the runs' own.`,
    );
  }
  return warnings;
}

function definitionOf({ options }: RunResults, name: string): unknown {
  return options?.customisation?.custom.find((definition) => definition.name === name);
}

function rubricsDiffer({ sides, pairs }: Design, name: string): boolean {
  const { base, new: next } = onBoth((side) => sides[side].metrics.get(name)?.rubrics);
  if (!base || !next) return false;
  return (
    base.hasOwn(next) ||
    next.hasOwn(base) ||
    pairs.some((pair) => base.isRewritten(pair.base[0] ?? 0, next, pair.new[0] ?? 0))
  );
}
