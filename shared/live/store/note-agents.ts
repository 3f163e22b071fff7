import { AGENT_VERSIONS, type TraceRow } from "../../core/catalog/sessions.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import type { Catalog } from "../../core/ports.js";
import { compareText } from "../../core/util/collections.js";

/** Adds to the agents seen. A row is written again only for an earlier trace, since all requests would contend for it. */
export async function noteAgents(catalog: Catalog, traces: TraceRow[]): Promise<void> {
  const newestFirst = traces.filter(({ state }) => state === "listed").sort((a, b) => compareText(b.time, a.time));
  const rows = newestFirst.map(
    ({ agent, agentVersion, time }) =>
      ({ formatVersion: FORMAT_VERSION, agent, agentVersion, firstTime: time }) as const,
  );
  const earliest = new Map(rows.map((row) => [AGENT_VERSIONS.keyOf(row), row]));
  const known = await catalog.get(AGENT_VERSIONS, [...earliest.keys()]);
  for (const [index, [key, row]] of [...earliest].entries()) {
    // One of format 1 has no time, and gets it from the traces when it is first asked for.
    const isNews = (stored?: { firstTime?: string }): boolean => !stored || row.firstTime < (stored.firstTime ?? "");
    if (isNews(known[index])) await catalog.update(AGENT_VERSIONS, key, (stored) => (isNews(stored) ? row : undefined));
  }
}
