import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { labelSchema } from "../../../shared/core/catalog/labels.js";
import { caseSchema } from "../../../shared/core/model/case.js";
import { caseRowSchema } from "../../../shared/core/model/report.js";
import { caseResultSchema } from "../../../shared/core/model/result.js";
import { readAhead } from "../../../shared/core/util/streams.js";
import { openCaseIndex } from "../../../shared/engine/files/case-index.js";
import { copyEmbedder } from "../../../shared/ingest/media/embed-copies.js";
import { labelsOfCase } from "../../../shared/results/calibration/stored-labels.js";
import { exactJson } from "../http/bodies.js";
import { pageOf, pageQuery } from "../http/paging.js";
import { json, router } from "../http/router.js";
import { caseNamed, reportedRunNamed, runParams } from "./find.js";
import { caseFilterSchema, findCases } from "./find-cases.js";

const MOST_VERSIONS = 1000;

const casesSchema = pageOf(caseRowSchema).extend({
  total: z.int().describe("How many match."),
  available: z.array(z.string()).describe("The values of `show` that some case has."),
});

const list = createRoute({
  method: "get",
  path: "/runs/{run}/cases",
  operationId: "listCases",
  tags: ["Results"],
  summary: "List a run's cases",
  description: "A cursor is the number of cases to pass over, so any page can be asked for.",
  request: { params: runParams, query: caseFilterSchema.extend(pageQuery) },
  responses: { 200: json(casesSchema, "Gravest first.") },
});

const versions = createRoute({
  method: "get",
  path: "/runs/{run}/versions",
  operationId: "listRunVersions",
  tags: ["Results"],
  summary: "List the agent versions that a run's cases have",
  request: { params: runParams },
  responses: { 200: json(z.object({ items: z.array(z.string()) }), `Up to ${MOST_VERSIONS}, by name.`) },
});

const detailSchema = z.object({ case: caseSchema, result: caseResultSchema, labels: z.array(labelSchema) });

const get = createRoute({
  method: "get",
  path: "/runs/{run}/case",
  operationId: "getCase",
  tags: ["Results"],
  summary: "Get a case with its verdicts, losses and labels",
  request: { params: runParams, query: z.strictObject({ id: z.string() }) },
  responses: { 200: json(detailSchema, "The case.") },
});

export const casesRoutes = router()
  .openapi(list, async (c) => {
    const run = await reportedRunNamed(c.var, c.req.param("run"));
    return c.json(await findCases(c.var.platform, run, c.req.valid("query")), 200);
  })
  .openapi(versions, async (c) => {
    const parts = await openCaseIndex(c.var.platform, await reportedRunNamed(c.var, c.req.param("run")));
    const names = new Set<string>();
    for await (const head of readAhead(parts, (part) => part.head(), 8)) {
      for (const name of head.versions) if (names.size < MOST_VERSIONS) names.add(name);
    }
    return c.json({ items: [...names].sort() }, 200);
  })
  .openapi(get, async (c) => {
    const { blobs, catalog } = c.var.platform;
    const run = await reportedRunNamed(c.var, c.req.param("run"));
    const { case: subject, result } = await caseNamed(c.var, run, c.req.valid("query").id);
    const messages = await copyEmbedder(blobs, run.id)(subject.messages);
    const labels = await labelsOfCase(catalog, run.id, subject.id);
    return exactJson(c, { case: { ...subject, messages }, result, labels });
  });
