import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { sessionFilterSchema, storeFilterSchema } from "../../../shared/core/model/selection.js";
import {
  agentVersionSchema,
  storedSessionSchema,
  storedTraceSchema,
  unsearchedSchema,
} from "../../../shared/core/model/stored.js";
import { listAgentVersions, listSessions, listTraces } from "../../../shared/live/store/lists.js";
import { pageOf, pageQuery } from "../http/paging.js";
import { json, router } from "../http/router.js";
import { checkTimes } from "./times.js";

const total = z.int().describe("How many match, on all pages.");
const sessionPage = pageOf(storedSessionSchema).extend({
  total: total.nullable().describe("How many match, on all pages. Null for a search that Firestore cannot count."),
  unsearched: unsearchedSchema.nullable().describe("Null unless a search has left out part of the store."),
});

export const listRoutes = router()
  .openapi(
    createRoute({
      method: "get",
      path: "/sessions",
      operationId: "listSessions",
      tags: ["Traces"],
      summary: "List or search stored sessions",
      request: { query: sessionFilterSchema.extend(pageQuery) },
      responses: { 200: json(sessionPage, "Newest first.") },
    }),
    async (c) => {
      const { limit, cursor: after, ...filter } = c.req.valid("query");
      const { rows, ...page } = await listSessions(c.var.platform, checkTimes(c.var, filter), { limit, after });
      return c.json({ items: rows.map((row) => storedSessionSchema.parse(row)), ...page }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/traces",
      operationId: "listTraces",
      tags: ["Traces"],
      summary: "List stored traces",
      request: { query: storeFilterSchema.extend(pageQuery) },
      responses: { 200: json(pageOf(storedTraceSchema).extend({ total }), "Newest first.") },
    }),
    async (c) => {
      const { limit, cursor: after, ...filter } = c.req.valid("query");
      const { rows, ...page } = await listTraces(c.var.platform, checkTimes(c.var, filter), { limit, after });
      return c.json({ items: rows.map((row) => storedTraceSchema.parse(row)), ...page }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/agent-versions",
      operationId: "listAgentVersions",
      tags: ["Traces"],
      summary: "List the agents and versions that have stored traces",
      responses: { 200: json(z.object({ items: z.array(agentVersionSchema) }), "The one last seen first.") },
    }),
    async (c) => c.json({ items: await listAgentVersions(c.var.platform) }, 200),
  );
