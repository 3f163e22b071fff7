import type { Cluster } from "../../core/model/cluster.js";
import { groundsOf } from "../../core/model/grounds.js";
import type { Score } from "../../core/model/result.js";
import type { Run } from "../../core/model/run.js";
import type { EvaluatedCase } from "../../engine/files/result-files.js";
import type { Platform } from "../../engine/platform.js";

export type Ports = Pick<Platform, "state" | "blobs" | "catalog">;

/** What is exported: some of a run's clusters, or the whole run. */
export interface Selection {
  ports: Ports;
  run: Run;
  /** Names it, in letters, digits and underscores. */
  name: string;
  /** With the names, statuses and tickets that they have today. */
  clusters: Cluster[];
  /** False if `clusters` were chosen. */
  isWhole: boolean;
  /** Each call reads them anew. */
  cases(): AsyncIterable<EvaluatedCase>;
}

export interface Exporter {
  /** Ends the name of a file. */
  suffix: string;
  mediaType: string;
  write(selection: Selection): AsyncIterable<string>;
}

export const JSON_TYPE = "application/json";
export const LINES_TYPE = "application/x-ndjson";

/** Checks that found nothing prove no pass. */
export function outcomeOf({ status, passed, basis, computed }: Score): string {
  if (status !== "scored") return status;
  if (passed === null) return "measured";
  if (!passed) return "fail";
  return groundsOf({ basis, computed }) === "checks" ? "no_failure_found" : "pass";
}
