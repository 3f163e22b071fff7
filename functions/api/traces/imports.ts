import { randomUUID } from "node:crypto";
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { IMPORTS } from "../../../shared/core/catalog/sessions.js";
import { importSchema, type TraceImport } from "../../../shared/core/model/intake.js";
import { storeFilterSchema } from "../../../shared/core/model/selection.js";
import { projectNamed } from "../../../shared/core/model/sources.js";
import type { Platform } from "../../../shared/engine/platform.js";
import { checkProject } from "../../../shared/engine/runs/request-options.js";
import { deleteImport, getImport, startImport } from "../../../shared/live/store/imports.js";
import { ApiError, fieldError } from "../http/errors.js";
import { pageOf, pageQuery } from "../http/paging.js";
import { body, json, router } from "../http/router.js";
import { checkTimes } from "./times.js";

const tags = ["Traces"];
const params = z.object({ id: z.string().max(1024) });
/** A person's import from any source, unlike a monitor's. */
const origin = "cloud-trace";

const newImportSchema = storeFilterSchema.pick({ since: true, until: true }).extend({
  project: z.string().max(200),
  ids: z.array(z.string().trim().min(1).max(256)).min(1).max(100).optional().describe("Trace or conversation ids."),
});

async function findImport(platform: Platform, id: string): Promise<TraceImport> {
  const row = await getImport(platform, id);
  if (row?.origin !== origin) throw new ApiError(404, "No import has that id.");
  return importSchema.parse(row);
}

export const importRoutes = router()
  .openapi(
    createRoute({
      method: "post",
      path: "/imports",
      operationId: "startImport",
      tags,
      summary: "Import sessions from a project in Cloud Trace, Langfuse or Phoenix",
      request: { body: body(newImportSchema) },
      responses: { 202: json(importSchema, "It goes on in the background.") },
    }),
    async (c) => {
      const wanted = checkTimes(c.var, c.req.valid("json"));
      checkProject(c.var.settings, "project", projectNamed(wanted.project));
      if (!wanted.since && !wanted.ids) throw fieldError("since", "Give since, such as 2w, or ids.");
      if (wanted.ids && (wanted.since || wanted.until)) throw fieldError("ids", "Give ids or a time range, not both.");
      const row = await startImport(c.var.platform, { ...wanted, id: randomUUID(), origin });
      c.set("created", row.id);
      return c.json(importSchema.parse(row), 202);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/imports",
      operationId: "listImports",
      tags,
      summary: "List imports, and the projects that may be read",
      request: { query: z.strictObject(pageQuery) },
      responses: { 200: json(pageOf(importSchema).extend({ projects: z.array(z.string()) }), "Newest first.") },
    }),
    async (c) => {
      const { limit, cursor: after } = c.req.valid("query");
      const { rows, next } = await c.var.platform.catalog.list(
        IMPORTS,
        { where: { origin }, order: "createdAt" },
        { limit, after },
      );
      return c.json(
        { items: rows.map((row) => importSchema.parse(row)), next, projects: c.var.settings.traceProjects },
        200,
      );
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/imports/{id}",
      operationId: "getImport",
      tags,
      summary: "Get an import's progress",
      request: { params },
      responses: { 200: json(importSchema, "The import.") },
    }),
    async (c) => c.json(await findImport(c.var.platform, c.req.valid("param").id), 200),
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/imports/{id}",
      operationId: "deleteImport",
      tags,
      summary: "Stop an import and delete its record",
      request: { params },
      responses: { 204: { description: "The traces that it has stored stay." } },
    }),
    async (c) => {
      await deleteImport(c.var.platform, (await findImport(c.var.platform, c.req.valid("param").id)).id);
      return c.body(null, 204);
    },
  );
