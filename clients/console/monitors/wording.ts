import type { Scope } from "../../../shared/core/model/case.js";
import type { CycleCounts, Monitor } from "../../../shared/core/model/monitor.js";
import { describeProject, projectOf } from "../../../shared/core/model/sources.js";
import { formatCount } from "../../../shared/core/wording/figures.js";

/** A rate as it was set, without the error of a float: 7, not 7.000000000000001. */
export function percentOf(share: number): number {
  return Number((share * 100).toPrecision(12));
}

/** "25% of sessions". */
export function describeSample({ samplingRate, scope }: Monitor): string {
  return `${percentOf(samplingRate)}% of ${scope}s`;
}

export function describeSource(monitor: Monitor): string {
  const project = projectOf(monitor);
  return project ? describeProject(project) : "OTLP";
}

/** A monitor whose scope was changed has seen both sessions and traces, which do not add up. */
export function totalsOf({ scope, totals, totalsByScope }: Monitor): [Scope, CycleCounts][] {
  const used = (Object.entries(totalsByScope) as [Scope, CycleCounts][]).filter(([, { seen }]) => seen > 0);
  return used.length > 0 ? used : [[scope, totals]];
}

function listed(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([what, count]) => (count > 0 ? `${formatCount(count)} ${what}` : []))
    .join(", ");
}

/** What passed the filters and was not sampled. */
export function leftOut({ notSampled, overCap }: CycleCounts): string {
  return listed({ "left out by the rate": notSampled, "over the cap": overCap });
}

/** What was sampled and is neither judged nor errored. */
export function unjudged({ skipped, pending }: CycleCounts): string {
  return listed({ skipped, pending });
}
