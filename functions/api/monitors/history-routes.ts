import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { ratedSessionSchema } from "../../../shared/core/model/feedback.js";
import { alertSchema, cycleSchema } from "../../../shared/core/model/monitor.js";
import { dismissAlerts } from "../../../shared/live/monitors/manage.js";
import { listRated } from "../../../shared/live/monitors/rated/list.js";
import { whyWaiting } from "../../../shared/live/monitors/rated/waiting.js";
import { listAlerts, listCycles } from "../../../shared/live/monitors/rows.js";
import { ApiError } from "../http/errors.js";
import { pageOf, pageQuery } from "../http/paging.js";
import { json, router } from "../http/router.js";
import { findMonitor, findRow, monitorView, params, tags } from "./find.js";

const query = z.strictObject(pageQuery);
const ratedPageSchema = pageOf(ratedSessionSchema).extend({
  holdUp: z.string().nullable().describe("Why those that wait cannot be diagnosed just now."),
});

export const historyRoutes = router()
  .openapi(
    createRoute({
      method: "get",
      path: "/monitors/{id}/rated",
      operationId: "listMonitorRatedSessions",
      tags,
      summary: "List a monitor's badly rated sessions, with their diagnoses",
      request: { params, query },
      responses: { 200: json(ratedPageSchema, "Those of the last 30 days, newest first.") },
    }),
    async (c) => {
      const { platform } = c.var;
      const monitor = await findRow(platform.catalog, c.req.valid("param").id);
      const { rows, next } = await listRated(platform, monitor, c.req.valid("query"));
      const holdUp = (await whyWaiting(platform.state, monitor, platform.clock.now())) ?? null;
      return c.json({ items: rows, next, holdUp }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/monitors/{id}/cycles",
      operationId: "listMonitorCycles",
      tags,
      summary: "List a monitor's cycles",
      request: { params, query },
      responses: { 200: json(pageOf(cycleSchema), "Those of the last 30 days, newest first.") },
    }),
    async (c) => {
      const { catalog } = c.var.platform;
      const { id } = await findMonitor(catalog, c.req.valid("param").id);
      const { rows, next } = await listCycles(catalog, id, c.req.valid("query"));
      return c.json({ items: rows, next }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/monitors/{id}/alerts",
      operationId: "listMonitorAlerts",
      tags,
      summary: "List a monitor's alerts",
      request: { params, query },
      responses: { 200: json(pageOf(alertSchema), "Open and cleared ones, newest first.") },
    }),
    async (c) => {
      const { catalog } = c.var.platform;
      const { id } = await findMonitor(catalog, c.req.valid("param").id);
      const { rows, next } = await listAlerts(catalog, id, c.req.valid("query"));
      return c.json({ items: rows, next }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/monitors/{id}/alerts/{alertId}/dismiss",
      operationId: "dismissMonitorAlert",
      tags,
      summary: "Dismiss an alert",
      request: { params: params.extend({ alertId: z.string() }) },
      responses: { 200: json(monitorView, "A fallen score becomes the normal one, and a silence is timed anew.") },
    }),
    async (c) => {
      const { catalog, clock } = c.var.platform;
      const { id, alertId } = c.req.valid("param");
      const isMeant = (alert: { id: string }): boolean => alert.id === alertId;
      const { alerts } = await findMonitor(catalog, id);
      if (!alerts.some(isMeant)) throw new ApiError(404, "The monitor has no open alert with that id.");
      return c.json(await dismissAlerts(catalog, id, isMeant, clock.now()), 200);
    },
  );
