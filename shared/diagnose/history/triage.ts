/** What people do to clusters. */

import { KNOWN_CLUSTERS } from "../../core/catalog/clusters.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { KnownCluster, Triage } from "../../core/model/known-cluster.js";
import type { Catalog } from "../../core/ports.js";
import { laterOf } from "../../core/util/collections.js";
import { ConflictError, UsageError } from "../../core/util/errors.js";
import { oneLine } from "../../core/util/text.js";
import { STANDINGS } from "../../core/wording/clusters.js";
import { getKnownClusters, readKnownClusters, readTriagedClusters } from "./known.js";

type Seen = Partial<Pick<KnownCluster, keyof Triage>>;

export class NoSuchClusterError extends UsageError {}

export async function findCluster(catalog: Catalog, id: string): Promise<KnownCluster> {
  const [known] = await getKnownClusters(catalog, [id.trim().toLowerCase()]);
  if (known) return known;
  throw new NoSuchClusterError(
    `No cluster has the id "${oneLine(id, 40)}". "lossmap clusters" lists them; gathered one-offs are not among them.`,
  );
}

/** A cluster of format 1 may have twins, which a change must reach too. Reading them all migrates them. */
async function findToChange(catalog: Catalog, id: string): Promise<KnownCluster> {
  const known = await findCluster(catalog, id);
  if (known.formatVersion === FORMAT_VERSION) return known;
  await readKnownClusters(catalog);
  return findCluster(catalog, id);
}

async function change(
  catalog: Catalog,
  rows: KnownCluster[],
  changeOf: (row: KnownCluster) => Partial<KnownCluster>,
): Promise<KnownCluster[]> {
  const changed = rows.map(({ id }) =>
    catalog.update(KNOWN_CLUSTERS, id, (row) => row && { ...row, ...changeOf(row) }),
  );
  return (await Promise.all(changed)).filter((row) => row !== undefined);
}

/** `seen` has the values that the person saw. A change of one that someone else has changed since is refused. */
export async function triageCluster(
  catalog: Catalog,
  id: string,
  triage: Triage,
  now: number,
  seen: Seen = {},
): Promise<KnownCluster[]> {
  const known = await findToChange(catalog, id);
  if (known.mergedInto) {
    const [target] = await getKnownClusters(catalog, [known.mergedInto]);
    const title = target ? `"${target.name ?? target.title}" (${target.id})` : known.mergedInto;
    throw new UsageError(`This cluster was merged into ${title}. Change that one, or undo the merge.`);
  }
  const { name, status, ticket } = triage;
  const changed = await change(catalog, [known], (row) =>
    conflictsIn(row, triage, seen).length > 0
      ? {}
      : {
          ...(name !== undefined && { name: name && oneLine(name) }),
          ...(ticket !== undefined && { ticket }),
          ...(status && {
            status,
            statusAt: new Date(now).toISOString(),
            dismissedFor: status === "not_a_failure" ? row.agents : [],
            returnedAt: status === "fixed" ? null : row.returnedAt,
          }),
        },
  );
  const conflicts = changed.flatMap((row) => conflictsIn(row, triage, seen));
  if (conflicts.length > 0) throw new ConflictError(`Nothing was saved, because ${conflicts.join(", and ")}.`);
  return changed;
}

function conflictsIn(row: KnownCluster, triage: Triage, seen: Seen): string[] {
  const wanted = { ...triage, name: triage.name && oneLine(triage.name) };
  return (["name", "status", "ticket"] as const).flatMap((field) => {
    if (wanted[field] === undefined || [undefined, row[field]].includes(seen[field]) || row[field] === wanted[field])
      return [];
    const value = field === "status" ? STANDINGS[row.status] : row[field];
    return `the ${field} has meanwhile been ${value === null ? "removed" : `changed to "${value}"`}`;
  });
}

export interface Merged {
  changed: KnownCluster[];
  /** Whether later runs stop or start counting its mistakes, as it joins or leaves what is "not a failure". */
  counting: "stops" | "starts" | null;
}

/** From the next run on, the cluster's losses count as `into`'s. Null parts them again. */
export async function mergeCluster(
  catalog: Catalog,
  id: string,
  into: string | null,
  { keepCounting = false, from }: { keepCounting?: boolean; from?: string | null } = {},
): Promise<Merged> {
  const source = await findToChange(catalog, id);
  const named = into === null ? undefined : await findToChange(catalog, into);
  const target = named?.mergedInto ? await findCluster(catalog, named.mergedInto) : named;
  if (target?.id === source.id) throw new UsageError("These are one cluster already.");
  const [former] = source.mergedInto ? await getKnownClusters(catalog, [source.mergedInto]) : [];

  if (from !== undefined && source.mergedInto !== from && source.mergedInto !== (target?.id ?? null)) {
    const since = former ? `merged it into "${former.name ?? former.title}"` : "undone its merge";
    throw new ConflictError(`Nothing was changed, because someone has meanwhile ${since}.`);
  }

  const isCounted = ({ dismissedFor }: KnownCluster): boolean =>
    !dismissedFor.some((each) => source.agents.includes(each));
  const [was, willBe] = [former ?? source, target ?? source].map(isCounted);
  const counting = was === willBe ? null : was ? "stops" : "starts";
  if (counting && keepCounting) {
    throw new ConflictError(
      `Nothing was changed. One of the two is "not a failure", so this ${counting} the counting of its failures.`,
    );
  }

  if (former && former.id !== target?.id) await notePartedCounts(catalog, source, former);
  // What was merged into the source follows it, so that no chain forms.
  const parts = target ? (await readTriagedClusters(catalog)).filter(({ mergedInto }) => mergedInto === source.id) : [];
  const changed = await change(catalog, [source, ...parts], (row) =>
    row.mergedInto === target?.id
      ? {}
      : { mergedInto: target?.id ?? null, mergedAfter: target?.history.map(({ runId }) => runId) },
  );
  return { changed, counting };
}

/** Runs that reported during a merge gave both clusters' mistakes one id, and cannot tell them apart again. */
async function notePartedCounts(catalog: Catalog, part: KnownCluster, whole: KnownCluster): Promise<void> {
  const mixed = whole.history.filter(({ runId, caseCount }) => caseCount > 0 && !part.mergedAfter?.includes(runId));
  const last = mixed.at(-1);
  if (!last) return;
  await change(catalog, [part, whole], ({ mixedUntil = "", trial }) => ({
    mixedUntil: laterOf(mixedUntil, last.time),
    // It may have tested the other's fix, on the other's cases.
    trial: mixed.some(({ runId }) => runId === trial?.runId) ? undefined : trial,
  }));
}
