import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { scopeSchema } from "../../../shared/core/model/case.js";
import { defaultMetrics } from "../../../shared/evaluate/config/choose-metrics.js";
import { listMetrics, metricListingSchema } from "../../../shared/evaluate/config/list-metrics.js";
import { hasPrice } from "../../../shared/evaluate/judge/cost.js";
import { estimateSchema } from "../../../shared/results/estimate/estimate-run.js";
import { defaultOutput } from "../../trigger/output.js";
import { body, json, router } from "../http/router.js";
import { estimateRequested } from "./estimate.js";
import { newRunSchema } from "./order.js";
import { nameFor, startRequested } from "./start.js";
import { runViewSchema, viewRun } from "./view.js";

const metrics = createRoute({
  method: "get",
  path: "/metrics",
  operationId: "listMetrics",
  tags: ["Runs"],
  summary: "List the metrics, custom ones too",
  responses: { 200: json(z.object({ items: z.array(metricListingSchema) }), "All of them.") },
});

const defaultsSchema = z.object({
  name: z.string(),
  metrics: z.array(z.string()),
  output: z.string().nullable().describe("The path last given. Null on embedded data, where a request can give none."),
  needsPrice: z.boolean().describe("The judge's price is unknown, so a budget takes a `judgePrice` with it."),
});

const defaults = createRoute({
  method: "get",
  path: "/run-defaults",
  operationId: "getRunDefaults",
  tags: ["Runs"],
  summary: "Get what to prefill a new run with",
  request: { query: z.strictObject({ scope: scopeSchema.default("session"), agent: z.string().min(1).optional() }) },
  responses: { 200: json(defaultsSchema, "The defaults.") },
});

const estimate = createRoute({
  method: "post",
  path: "/estimates",
  operationId: "estimateRun",
  tags: ["Runs"],
  summary: "Estimate a run's calls, tokens and cost, without starting it",
  request: { body: body(newRunSchema) },
  responses: { 200: json(estimateSchema, "As if no answer of the judge were stored yet.") },
});

const start = createRoute({
  method: "post",
  path: "/runs",
  operationId: "startRun",
  tags: ["Runs"],
  summary: "Start a run",
  request: { body: body(newRunSchema) },
  responses: { 201: json(runViewSchema, "The run, which goes on in the background.") },
});

export const startRoutes = router()
  .openapi(metrics, (c) => c.json({ items: listMetrics(c.var.settings.config) }, 200))
  .openapi(defaults, async (c) => {
    const { state, clock } = c.var.platform;
    const { config, deployment, judge } = c.var.settings;
    const { scope, agent } = c.req.valid("query");
    const output = deployment ? await defaultOutput(state, deployment) : null;
    const needsPrice = judge !== null && !(await hasPrice(judge, clock.now()));
    const name = nameFor(agent, clock.now());
    return c.json({ name, metrics: defaultMetrics(scope, config), output, needsPrice }, 200);
  })
  .openapi(estimate, async (c) => c.json(await estimateRequested(c.var, c.req.valid("json")), 200))
  .openapi(start, async (c) => {
    const run = await startRequested(c.var, c.req.valid("json"));
    c.set("created", run.id);
    return c.json(await viewRun(c.var, run), 201);
  });
