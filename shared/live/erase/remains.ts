/** What a deletion leaves, in words for the person who asked for it. */

import type { TraceRow } from "../../core/catalog/sessions.js";
import type { Run } from "../../core/model/run.js";
import { projectNamed } from "../../core/model/sources.js";
import { unlessGone } from "../../core/storage/gone.js";
import { isComplete, readSummary } from "../../engine/files/summary.js";
import type { Platform } from "../../engine/platform.js";

export const IN_LATER_TRACES =
  "Where the session's later traces repeated its messages, those are now marked as deleted. A retelling in other words stays, as does a repeat in a file that a trace refers to, or in a trace that arrives from now on. Delete the session to be sure.";

export const IN_RUNS =
  "The runs keep its id, scores and loss patterns, so that their totals still add up. The files that a run was given, and any copy that was downloaded, exported or written out, are not changed.";

export function atSources(traces: TraceRow[]): string[] {
  const projects = new Set(traces.flatMap(({ project }) => project ?? []));
  return [...projects]
    .map(projectNamed)
    .map(({ services, id }) => `A copy stays in ${services}, in the project ${id}.`);
}

export async function inRun({ blobs }: Platform, run: Run, isErased: boolean): Promise<string[]> {
  const summary = await unlessGone(readSummary(blobs, run));
  const uploaded = run.inputs.some((input) => input.startsWith("gs://"));
  return [
    !isErased && `The run ${run.name} still has the content, which will be removed in the background.`,
    summary &&
      !isComplete(summary) &&
      !run.sealed &&
      `The run ${run.name} can be resumed, so its work files hold the content. Delete the run, or resume it to its end.`,
    uploaded && `The run ${run.name} read it from files in Cloud Storage, which are not changed.`,
    run.output !== undefined && `The copy of the results of ${run.name} in ${run.output} is not changed.`,
  ].filter((sentence) => typeof sentence === "string");
}
