import { z } from "zod";
import { LABELS, type Label } from "../../../shared/core/catalog/labels.js";
import { FORMAT_VERSION } from "../../../shared/core/model/format.js";
import type { ReportedRun } from "../../../shared/engine/files/result-files.js";
import type { Server } from "../../../shared/live/server.js";
import { fieldError } from "../http/errors.js";
import { caseNamed } from "../runs/find.js";

export const opinionSchema = z.strictObject({
  caseId: z.string(),
  metric: z.string(),
  agrees: z.boolean().describe("With the metric's passing or failing the case."),
  note: z.string().trim().max(2000).optional(),
});

export async function putLabel(
  server: Server,
  run: ReportedRun,
  who: string,
  { caseId, metric, agrees, note }: z.infer<typeof opinionSchema>,
): Promise<Label> {
  const { catalog, clock } = server.platform;
  const { metrics } = run.options;
  if (!metrics.includes(metric)) throw fieldError("metric", `The run has only ${metrics.join(", ")}.`);
  const { case: subject, result } = await caseNamed(server, run, caseId);
  if (subject.deleted) throw fieldError("caseId", "Its conversation was deleted, so nobody can check the verdict.");
  const passed = result.scores[metric]?.passed ?? null;
  if (passed === null) throw fieldError("metric", "It neither passed nor failed this case, so there is no verdict.");
  const label: Label = {
    formatVersion: FORMAT_VERSION,
    runId: run.id,
    caseId,
    metric,
    agrees,
    passed: passed === agrees,
    note: note || null,
    who,
    at: new Date(clock.now()).toISOString(),
  };
  await catalog.put(LABELS, [label]);
  return label;
}
