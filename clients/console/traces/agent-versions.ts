import type { UNNAMED_AGENT } from "../../../shared/core/model/case.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";

/** Importing the value would bring the schemas into the bundle. */
export const UNNAMED: typeof UNNAMED_AGENT = "agent";

/** Each version of each agent in the store. Undefined until they have loaded. */
export function useAgentVersions(refresh?: () => number): { agent: string; agentVersion: string | null }[] | undefined {
  const { data } = useGet(api["agent-versions"], {}, { refresh });
  return data?.items.map(({ agent, agentVersion }) => ({ agent: agent ?? UNNAMED, agentVersion }));
}
