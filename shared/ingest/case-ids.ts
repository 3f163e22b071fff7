import type { Case } from "../core/model/case.js";
import { hashOf } from "../core/util/hash.js";

/** An id without repeat marks. Cases are grouped by it, so that a new `a~2` meets one that the input already has. */
export function baseId(id: string): string {
  const parts = id.split("~");
  return parts.slice(0, parts.findLastIndex((part) => !/^\d+$/.test(part)) + 1 || 1).join("~");
}

/** The pipeline samples the cases whose rank is lowest. */
export function rankOf(caseId: string): string {
  return hashOf(baseId(caseId));
}

/** Gives the second case of an id `~2`, the third `~3`, and so on. */
export function withUniqueIds(cases: Case[]): Case[] {
  const taken = new Set(cases.map(({ id }) => id));
  const lastMark = new Map<string, number>();
  return cases.map((each) => {
    let mark = (lastMark.get(each.id) ?? 0) + 1;
    while (mark > 1 && taken.has(`${each.id}~${mark}`)) mark++;
    lastMark.set(each.id, mark);
    return mark === 1 ? each : { ...each, id: `${each.id}~${mark}` };
  });
}
