/** The alert of a monitor that judges nothing. */
import type { MonitorRow } from "../../core/catalog/monitors.js";
import type { Alert, Cycle } from "../../core/model/monitor.js";
import { countOf } from "../../core/wording/figures.js";
import { clear, raise } from "./alerts.js";
import { SECOND } from "./times.js";
import { formatSeconds } from "./wording.js";

/** After so many cases in a row that could not be judged, the alert does not wait for its time. */
const CASES_IN_VAIN = 10;

export function isSilence({ kind }: Alert): boolean {
  return kind === "judged_nothing";
}

export function afterJudging(monitor: MonitorRow, { counts, endedAt }: Cycle, now: number): MonitorRow {
  const { since, cases } = monitor.silence;
  if (counts.judged + counts.judgedAgain === 0)
    return { ...monitor, silence: { since, cases: cases + counts.sampled } };
  return clear({ ...monitor, judgedAt: endedAt, silence: { since: now, cases: 0 } }, isSilence, "recovered", now);
}

/** The monitor with its alert raised, if it is time for that. */
export function noticeSilence(monitor: MonitorRow, now: number): MonitorRow | undefined {
  const { state, alerts, silence, plan, lastCycle, alertAfterSeconds } = monitor;
  if (state === "paused" || alerts.some(isSilence)) return undefined;
  // A cycle that is under way gets its chance, as after a night with the server off.
  const since = plan && lastCycle ? Math.max(silence.since, Date.parse(lastCycle.startedAt)) : silence.since;
  if (now - Math.max(since, monitor.heldUntil) < alertAfterSeconds * SECOND && silence.cases < CASES_IN_VAIN)
    return undefined;
  return raise(monitor, { kind: "judged_nothing", message: explain(monitor), fall: null }, now);
}

/** It goes to the webhook, so it quotes no cycle's reason: that can hold words of a trace. */
function explain({ silence, problem, plan, lastCycle, scope, alertAfterSeconds }: MonitorRow): string {
  if (silence.cases > 0) {
    return `None of the last ${countOf(silence.cases, `sampled ${scope}`)} could be judged. Their cycles say why.`;
  }
  const opening = `Nothing was judged for ${formatSeconds(alertAfterSeconds)}.`;
  if (problem) return `${opening} ${problem}`;
  if (plan) return `${opening} The run of cycle ${lastCycle?.number} has not ended.`;
  if (lastCycle && Date.parse(lastCycle.startedAt) > silence.since) {
    return `${opening} Sessions finished, and none was new, passed the filters and fell into the sample.`;
  }
  return `${opening} No finished session has come. Check the agent's name, and that its traces arrive with their messages.`;
}
