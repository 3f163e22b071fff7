/** Which cases the team already knows to have failed. Nothing before the diagnosis asks, so no verdict depends on it. */

import type { Case } from "../core/model/case.js";
import type { RunOptions } from "../core/model/run.js";
import { oncePer } from "../core/util/collections.js";
import { filtersFor } from "../ingest/filters.js";
import type { Masker } from "../ingest/masking/masker.js";

type KnownFailures = NonNullable<RunOptions["knownFailures"]>;

const LABELS = "the labels";

/** The conditions that hold of the case, by the names of `groundsOfFailure`. */
export function knownFailureOf(subject: Case, options: RunOptions, masker?: Masker): string[] {
  const { knownFailures } = options;
  if (!knownFailures) return [];
  const { attributes, id, conversationId, traceIds } = subject;
  const { when } = knownFailures;
  const masked = masker && filtersFor(masker, { where: when }, subject).where;
  const holding = when.filter(
    ({ key, value }, index) =>
      Object.hasOwn(attributes, key) &&
      [value, masked?.[index]?.value ?? value].map(plainValue).includes(plainValue(String(attributes[key]))),
  );
  const ids = idsOf(knownFailures)(masker);
  const isLabelled = [id, conversationId, ...traceIds].some((each) => each !== null && ids.has(each));
  return [...holding.map((condition) => nameOf(condition, options)), ...(isLabelled ? [LABELS] : [])];
}

/** A name for each condition, and one for the labels. */
export function groundsOfFailure(options: RunOptions): string[] {
  const { when = [], ids = [] } = options.knownFailures ?? {};
  return [...new Set(when.map((condition) => nameOf(condition, options))), ...(ids.length > 0 ? [LABELS] : [])];
}

/** It goes into the summary, where a run that masks personal data must not show a value. */
function nameOf({ key, value }: KnownFailures["when"][number], { masking }: RunOptions): string {
  return `${key}=${masking?.level === "personal" ? "…" : value}`;
}

/** Programs write one outcome in several ways: 0 and 0.0, false and False. */
export function plainValue(value: string): string {
  const text = value.trim().toLowerCase();
  return /^-?\d+\.\d+$/.test(text) ? text.replace(/\.?0{1,30}$/, "") : text;
}

const idsOf = oncePer(({ ids }: KnownFailures) => {
  let forms: Set<string> | undefined;
  const formsOf = (id: string, masker?: Masker): string[] => [
    id,
    ...(/^[\da-f]{32}$/i.test(id) ? [id.toLowerCase()] : []),
    ...(masker ? [masker.text(id), masker.field(id)] : []),
  ];
  return (masker?: Masker): Set<string> => (forms ??= new Set(ids.flatMap((id) => formsOf(id, masker))));
});
