import type { JudgeSpec, Price } from "../../../shared/core/model/judge.js";
import type { Run } from "../../../shared/core/model/run.js";
import { parseJudgeSpec } from "../../../shared/evaluate/judge/spec.js";
import { estimateTrial } from "../../../shared/experiments/try/estimate.js";
import { planTrial, type TrialRequest } from "../../../shared/experiments/try/plan.js";
import { runTrial } from "../../../shared/experiments/try/run-trial.js";
import type { BackendFlags } from "../../backends/backend.js";
import { finishedRun } from "../../backends/find-results.js";
import { EXIT } from "../exit-codes.js";
import { readTextFile } from "../files.js";
import { interruptible } from "../interrupt.js";
import { mayAsk } from "../may-ask.js";
import { confirmEstimate } from "../preview-cost.js";
import { formatEstimate } from "../terminal/format-estimate.js";
import { formatTrial } from "../terminal/format-trial.js";
import { plain } from "../terminal/plain.js";
import { readToolsFile } from "../tools-file.js";
import { withBackend } from "../with-backend.js";

export interface JudgeFlags {
  judge?: string;
  judgeUrl?: string;
  judgePrice?: Price;
}

interface Flags extends BackendFlags, JudgeFlags, Omit<TrialRequest, "clusterId" | "tools" | "judge"> {
  cluster: string;
  tools?: string;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

const GOES_ON = "The answers so far are stored, so the same command goes on from here.";

export function tryFix(name: string, flags: Flags): Promise<void> {
  return withBackend(flags, async (backend, progress) => {
    const run = await finishedRun(backend, name);
    const request = {
      ...flags,
      clusterId: flags.cluster,
      instructions: flags.instructions === undefined ? undefined : await readTextFile(flags.instructions),
      tools: await readToolsFile(flags.tools),
      judge: judgeOf(run, flags),
    };
    const plan = await planTrial(backend.platform, run, request, process.env);
    if (flags.dryRun || mayAsk(flags)) {
      const estimate = await estimateTrial(plan, Date.now());
      if (flags.dryRun)
        return console.log(
          flags.json
            ? JSON.stringify(estimate, null, 2)
            : formatEstimate(estimate, flags.budget, "Replaying", "--model-price or --judge-price"),
        );
      await confirmEstimate(estimate, undefined, { input: process.stdin, output: process.stderr }, "Replaying");
    }

    await backend.assertMayChange?.("lossmap try");
    let share = 0;
    const onProgress = (done: number): void => {
      share = done;
    };
    progress.start(async () => ({ activity: `Replaying with ${plain(plan.model.model)}`, share }), 200);
    const trial = await interruptible(
      () => runTrial({ ...backend.platform, log: progress.log }, plan, process.env, { onProgress }),
      () => `Stopped. ${GOES_ON}`,
    ).finally(() => progress.stop());
    if (flags.json) console.log(JSON.stringify(trial, null, 2));
    else if (!trial.stopped) console.log(formatTrial(trial));
    if (!trial.stopped) return;
    process.stderr.write(`lossmap: ${plain(trial.stopped)}\n${GOES_ON}\n`);
    process.exitCode = EXIT.incomplete;
  });
}

/** Undefined leaves it to the trial to take the run's. */
export function judgeOf(
  { options }: Run,
  { judge, judgeUrl: url, judgePrice: price }: JudgeFlags,
): JudgeSpec | null | undefined {
  const isOwn = judge === undefined && url === undefined && options.judge && options.judge.provider !== "function";
  const spec = isOwn ? options.judge : parseJudgeSpec({ judge, url }, process.env);
  if (spec && price) return { ...spec, price };
  return isOwn ? undefined : spec;
}
