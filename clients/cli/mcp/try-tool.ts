import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Trial } from "../../../shared/core/model/trial.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { oneLine } from "../../../shared/core/util/text.js";
import { formatCost } from "../../../shared/core/wording/figures.js";
import { REPLAY_OUTCOMES } from "../../../shared/core/wording/trial.js";
import type { JobLedger } from "../../../shared/evaluate/judge/job.js";
import { estimateTrial } from "../../../shared/experiments/try/estimate.js";
import { planTrial, type TrialRequest } from "../../../shared/experiments/try/plan.js";
import { runTrial } from "../../../shared/experiments/try/run-trial.js";
import { readSuppliedTools } from "../../../shared/ingest/doctor/supplied-tools.js";
import type { BackendFlags } from "../../backends/backend.js";
import { finishedRun } from "../../backends/find-results.js";
import { type JudgeFlags, judgeOf } from "../commands/try.js";
import { trialOf } from "../markdown/brief.js";
import { dataBlock } from "../markdown/data-block.js";
import { formatEstimate } from "../terminal/format-estimate.js";
import { answer, causeArgument, pagesOf, runArgument } from "./answer.js";

/** Models, servers, prices and the budget are the user's to choose, so no call can name them. */
export type TrialFlags = BackendFlags &
  JudgeFlags &
  Pick<TrialRequest, "model" | "modelUrl" | "modelPrice" | "concurrency" | "budget">;

const inputSchema = z.strictObject({
  run: runArgument,
  cause: causeArgument,
  instructions: z.string().max(1_000_000).optional().describe("The agent's whole new instructions."),
  tools: z
    .array(z.record(z.string(), z.unknown()))
    .optional()
    .describe("All of the agent's tools, each as {name, description, parameters}."),
  improve: z.boolean().optional().describe("Let the judge revise an edit that falls short."),
  sample: z
    .int()
    .min(1)
    .max(200)
    .optional()
    .describe("The most cases of the cause, and of those that had passed (20)."),
  repeats: z.int().min(1).max(20).optional().describe("The replays of each case with the edit, and without (3)."),
  dry_run: z.boolean().optional().describe("Only estimate the cost."),
});

const DESCRIPTION =
  "Tests an edit on one cause: the agent's model replays the recorded cases with and without it, and no tool runs. " +
  "With neither instructions nor tools, it tests the suggested edit. It changes none of the agent's files.";
const NO_BUDGET = "This server has no budget, so it only gives estimates. The user can restart it with --budget USD.";

export function addTryTool(server: McpServer, flags: TrialFlags, ledger: JobLedger): void {
  const { budget } = flags;
  const description = `${DESCRIPTION} ${budget === undefined ? NO_BUDGET : `All calls share a budget of ${formatCost(budget)}.`}`;
  const annotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: true };
  const balance = (): string =>
    budget === undefined ? NO_BUDGET : `Spent so far: ${formatCost(ledger.spentUsd())} of ${formatCost(budget)}.`;

  server.registerTool("try_edit", { description, inputSchema, annotations }, (input, context) =>
    answer(flags, async (backend) => {
      if (budget === undefined && !input.dry_run) throw new UsageError(NO_BUDGET);
      const run = await finishedRun(backend, input.run);
      const tools = input.tools && readSuppliedTools(input.tools);
      const request = { ...input, ...flags, clusterId: input.cause, tools, judge: judgeOf(run, flags) };
      const plan = await planTrial(backend.platform, run, request, process.env);
      if (input.dry_run) {
        const estimate = await estimateTrial(plan, Date.now());
        const text = formatEstimate(estimate, undefined, "Replaying", "--model-price or --judge-price");
        return `${dataBlock(text)}\n\n${balance()}`;
      }
      await backend.assertMayChange?.("lossmap mcp's try_edit");
      const setting = { ledger, signal: context.mcpReq.signal, onProgress: reporter(context) };
      const trial = await runTrial(backend.platform, plan, process.env, setting);
      if (trial.stopped) throw new UsageError(`There is no verdict. ${trial.stopped} ${balance()}`);
      const [first, ...rest] = pagesOf(
        [`Verdict: ${trial.verdict}.`, ...trial.examples.map(exampleOf), trialOf(trial)].join("\n\n"),
      );
      return [first, rest.length > 0 && "get_brief has the rest.", balance()].filter(Boolean).join("\n\n");
    }),
  );
}

function exampleOf({ caseId, hadPassed, before, after }: Trial["examples"][number]): string {
  const side = (name: string, { outcome, answer, reason }: typeof before): string =>
    `${name} (${REPLAY_OUTCOMES[outcome]}): ${oneLine(answer, 400)} ${oneLine(reason, 300)}`.trimEnd();
  return dataBlock(
    `Case ${caseId}${hadPassed ? ", which had passed" : ""}`,
    side("Before", before),
    side("After", after),
  );
}

/** A trial can outlast a client's patience, which word of progress renews. */
function reporter({ mcpReq }: ServerContext): (share: number) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let told = 0;
  return (share) => {
    const progress = Math.floor(100 * share);
    if (progressToken === undefined || progress <= told) return;
    told = progress;
    // A client that has gone cannot be told.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } })
      .catch(() => {});
  };
}
