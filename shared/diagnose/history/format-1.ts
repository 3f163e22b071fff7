/** Carries over the clusters of format 1, which had one cluster for each metric and pattern, and one for all agents. */

import pMap from "p-map";
import { isTriaged, KNOWN_CLUSTERS } from "../../core/catalog/clusters.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { KnownCluster } from "../../core/model/known-cluster.js";
import type { Catalog } from "../../core/ports.js";
import { compareText, groupBy } from "../../core/util/collections.js";
import { hashOf } from "../../core/util/hash.js";
import type { Member } from "../causes/group.js";
import type { Signature } from "../signature.js";
import { breaksRule, errorClassIn, isFoundByCheck, statusesIn, structureOf } from "../signature.js";

/** Gives each agent its own cluster, and makes the twins of other metrics further ids of one. Doing it again changes nothing. */
export async function migrateClusters(catalog: Catalog, rows: KnownCluster[]): Promise<void> {
  const old = new Map(rows.filter(({ formatVersion }) => formatVersion === 1).map((row) => [row.id, row]));
  const idFor = (id: string, agent: string | null): string =>
    (old.get(id)?.agents.indexOf(agent) ?? 0) > 0 ? splitIdOf(id, agent) : id;
  const split = [...old.values()].flatMap((row) =>
    (row.agents.length > 0 ? row.agents : [null]).map((agent, index): KnownCluster => {
      const dismissedFor = row.dismissedFor.filter((each) => each === agent);
      return {
        ...row,
        formatVersion: FORMAT_VERSION,
        id: idFor(row.id, agent),
        agents: [agent],
        // Its counts cannot be shared out.
        history: index === 0 ? row.history : [],
        status: row.status === "not_a_failure" && dismissedFor.length === 0 ? "open" : row.status,
        dismissedFor,
        mergedInto: row.mergedInto && idFor(row.mergedInto, agent),
      };
    }),
  );
  const mistakes = [
    ...groupBy(split.sort(mostCaredForFirst), ({ mistake, agents }) => JSON.stringify([mistake, agents])).values(),
  ];
  const mainOf = new Map(mistakes.flatMap((twins) => twins.map(({ id }) => [id, twins[0].id])));
  const mains = mistakes.map(([main, ...twins]) => {
    const into = main.mergedInto && (mainOf.get(main.mergedInto) ?? main.mergedInto);
    return {
      ...main,
      metrics: [...new Set([main, ...twins].map(({ metric }) => metric))],
      mergedInto: into === main.id ? null : into,
    };
  });
  const twins = mistakes.flatMap(([main, ...rest]) => rest.map((twin) => ({ ...twin, sameAs: main.id })));
  const write = (row: KnownCluster): Promise<unknown> =>
    catalog.update(KNOWN_CLUSTERS, row.id, (stored) => (!stored || stored.formatVersion === 1 ? row : undefined));
  // The rows that others are made from change last, so that a migration which dies halfway loses nothing.
  const made = [...twins, ...mains];
  for (const part of [
    made.filter(({ id }) => !old.has(id)),
    ...[twins, mains].map((own) => own.filter(({ id }) => old.has(id))),
  ]) {
    await pMap(part, write, { concurrency: 16 });
  }
}

/** The id of an agent's part of a cluster. The first agent's part keeps the old one. */
export function splitIdOf(id: string, agent: string | null): string {
  return hashOf(JSON.stringify([id, agent])).slice(0, 10);
}

function mostCaredForFirst(a: KnownCluster, b: KnownCluster): number {
  return (
    Number(isTriaged(b)) - Number(isTriaged(a)) ||
    compareText(b.statusAt ?? "", a.statusAt ?? "") ||
    compareText(a.firstSeen, b.firstSeen) ||
    compareText(a.id, b.id)
  );
}

/** A structure is a hash, so that of format 1 can be given its present form only when a mistake of it turns up. */
export function withPresentStructures(known: KnownCluster[], members: Member[]): KnownCluster[] {
  const old = known.filter(({ mistake }) => mistake !== undefined);
  if (old.length === 0) return known;
  const kinds = [
    ...groupBy(members, ({ signature: { agent, cause, tool, parameter } }) =>
      JSON.stringify([agent, cause, tool, parameter]),
    ).values(),
  ];
  const present = new Map<KnownCluster, KnownCluster>();
  const isWhole = new Set<string>();
  for (const alike of groupBy(old, (row) =>
    JSON.stringify([row.metric, row.pattern, statusesIn(row.wordings[0] ?? "")]),
  ).values()) {
    const kindsOf = groupBy(kinds, ([{ signature }]) => format1Structure(alike[0], signature));
    for (const row of alike) {
      const own = kindsOf.get(row.structure)?.find(([{ signature }]) => row.agents.includes(signature.agent));
      if (!own) continue;
      const signature = { ...own[0].signature, wording: row.wordings[0] ?? "" };
      // Some checks now word what only their pattern told apart.
      const titled = own.filter((member) => isFoundByCheck(member.signature) && row.title === member.signature.title);
      const wordings = [...new Set([...row.wordings, ...titled.map((member) => member.signature.wording)])];
      present.set(row, { ...row, structure: structureOf(signature), wordings });
      if (errorClassIn(signature)) isWhole.add(structureOf(signature));
    }
  }
  const all = known.map((row) => present.get(row) ?? row);
  const [whole, rest] = [true, false].map((wanted) => all.filter(({ structure }) => isWhole.has(structure) === wanted));
  return [...(rest ?? []), ...[...groupBy(whole ?? [], ({ structure }) => structure).values()].flatMap(asOneClass)];
}

function format1Structure({ metric, pattern, wordings }: KnownCluster, signature: Signature): string {
  const { cause, tool, parameter } = signature;
  const fields = breaksRule(signature)
    ? [metric, pattern, cause]
    : [metric, pattern, cause, tool, parameter, statusesIn(wordings[0] ?? "")];
  return hashOf(JSON.stringify(fields)).slice(0, 20);
}

/** The wordings of one class of errors are now one cluster. One that a person touched keeps its own, beside that. */
function asOneClass(rows: KnownCluster[]): KnownCluster[] {
  const isCounted = ({ status }: KnownCluster): number => Number(status !== "not_a_failure");
  const hasClass = ({ wordings }: KnownCluster): number => Number(wordings.includes(""));
  const [main, ...others] = rows.toSorted(
    (a, b) => hasClass(b) - hasClass(a) || isCounted(b) - isCounted(a) || mostCaredForFirst(a, b),
  );
  return main ? [{ ...main, wordings: ["", ...main.wordings] }, ...others.filter(isTriaged)] : [];
}
