import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { agentOverviewSchema, dashboardSchema } from "../../../shared/core/model/dashboard.js";
import { pageOf, pageQuery } from "../http/paging.js";
import { json, router } from "../http/router.js";
import { causesPageSchema, causesQuerySchema, listCauses } from "./causes.js";
import { dashboardQuerySchema, readDashboard } from "./dashboard.js";
import { listAgents } from "./list-agents.js";

const list = createRoute({
  method: "get",
  path: "/agents",
  operationId: "listAgents",
  tags: ["Agents"],
  summary: "List the agents that traces and runs name",
  request: { query: z.strictObject(pageQuery) },
  responses: { 200: json(pageOf(agentOverviewSchema), "In order of name.") },
});

const dashboard = createRoute({
  method: "get",
  path: "/dashboard",
  operationId: "getDashboard",
  tags: ["Agents"],
  summary: "Get an agent's metrics by day and by version, its top clusters, and what no monitor covers",
  request: { query: dashboardQuerySchema },
  responses: { 200: json(dashboardSchema, "It is empty for an agent with no evaluated case.") },
});

const causes = createRoute({
  method: "get",
  path: "/causes",
  operationId: "listCauses",
  tags: ["Agents"],
  summary: "List an agent's causes, whatever run found them, with their trends and triage",
  request: { query: causesQuerySchema },
  responses: { 200: json(causesPageSchema, "By the failures that they explain, and then by their cases.") },
});

export const agentsRoutes = router()
  .openapi(causes, async (c) => c.json(await listCauses(c.var, c.req.valid("query")), 200))
  .openapi(list, async (c) => c.json(await listAgents(c.var, c.req.valid("query")), 200))
  .openapi(dashboard, async (c) => c.json(await readDashboard(c.var, c.req.valid("query")), 200));
