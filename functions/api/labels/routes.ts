import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { LABELS, labelKey, labelSchema } from "../../../shared/core/catalog/labels.js";
import { calibrationSchema } from "../../../shared/results/calibration/calibrate.js";
import {
  calibrateByStoredLabels,
  disputeSchema,
  disputesIn,
} from "../../../shared/results/calibration/stored-labels.js";
import { pageOf, pageQuery } from "../http/paging.js";
import { body, json, router } from "../http/router.js";
import { reportedRunNamed, runNamed, runParams } from "../runs/find.js";
import { opinionSchema, putLabel } from "./put-label.js";

const ofLabels = { path: "/runs/{run}/labels" as const, tags: ["Labels"] };

const list = createRoute({
  ...ofLabels,
  method: "get",
  operationId: "listLabels",
  summary: "List a run's labels",
  request: { params: runParams, query: z.strictObject(pageQuery) },
  responses: { 200: json(pageOf(labelSchema), "Newest first.") },
});

const put = createRoute({
  ...ofLabels,
  method: "put",
  operationId: "putLabel",
  summary: "Agree or disagree with a metric's verdict on a case",
  request: { params: runParams, body: body(opinionSchema) },
  responses: { 200: json(labelSchema, "The label, which replaces the caller's earlier one.") },
});

const remove = createRoute({
  ...ofLabels,
  method: "delete",
  operationId: "deleteLabel",
  summary: "Take back one's own label",
  request: { params: runParams, query: opinionSchema.pick({ caseId: true, metric: true }) },
  responses: { 204: { description: "It is gone." } },
});

const calibration = createRoute({
  method: "get",
  path: "/runs/{run}/calibration",
  operationId: "getCalibration",
  tags: ["Labels"],
  summary: "Hold a run's verdicts against its labels",
  request: { params: runParams },
  responses: {
    200: json(
      z.object({ metrics: z.record(z.string(), calibrationSchema), disputes: z.array(disputeSchema) }),
      "Each labelled metric, and the verdicts on which people differ.",
    ),
  },
});

export const labelsRoutes = router()
  .openapi(list, async (c) => {
    const { limit, cursor } = c.req.valid("query");
    const query = { where: { runId: (await runNamed(c.var, c.req.param("run"))).id }, order: "at" };
    const { rows, next } = await c.var.platform.catalog.list(LABELS, query, { limit, after: cursor });
    return c.json({ items: rows, next }, 200);
  })
  .openapi(put, async (c) => {
    const run = await reportedRunNamed(c.var, c.req.param("run"));
    const label = await putLabel(c.var, run, c.var.caller.name, c.req.valid("json"));
    c.set("created", `${label.caseId} ${label.metric}`);
    return c.json(label, 200);
  })
  .openapi(remove, async (c) => {
    const { id: runId } = await runNamed(c.var, c.req.param("run"));
    await c.var.platform.catalog.delete(LABELS, [labelKey({ ...c.req.valid("query"), runId, who: c.var.caller.name })]);
    return c.body(null, 204);
  })
  .openapi(calibration, async (c) => {
    const run = await reportedRunNamed(c.var, c.req.param("run"));
    const { platform } = c.var;
    const [metrics, disputes] = await Promise.all([
      calibrateByStoredLabels(platform, run),
      disputesIn(platform.catalog, run.id),
    ]);
    return c.json({ metrics, disputes }, 200);
  });
