import pMap from "p-map";
import { AGENT_VERSIONS, TRACES } from "../../core/catalog/sessions.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Catalog } from "../../core/ports.js";
import { AT_ONCE } from "./limits.js";
import { traceQuery } from "./lists.js";

/** The time of each of these versions' earliest trace, where the store has had one. */
export async function readFirstSeen(catalog: Catalog, agent: string, versions: string[]): Promise<Map<string, string>> {
  const keyOf = (agentVersion: string): string =>
    AGENT_VERSIONS.keyOf({ formatVersion: FORMAT_VERSION, agent, agentVersion });
  const rows = await catalog.get(AGENT_VERSIONS, versions.map(keyOf));
  const timeOf = async (version: string, index: number): Promise<[string, string][]> => {
    const row = rows[index];
    if (!row) return [];
    const firstTime = row.firstTime ?? (await findEarliest(catalog, agent, version));
    if (firstTime && !row.firstTime) await catalog.put(AGENT_VERSIONS, [{ ...row, firstTime }]);
    return firstTime ? [[version, firstTime]] : [];
  };
  return new Map((await pMap(versions, timeOf, { concurrency: AT_ONCE })).flat());
}

/** For a row of format 1, which did not note it. Traces can only be listed newest first, so this halves the time. */
async function findEarliest(catalog: Catalog, agent: string, agentVersion: string): Promise<string | undefined> {
  const newestBelow = async (time?: number): Promise<string | undefined> => {
    const below = time === undefined ? undefined : new Date(time).toISOString();
    return (await catalog.list(TRACES, { ...traceQuery({ agent, agentVersion }, 0), below }, { limit: 1 })).rows[0]
      ?.time;
  };
  let [noneBelow, earliest] = [0, await newestBelow()];
  while (earliest && noneBelow < Date.parse(earliest)) {
    const middle = Math.ceil((noneBelow + Date.parse(earliest)) / 2);
    const found = await newestBelow(middle);
    if (found) earliest = found;
    else noneBelow = middle;
  }
  return earliest;
}
