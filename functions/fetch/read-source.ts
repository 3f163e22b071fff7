import { projectOf } from "../../shared/core/model/sources.js";
import { openCaseRules } from "../../shared/engine/files/inputs.js";
import { endRun } from "../../shared/engine/runs/end-run.js";
import type { SignalRecord } from "../../shared/engine/shuffle/records.js";
import { defineHandler, type Handler, openSpill, save, type TaskContext } from "../../shared/engine/tasks/handler.js";
import { type LinkOutput, linkTask, outputOfLink } from "../../shared/engine/tasks/source-links.js";
import { READ_SOURCE } from "../../shared/engine/tasks/task-kinds.js";
import { casesOf } from "../../shared/ingest/cases.js";
import { maskSignal } from "../../shared/ingest/masking/mask-telemetry.js";
import { NO_SEAL } from "../../shared/ingest/masking/seal.js";
import { readSource } from "../../shared/ingest/sources/readers.js";
import type { Intake } from "../../shared/ingest/sources/source-reader.js";
import { FetchRefused } from "../../shared/ingest/sources/source-reader.js";
import { fileTasks } from "./read-files.js";

/** With a last request that runs into its timeout, a task still ends well inside a function's 540 seconds. */
const LINK_MILLISECONDS = 240_000;

export const readLink: Handler = defineHandler(READ_SOURCE, async ({ link }, context) => {
  const { platform, run, task } = context;
  const before = await outputOfLink(platform.state, task, link - 1);
  if (before?.finished) return { output: before, tasks: await fileTasks(context) };
  try {
    return { output: await readOn(context, before), tasks: [linkTask(run, link + 1)] };
  } catch (error) {
    if (error instanceof FetchRefused) {
      await endRun(platform, run, { state: "failed", halt: { state: "failed", reason: error.message } });
    }
    throw error;
  }
});

async function readOn(context: TaskContext, before: LinkOutput | undefined): Promise<LinkOutput> {
  const { platform, run, folder, signal } = context;
  const { blobs, clock } = platform;
  const { options, createdAt } = run;
  const project = projectOf(options);
  if (!project) throw new Error("Stored data is damaged: a run reads a source that its options do not name.");
  let deadline = clock.now() + LINK_MILLISECONDS;

  const spill = openSpill(context, "signals");
  const source = `${project.title} ${project.id}`;
  const rules = await openCaseRules(platform, run);
  const { masker } = rules;
  const seal = masker?.seal ?? NO_SEAL;
  const add = (key: string, record: SignalRecord): Promise<void> => spill.add(key, seal.close(record));
  let plan = before?.plan ?? null;
  const intake: Intake = {
    async add(signals) {
      for (const signal of signals)
        await add(signal.traceId, { source, signal: masker ? maskSignal(masker, signal) : signal });
    },
    reject: (problem, traceId) => add(traceId ?? "", { source, problem, traceId }),
    async matchingCases(signals) {
      const records = signals.map((signal) => ({ type: "signal", signal, line: 0 }) as const);
      return (await casesOf(records, platform.source, rules)).map(({ id }) => id);
    },
    announce(traces, seconds) {
      const next = { traces, seconds: Math.ceil(seconds) };
      // Each task of a long wait would announce it anew.
      if (traces === 0 && plan?.traces === 0) return;
      plan = next;
      platform.log({ event: "fetch_planned", source: project.title, ...next });
      // Whoever follows the run from elsewhere sees the plan only once this task is done.
      if (next.seconds * 1000 > LINK_MILLISECONDS && !before?.plan) deadline = 0;
    },
  };

  const { finished, cursor, unread } = await readSource(platform, project, {
    ...{ createdAt, intake, clock, signal, blobs, folder },
    options: { ...options, lookBackMilliseconds: options[project.source]?.lookBackMilliseconds },
    cursor: before?.cursor ?? null,
    deadline: () => deadline,
  });
  const signals = await spill.close();
  return {
    cursor: await save(context, "cursor", cursor),
    finished,
    signals: [...(before?.signals ?? []), ...(signals ? [signals] : [])],
    plan,
    unread,
  };
}
