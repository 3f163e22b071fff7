import { setTimeout } from "node:timers/promises";
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { toolSchema } from "../../../shared/core/model/case.js";
import { budgetSchema } from "../../../shared/core/model/judge.js";
import { type Trial, trialSchema } from "../../../shared/core/model/trial.js";
import { serverCapOf } from "../../../shared/engine/runs/request-options.js";
import { estimateTrial } from "../../../shared/experiments/try/estimate.js";
import { type Plan, planTrial } from "../../../shared/experiments/try/plan.js";
import { runTrial } from "../../../shared/experiments/try/run-trial.js";
import { readTrial } from "../../../shared/experiments/try/stored.js";
import type { Server } from "../../../shared/live/server.js";
import { withLock } from "../../../shared/live/store/lock.js";
import { estimateSchema } from "../../../shared/results/estimate/estimate-run.js";
import { ApiError } from "../http/errors.js";
import { body, json, router } from "../http/router.js";
import { reportedRunNamed, runParams } from "./find.js";

const PATH = "/runs/{run}/clusters/{cluster}/trial";
const params = runParams.extend({ cluster: z.string() });
const namedTrialSchema = trialSchema.meta({ id: "Trial" });

/** It names no model and no server: those are the server's own. */
const requestSchema = z.strictObject({
  instructions: z.string().optional().describe("The agent's whole new instructions, in place of the suggestion."),
  tools: z.array(toolSchema).optional().describe("All of the agent's tools, in place of the suggestion."),
  improve: z.boolean().optional(),
  sample: z.int().min(1).max(200).optional(),
  repeats: z.int().min(1).max(20).optional(),
  budget: budgetSchema.optional(),
});

const get = createRoute({
  method: "get",
  path: PATH,
  operationId: "getTrial",
  tags: ["Results"],
  summary: "Get the latest trial of a fix for a cluster",
  request: { params },
  responses: { 200: json(z.object({ trial: z.union([namedTrialSchema, z.null()]) }), "Null if none was made.") },
});

const estimate = createRoute({
  method: "get",
  path: `${PATH}/estimate`,
  operationId: "estimateTrial",
  tags: ["Results"],
  summary: "Estimate the calls, tokens and cost of trying a cluster's suggestion",
  request: { params },
  responses: { 200: json(estimateSchema, "As if no answer were stored yet.") },
});

const start = createRoute({
  method: "post",
  path: PATH,
  operationId: "tryFix",
  tags: ["Results"],
  summary: "Replay a cluster's cases with and without an edit",
  request: { params, body: body(requestSchema) },
  responses: {
    200: json(namedTrialSchema, "When it has ended. A request that was cut off goes on if it is repeated."),
  },
});

async function planOf(
  server: Server,
  { run, cluster }: z.infer<typeof params>,
  request: z.infer<typeof requestSchema> = {},
): Promise<Plan> {
  const { judge, model = judge } = server.settings;
  const reported = await reportedRunNamed(server, run);
  if (!model)
    throw new ApiError(409, "The server has no model to play the agent. Ask whoever runs it to give it a judge.");
  return planTrial(server.platform, reported, { ...request, clusterId: cluster, model, judge }, {});
}

/** A request that is repeated while the first is at work waits for it, and so finds its answers stored. */
async function inTurn({ platform, settings }: Server, plan: Plan): Promise<Trial> {
  let trial: Trial | undefined;
  const work = async (): Promise<void> => {
    trial = await runTrial(platform, plan, process.env, { dailyCaps: [serverCapOf(settings)] });
  };
  for (;;) {
    await withLock(platform, `trial ${plan.run.id} ${plan.cluster.id}`, work);
    if (trial) return trial;
    await setTimeout(500);
  }
}

export const trialRoutes = router()
  .openapi(get, async (c) => {
    const { run, cluster } = c.req.valid("param");
    return c.json({ trial: await readTrial(c.var.platform.blobs, await reportedRunNamed(c.var, run), cluster) }, 200);
  })
  .openapi(estimate, async (c) =>
    c.json(await estimateTrial(await planOf(c.var, c.req.valid("param")), c.var.platform.clock.now()), 200),
  )
  .openapi(start, async (c) => {
    const plan = await planOf(c.var, c.req.valid("param"), c.req.valid("json"));
    const trial = await inTurn(c.var, plan);
    if (trial.stopped) throw new ApiError(409, `The trial has no verdict. ${trial.stopped}`);
    return c.json(trial, 200);
  });
