import { Command, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { declareCalibrate } from "./declare/calibrate.js";
import { declareClusters } from "./declare/clusters.js";
import { declareCompare, withGateOptions } from "./declare/compare.js";
import { budgetOption } from "./declare/cost.js";
import { declareErase } from "./declare/erase.js";
import { declareExport } from "./declare/export.js";
import { declareMcp } from "./declare/mcp.js";
import { declareMonitors } from "./declare/monitors.js";
import {
  byOption,
  collect,
  command,
  configOption,
  detachOption,
  positiveInteger,
  toolsOption,
  withBucketOptions,
  withResultOptions,
  withSourceOptions,
} from "./declare/options.js";
import { withEvaluationOptions } from "./declare/run.js";
import { declareServe } from "./declare/serve.js";
import { declareSimulate } from "./declare/simulate.js";
import { declareTry } from "./declare/try.js";

/** Each command's code is loaded when it runs, which keeps `--help` and `--version` quick. */
export function createProgram(): Command {
  const program = new Command("lossmap")
    .description(packageJson.description)
    .version(packageJson.version)
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();

  const run = command(program, "run", "evaluate traces or conversations").argument(
    "[input...]",
    "files, folders or gs:// paths in any supported format, or - for standard input",
  );
  withSourceOptions(run, (title) => `read this project's ${title}, with --since or --id`).option(
    "--write-back",
    "write each score and diagnosis to its trace in Langfuse or Phoenix",
  );
  withEvaluationOptions(run)
    .optionsGroup("Which cases (repeat an option to give several values):")
    .option("--agent <name>", "of this entry agent", collect)
    .option("--agent-version <version>", "of this version", collect)
    .option("--since <time>", "from this time on: 2w, 36h, 2026-05-04 or 2026-05-04T09:30Z")
    .option("--until <time>", "before this time")
    .option("--id <id>", "with this case, conversation or trace id", collect)
    .option("--where <key=value>", "with this attribute", collect)
    .option("--sample <n>", "this many, chosen by a hash of their ids", positiveInteger)
    .optionsGroup("Options:")
    .option("--name <name>", "a name for the run (default: the input and the time)");
  withGateOptions(withResultOptions(withBucketOptions(run)).addOption(detachOption())).action(async (inputs, flags) =>
    (await import("./commands/run.js")).run(inputs, flags),
  );

  const doctor = withBucketOptions(program.command("doctor"))
    .description("say what the telemetry holds, what it lacks, and which settings close the gaps")
    .argument("[input...]", "files, folders or gs:// paths in any supported format, or - for standard input");
  withSourceOptions(doctor, (title) => `read about 200 sessions of this project's ${title}`)
    .option("--agent <name>", "only sessions of this entry agent", collect)
    .option("--since <time>", "from this time on (default for a project: 30m, or 1d if quiet)")
    .option("--until <time>", "before this time")
    .option("--id <id>", "only the session with this case, conversation or trace id", collect)
    .addOption(toolsOption())
    .addOption(new Option("--home <dir>", "accepted as by every command, and not used").hideHelp())
    .option("--json", "print the findings as JSON")
    .action(async (inputs, flags) => (await import("./commands/doctor.js")).doctor(inputs, flags));

  const resume = command(program, "resume", "continue an interrupted or cancelled run, or retry its errored scores");
  resume.addOption(budgetOption("a new budget in US dollars, what is spent included"));
  withGateOptions(withResultOptions(resume).addOption(detachOption()))
    .argument("<run>", "its id or name")
    .action(async (name, flags) => (await import("./commands/resume.js")).resume(name, flags));

  command(program, "cancel", "stop a run, which can be resumed later")
    .argument("<run>", "its id or name")
    .action(async (name, flags) => (await import("./commands/cancel.js")).cancel(name, flags));

  command(program, "runs", "list runs, newest first")
    .option("--limit <n>", "most runs to list", positiveInteger, 30)
    .option("--json", "print their summaries as a JSON array")
    .action(async (flags) => (await import("./commands/runs.js")).runs(flags));

  const show = withResultOptions(command(program, "show", "print a run's results"))
    .argument("<run>", "its id or name")
    .addOption(byOption())
    .option("--case <id>", "print this case with its verdicts instead")
    .option("--prompt <metric>", "with --case, print the judge's exact prompt and answer for this metric")
    .addOption(new Option("--follow", "wait for the run to end, and exit with its code").conflicts("case"));
  withGateOptions(show).action(async (name, flags) => (await import("./commands/show.js")).show(name, flags));

  declareClusters(program);
  declareTry(program);
  declareSimulate(program);
  declareCompare(program);
  declareExport(program);
  declareServe(program);
  declareMcp(program);
  declareMonitors(program);
  declareErase(program);

  declareCalibrate(program);

  command(program, "rubrics", "print a run's rulebooks, to edit and give to --rulebook")
    .argument("<run>", "its id or name")
    .option("--agent <name>", "only this agent's")
    .action(async (name, flags) => (await import("./commands/rubrics.js")).rubrics(name, flags));

  program
    .command("metrics")
    .description("list the metrics, custom ones too, with what each needs")
    .addOption(configOption())
    .option("--json", "print them as a JSON array")
    // Every command takes it.
    .addOption(new Option("--home <dir>").hideHelp())
    .action(async (flags) => (await import("./commands/metrics.js")).metrics(flags));

  return program;
}
