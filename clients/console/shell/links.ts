// The addresses by which one part of the console leads to another.

import type { Scope } from "../../../shared/core/model/case.js";
import { formatRoute, type QueryFields, type Route } from "../../../shared/ui/routes.js";
import { href } from "./address.js";

export const links = {
  agents: (): string => href(["agents"]),
  agent: (name: string, query?: { since?: string }): string => href(["agents", name], query),
  causes: (agent?: string, query?: { since?: string }): string =>
    href(agent === undefined ? ["causes"] : ["causes", agent], query),
  traces: (query?: {
    scope?: Scope;
    agent?: string;
    agentVersion?: string;
    id?: string;
    cluster?: string;
    add?: "upload";
  }): string => href(["traces"], query),
  trace: (scope: Scope, id: string): string => href(["traces", scope, id]),
  evaluations: (): string => href(["evaluations"]),
  /** It takes the parameters of the list of traces. */
  newEvaluation: (query?: QueryFields): string => href(["new-evaluation"], query),
  run: (id: string, route?: Route): string => href(["evaluations", id]) + (route ? formatRoute(route) : ""),
  calibration: (runId: string): string => href(["evaluations", runId, "calibration"]),
  compare: (query?: QueryFields): string => href(["compare"], query),
  monitors: (): string => href(["monitors"]),
  monitor: (id: string): string => href(["monitors", id]),
  editMonitor: (id: string): string => href(["monitors", id, "edit"]),
  newMonitor: (query?: { agent?: string; metrics?: string }): string => href(["new-monitor"], query),
};
