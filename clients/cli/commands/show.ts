import type { StoredAnswer } from "../../../shared/core/model/judge.js";
import type { CaseResult } from "../../../shared/core/model/result.js";
import type { Run } from "../../../shared/core/model/run.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { toJson } from "../../../shared/core/util/json.js";
import { withTriage } from "../../../shared/diagnose/history/known.js";
import { readInputs } from "../../../shared/engine/files/inputs.js";
import { readCaseResult, readClusters } from "../../../shared/engine/files/result-files.js";
import { findRun } from "../../../shared/engine/runs/find-run.js";
import type { Backend } from "../../backends/backend.js";
import { prepareOutFolder } from "../../backends/out-folder.js";
import { follow } from "../follow.js";
import type { GateFlags } from "../gate-flags.js";
import { prepareGate } from "../prepare-gate.js";
import { presentResults, type ResultFlags } from "../results.js";
import { colors } from "../terminal/colors.js";
import { formatCase } from "../terminal/format-case.js";
import { plainLines } from "../terminal/plain.js";
import { withBackend } from "../with-backend.js";

export function show(
  name: string,
  flags: ResultFlags & GateFlags & { case?: string; prompt?: string; follow?: boolean },
): Promise<void> {
  return withBackend(flags, async (backend, progress) => {
    const run = await findRun(backend.state, name);
    if (flags.prompt !== undefined) return showPrompt(backend, run, flags.prompt, flags);
    if (flags.case !== undefined) {
      const found = await readCaseResult(backend.blobs, run, flags.case);
      console.log(
        flags.json
          ? toJson(found)
          : formatCase(found.case, found.result, await causeTitleOf(backend, run, found.result)),
      );
      return;
    }
    const gate = await prepareGate(backend, flags, { id: run.id, metrics: run.options.metrics });
    if (flags.out) await prepareOutFolder(flags.out, await readInputs(backend.blobs, run.id));
    const results = flags.follow
      ? await follow(backend, run, progress, flags)
      : { run, summary: await presentResults(backend, run, flags) };
    await gate?.(results);
  });
}

export async function causeTitleOf(backend: Backend, run: Run, { diagnosis }: CaseResult): Promise<string | undefined> {
  if (!diagnosis?.clusterId) return undefined;
  const own = (await readClusters(backend.blobs, run)).filter(({ id }) => id === diagnosis.clusterId);
  return (await withTriage(backend.catalog, own))[0]?.title;
}

async function showPrompt(
  backend: Backend,
  run: Run,
  metric: string,
  flags: { case?: string; json?: boolean },
): Promise<void> {
  if (flags.case === undefined) throw new UsageError("--prompt needs --case ID.");
  const { scores } = (await readCaseResult(backend.blobs, run, flags.case)).result;
  const score = Object.hasOwn(scores, metric) ? scores[metric] : undefined;
  if (!score) throw new UsageError(`The run has no metric "${metric}". It has: ${Object.keys(scores).join(", ")}.`);
  if (!score.answers) throw new UsageError(`No answer of a judge is behind this score. ${score.reason}`);
  const found = await Promise.all(score.answers.map((key) => backend.answers.get(key)));
  const answers = found.filter((answer) => answer !== undefined);
  if (answers.length === 0) throw new UsageError("The judge's answer is no longer stored.");
  console.log(flags.json ? JSON.stringify(answers, null, 2) : formatExchanges(answers));
}

/** The samples of a score share one prompt, which is printed once. */
function formatExchanges(answers: StoredAnswer[]): string {
  const section = (title: string, text: string): string =>
    `${colors.bold(`===== ${title} =====`)}\n${plainLines(text)}`;
  return answers
    .flatMap(({ prompt, model, text }, index) => [
      ...(prompt.user === answers[index - 1]?.prompt.user
        ? []
        : [section("system", prompt.system), section("user", prompt.user)]),
      section(`answer of ${plainLines(model)}`, text),
    ])
    .join("\n\n");
}
