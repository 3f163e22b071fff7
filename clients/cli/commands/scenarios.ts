import { toJsonLines } from "../../../shared/core/storage/documents.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { countOf, describeUsage } from "../../../shared/core/wording/figures.js";
import { assertBudgetUsable } from "../../../shared/evaluate/judge/budget.js";
import { startJob } from "../../../shared/evaluate/judge/job.js";
import {
  generateScenarios,
  IN_A_CALL,
  MOST_SCENARIOS,
  questionFor,
} from "../../../shared/experiments/simulate/generate.js";
import { openMasker } from "../../../shared/ingest/masking/open-masker.js";
import { unmask } from "../../../shared/ingest/masking/placeholder.js";
import { estimateOf } from "../../../shared/results/estimate/estimate-run.js";
import { Listener } from "../../../shared/results/estimate/listener.js";
import type { BackendFlags } from "../../backends/backend.js";
import { type RunFlags, runOptionsOf } from "../../backends/run-options.js";
import { EXIT } from "../exit-codes.js";
import { print, readTextFile } from "../files.js";
import { formatEstimate } from "../terminal/format-estimate.js";
import { readToolsFile } from "../tools-file.js";
import { withBackend } from "../with-backend.js";

type Flags = BackendFlags &
  Omit<RunFlags, "tools" | "scope"> & {
    instructions: string;
    tools?: string;
    count: number;
    focus?: string;
    context?: string;
  };

/** A guess. */
const TOKENS_OF_A_SCENARIO = 130;

export async function scenarios(flags: Flags): Promise<void> {
  const { count, focus } = flags;
  if (count > MOST_SCENARIOS) throw new UsageError(`--count can be at most ${MOST_SCENARIOS}.`);
  const options = runOptionsOf({ ...flags, tools: undefined, scope: "session" }, process.env, Date.now());
  const { judge: spec, judgeContext, language } = options;
  if (!spec) throw new UsageError("A model must write the scenarios. Give --judge PROVIDER:MODEL.");
  await assertBudgetUsable(options, Date.now());
  const [instructions, tools = null] = [await readTextFile(flags.instructions), await readToolsFile(flags.tools)];
  if (instructions.trim() === "" && !tools) throw new UsageError(`${flags.instructions} is empty.`);
  const context = flags.context === undefined ? undefined : await readTextFile(flags.context);
  const brief = { agent: { description: null, instructions, tools }, count, focus, context, language };

  if (flags.dryRun) {
    const listener = new Listener(options);
    listener.times = Math.ceil(count / IN_A_CALL);
    await listener.ask(questionFor(brief, [], 0));
    const calls = listener.calls.map((call) => ({ ...call, output: (count * TOKENS_OF_A_SCENARIO) / call.times }));
    const estimate = await estimateOf(calls, count, spec, Date.now());
    return console.log(formatEstimate(estimate, flags.budget, "Writing scenarios for"));
  }
  await withBackend(
    { ...flags, cloud: undefined },
    async ({ platform }, progress) => {
      const model = startJob(platform, process.env, { budget: options.budget }).open(spec, judgeContext);
      // Test data comes back as it was given, so that the agent's tools find it.
      const values = new Map<string, string>();
      const masker = (await openMasker(platform, options.masking))?.noting(values);
      const masked = masker
        ? { ...masker.value({ ...brief, agent: null }), agent: masker.value(brief.agent, "framed") }
        : brief;
      const written = await generateScenarios(masked, model);
      const lines = written.scenarios.map(({ id, starting_prompt, conversation_plan }) => ({
        id,
        starting_prompt: unmask(starting_prompt, values),
        conversation_plan: unmask(conversation_plan, values),
      }));
      await print([toJsonLines(lines)]);
      progress.tell(
        `Wrote ${countOf(lines.length, "scenario")}, with ${describeUsage(model.usage())}. Read them before you play them.`,
      );
      if (written.stop === undefined) return;
      progress.tell(`lossmap: That is fewer than ${count}. ${written.stop}`);
      process.exitCode = EXIT.incomplete;
    },
    { create: true },
  );
}
