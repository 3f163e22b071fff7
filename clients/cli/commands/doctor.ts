import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openHome } from "../../../shared/adapters/local/home.js";
import type { RunOptions } from "../../../shared/core/model/run.js";
import { bySource, projectInFlags, type SourceKey } from "../../../shared/core/model/sources.js";
import { CORE_METRICS } from "../../../shared/evaluate/metrics/registry.js";
import { READERS } from "../../../shared/ingest/sources/readers.js";
import { assertInputNamed, type RunFlags, runOptionsOf } from "../../backends/run-options.js";
import { type Examination, examine } from "../examine.js";
import { EXIT } from "../exit-codes.js";
import { interruptible } from "../interrupt.js";
import { formatExamination } from "../terminal/format-examination.js";
import { Progress } from "../terminal/progress.js";
import { readToolsFile } from "../tools-file.js";

type DoctorFlags = Pick<RunFlags, SourceKey | "agent" | "since" | "until" | "id" | "buckets" | "allowBucket"> & {
  tools?: string;
  json?: boolean;
};

/** A source's quota makes reading slow, and a setting shows in a few sessions. */
const SOURCE_DEFAULTS = { since: "1d", sample: 200 };
/** Every trace of a window is listed before any is read, so a busy project is looked at only briefly. */
const GLANCE = { since: "30m", lookBackMilliseconds: 30 * 60_000, enough: 10 };

export async function doctor(inputs: string[], flags: DoctorFlags): Promise<void> {
  assertInputNamed(inputs, flags);
  const found = (await glance(inputs, flags)) ?? (await examineInScratch(inputs, await optionsOf(flags)));
  console.log(flags.json ? JSON.stringify(found, null, 2) : formatExamination(found));
  const project = projectInFlags(flags);
  if (project && found.sessions + found.rejected === 0) console.error(READERS[project.source].whyEmpty);
  process.exitCode = found.sessions > 0 ? EXIT.done : EXIT.usage;
}

/** Undefined if the user chose what to read, or the latest minutes hold too little. */
async function glance(inputs: string[], flags: DoctorFlags): Promise<Examination | undefined> {
  if (inputs.length > 0 || flags.id || flags.since !== undefined || flags.until !== undefined) return undefined;
  const options = await optionsOf({ ...flags, since: GLANCE.since });
  const { lookBackMilliseconds } = GLANCE;
  const sources = bySource((_, key) => options[key] && { ...options[key], lookBackMilliseconds });
  const found = await examineInScratch(inputs, { ...options, ...sources });
  return found.sessions + found.rejected >= GLANCE.enough ? found : undefined;
}

async function examineInScratch(inputs: string[], options: RunOptions): Promise<Examination> {
  const progress = new Progress();
  // It holds conversations, so it goes even if the command is interrupted.
  const folder = mkdtempSync(join(tmpdir(), "lossmap-doctor-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const home = openHome(folder, { log: progress.log });
  return interruptible(
    () => examine(home, inputs, options, progress),
    () => {
      progress.stop();
      return "Stopped.";
    },
  ).finally(() => home.close());
}

async function optionsOf(flags: DoctorFlags): Promise<RunOptions> {
  const given: RunFlags = {
    ...(projectInFlags(flags) && !flags.id && SOURCE_DEFAULTS),
    ...flags,
    tools: await readToolsFile(flags.tools),
    scope: "session",
    metrics: CORE_METRICS.map(({ name }) => name),
    judge: "none",
    language: "English",
  };
  return runOptionsOf(given, process.env, Date.now());
}
