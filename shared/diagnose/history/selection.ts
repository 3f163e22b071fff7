import type { RunOptions } from "../../core/model/run.js";
import { hashOf } from "../../core/util/hash.js";

/** An eval set is a choice of cases too: one cluster's regression set says nothing of the other clusters. */
export function selectionOf({ filters: { where = [], ids = [] }, references }: RunOptions): string | undefined {
  if (where.length + ids.length === 0 && references === undefined) return undefined;
  return hashOf(JSON.stringify([where, ids, references])).slice(0, 10);
}
