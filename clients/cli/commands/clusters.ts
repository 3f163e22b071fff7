import { triageSchema } from "../../../shared/core/model/known-cluster.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { listKnownClusters, withTriage } from "../../../shared/diagnose/history/known.js";
import { mergeCluster, triageCluster } from "../../../shared/diagnose/history/triage.js";
import { inRankOrder } from "../../../shared/diagnose/rank.js";
import { readClusters } from "../../../shared/engine/files/result-files.js";
import { readSummary } from "../../../shared/engine/files/summary.js";
import type { BackendFlags } from "../../backends/backend.js";
import { finishedRun } from "../../backends/find-results.js";
import { lookUpCluster } from "../look-up-cluster.js";
import { briefOf } from "../markdown/brief.js";
import { commandLine } from "../next-step.js";
import { formatCluster } from "../terminal/format-cluster.js";
import { formatKnownClusters, formatRunClusters } from "../terminal/format-clusters.js";
import { withBackend } from "../with-backend.js";

type Flags = BackendFlags & { json?: boolean };

function print({ json }: Flags, value: unknown, text: string): void {
  console.log(json ? JSON.stringify(value, null, 2) : text);
}

export function list(name: string | undefined, flags: Flags & { limit: number }): Promise<void> {
  return withBackend(flags, async (backend) => {
    if (name === undefined) {
      const { rows } = await listKnownClusters(backend.catalog, { limit: flags.limit });
      return print(flags, rows, rows.length > 0 ? formatKnownClusters(rows) : "No run here has found a cluster.");
    }
    const run = await finishedRun(backend, name);
    const all = inRankOrder(await readClusters(backend.blobs, run));
    const shown = await withTriage(backend.catalog, all.slice(0, flags.limit));
    const howToShow = (id: string): string => commandLine(backend, "clusters", "show", id);
    print(flags, shown, formatRunClusters(await readSummary(backend.blobs, run), { all, shown, howToShow }));
  });
}

export function show(id: string, flags: Flags & { run?: string; markdown?: boolean }): Promise<void> {
  return withBackend(flags, async (backend) => {
    const { found, known } = await lookUpCluster(backend, id, flags.run);
    if (flags.markdown) return console.log(briefOf(found, known));
    const { summary, cluster = null, trial = null } = found ?? {};
    print(
      flags,
      { runId: summary?.runId ?? null, cluster, known: known ?? null, trial },
      formatCluster(found, known, (...words) => commandLine(backend, ...words)),
    );
  });
}

export function triage(
  id: string,
  given: { name?: string; status?: string; ticket?: string },
  flags: Flags,
): Promise<void> {
  if (Object.values(given).every((value) => value === undefined)) throw new UsageError("Give --status or --ticket.");
  const orNull = (text: string | undefined): string | null | undefined => (text?.trim() === "" ? null : text?.trim());
  const status = given.status
    ?.trim()
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[\s-]+/g, "_");
  const { data, error } = triageSchema.safeParse({ name: orNull(given.name), ticket: orNull(given.ticket), status });
  if (error) throw new UsageError(error.issues.map(({ path, message }) => `${String(path[0])}: ${message}.`).join(" "));
  return withBackend(flags, async ({ catalog }) => {
    const changed = await triageCluster(catalog, id, data, Date.now());
    const effect =
      data.status === "not_a_failure" ? "\n\nLater runs of the agents that it was seen in will not count it." : "";
    print(flags, changed, formatKnownClusters(changed) + effect);
  });
}

export function merge(id: string, into: string | null, flags: Flags): Promise<void> {
  return withBackend(flags, async ({ catalog }) => {
    const { changed, counting } = await mergeCluster(catalog, id, into);
    const effect = counting
      ? ` One of the two is "not a failure", so the failures of ${id} ${counting === "stops" ? "stop" : "start"} counting.`
      : "";
    print(flags, changed, `${formatKnownClusters(changed)}\n\nThis holds from the next run on.${effect}`);
  });
}
