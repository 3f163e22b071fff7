import { FORMAT_VERSION } from "../../../shared/core/model/format.js";
import { type JudgeSpec, modelNameOf } from "../../../shared/core/model/judge.js";
import type { RunOptions } from "../../../shared/core/model/run.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import type { ReportedRun } from "../../../shared/engine/files/result-files.js";
import { type Choices, withJudge } from "../../../shared/engine/runs/choices.js";
import { assertBudgetUsable } from "../../../shared/evaluate/judge/budget.js";
import { whyHalted } from "../../../shared/evaluate/judge/job.js";
import { assertJudgeUsable, DEFAULT_CONCURRENCY, parseJudgeSpec } from "../../../shared/evaluate/judge/spec.js";
import { choosePlants, metricsToTry } from "../../../shared/results/calibration/planted/choose.js";
import { fitnessOf, LIMITS } from "../../../shared/results/calibration/planted/fitness.js";
import { tryPlants } from "../../../shared/results/calibration/planted/trial.js";
import { tryJudge } from "../../../shared/results/calibration/planted/try-judge.js";
import { estimateOf } from "../../../shared/results/estimate/estimate-run.js";
import { Listener } from "../../../shared/results/estimate/listener.js";
import type { Backend } from "../../backends/backend.js";
import { EXIT } from "../exit-codes.js";
import { interruptible } from "../interrupt.js";
import { mayAsk } from "../may-ask.js";
import { confirmEstimate } from "../preview-cost.js";
import { formatEstimate } from "../terminal/format-estimate.js";
import { formatFitness } from "../terminal/format-fitness.js";
import { plain } from "../terminal/plain.js";
import type { Progress } from "../terminal/progress.js";

export interface PlantedFlags extends Pick<Choices, "budget" | "judgePrice" | "judgeTier"> {
  judge?: string;
  judgeUrl?: string;
  concurrency?: number;
  judgeContext?: number;
  metric?: string;
  sample: number;
  seed: number;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

export async function calibratePlanted(
  backend: Backend,
  run: ReportedRun,
  progress: Progress,
  flags: PlantedFlags,
): Promise<void> {
  const options = optionsOf(run, flags);
  await assertBudgetUsable(options, Date.now());
  if (!flags.dryRun) assertJudgeUsable(options.judge, process.env);
  const metrics = metricsToTry(run.options, flags.metric);
  const plants = await choosePlants(backend.blobs, run, metrics, { most: flags.sample, seed: String(flags.seed) });

  if (flags.dryRun || mayAsk(flags)) {
    const listener = new Listener(options);
    await tryPlants(plants, metrics, listener, options);
    const estimate = await estimateOf(listener.calls, plants.length, options.judge, Date.now());
    if (flags.dryRun)
      return console.log(flags.json ? JSON.stringify(estimate, null, 2) : formatEstimate(estimate, flags.budget));
    await confirmEstimate(estimate, plants.length, { input: process.stdin, output: process.stderr });
  }

  await backend.assertMayChange?.("lossmap calibrate --planted");
  let done = 0;
  progress.start(async () => ({ activity: "Judging planted copies", share: done / plants.length }), 200);
  const ports = { ...backend.platform, log: progress.log };
  const { trials, usage, halt } = await interruptible(
    () => tryJudge(ports, { runId: run.id, plants, metrics }, options, process.env, () => done++),
    () => "Stopped. The answers so far are stored, so the same command goes on from here.",
  ).finally(() => progress.stop());

  const report = {
    formatVersion: FORMAT_VERSION,
    runId: run.id,
    ...fitnessOf(trials, run.options.judge !== null),
    limits: LIMITS,
    metrics: metrics.map(({ name }) => name),
    seed: flags.seed,
    judge: { name: modelNameOf(options.judge), ...usage },
    stopped: halt?.reason ?? null,
    trials,
  };
  if (halt) {
    const why = plain(whyHalted(halt));
    process.stderr.write(`lossmap: ${why}\nThe answers so far are stored, so the same command goes on from here.\n`);
  }
  console.log(flags.json ? JSON.stringify(report, null, 2) : formatFitness(report, flags.sample));
  if (trials.some(({ outcome }) => outcome === "unanswered")) process.exitCode = EXIT.incomplete;
}

/** The run's options with the judge on trial, which is the run's own unless another is named. */
function optionsOf({ name, options }: ReportedRun, flags: PlantedFlags): RunOptions & { judge: JudgeSpec } {
  const { judgeUrl: url, concurrency, judgePrice, judgeTier, budget } = flags;
  const own = flags.judge === undefined && options.judge?.provider !== "function" ? options.judge : null;
  if (own && url !== undefined) throw new UsageError("--judge-url needs a model to ask. Add --judge.");
  const named = own
    ? { ...own, concurrency: concurrency ?? Math.min(own.concurrency, DEFAULT_CONCURRENCY) }
    : parseJudgeSpec({ judge: flags.judge, url, concurrency }, process.env);
  const { judge } = withJudge({ ...options, judgePrice, judgeTier }, named);
  if (!judge) throw new UsageError(`Name the judge to try on the cases of ${name}, with --judge PROVIDER:MODEL.`);
  return { ...options, judge, budget, votes: undefined, judgeContext: flags.judgeContext ?? options.judgeContext };
}
