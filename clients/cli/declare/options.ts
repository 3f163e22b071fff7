import { type Command, type CommandOptions, InvalidArgumentError, Option } from "commander";
import { SOURCES } from "../../../shared/core/model/sources.js";
import { DEFAULT_HOME } from "../../backends/backend.js";

/** A command that works on runs, in a home or in a deployment. */
export function command(program: Command, name: string, description: string, options?: CommandOptions): Command {
  const home = new Option("--home <dir>", "where runs and judge answers are kept")
    .env("LOSSMAP_HOME")
    .default(DEFAULT_HOME);
  const cloud = new Option("--cloud <project[/prefix]>", "use this deployment on Google Cloud").env("LOSSMAP_CLOUD");
  const made = program.command(name, options).description(description);
  return made.addOption(home).addOption(cloud).hook("preAction", chooseBackend);
}

/** A flag outranks a variable, and LOSSMAP_CLOUD outranks LOSSMAP_HOME. An empty variable is not set. */
function chooseBackend(target: Command): void {
  const isFlag = (option: string): boolean => target.getOptionValueSource(option) === "cli";
  if (isFlag("home") && isFlag("cloud")) target.error("error: give --home or --cloud, not both");
  if (!isFlag("home") && !target.getOptionValue("home")) target.setOptionValue("home", DEFAULT_HOME);
  if (isFlag("cloud")) return;
  if (isFlag("home") || !target.getOptionValue("cloud")) target.setOptionValue("cloud", undefined);
}

export function configOption(): Option {
  return new Option("--config <file>", "custom metrics and thresholds (default: lossmap.config.yaml, if there is one)");
}

export function byOption(): Option {
  const description = "break the metrics down by version, agent, sub_agent, language, day or an attribute";
  return new Option("--by <key>", description).argParser(collect);
}

export function detachOption(): Option {
  return new Option("--detach", "with --cloud, do not wait for the run to end").conflicts("out");
}

export function toolsOption(): Option {
  return new Option("--tools <file>", "tool definitions in JSON, for the schemas that the input lacks");
}

export function withBucketOptions(target: Command): Command {
  return target
    .option("--buckets <dir>", "read gs://BUCKET/OBJECT as DIR/BUCKET/OBJECT")
    .addOption(
      new Option("--allow-bucket <name>", "follow gs:// references in traces into this bucket too")
        .argParser(collect)
        .conflicts("buckets"),
    );
}

/** How the judge that `--judge` names is called. */
export function withJudgeCallOptions(target: Command): Command {
  return target
    .option("--judge-url <url>", "its server, if that is not the provider's own")
    .option("--concurrency <n>", "most judge calls in flight (default: 16)", positiveInteger)
    .option("--judge-context <tokens>", "the longest prompt that the judge takes (default: 120000)", positiveInteger);
}

export function keepSecretsOption(): Option {
  return new Option("--keep-secrets", "do not mask credentials, nor card, bank and social security numbers");
}

export function withMaskOptions(target: Command): Command {
  return target
    .optionsGroup("Personal data:")
    .option("--mask", "mask all personal data, and not only secrets, before it is stored or judged")
    .option("--mask-field <name>", "mask this field's values too (repeatable; turns on --mask)", collect)
    .addOption(keepSecretsOption());
}

export function withResultOptions(target: Command): Command {
  return target
    .option("--out <dir>", "also write the result files here")
    .option("--json", "print summary.json and nothing else");
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function oddDigit(value: string): number {
  if (!/^[13579]$/.test(value)) throw new InvalidArgumentError("Give 1, 3, 5, 7 or 9, so that there is a majority.");
  return Number(value);
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return Number(value);
}

export function withSourceOptions(command: Command, describe: (title: string) => string): Command {
  for (const [key, { flag, title }] of Object.entries(SOURCES)) {
    const others = Object.keys(SOURCES).filter((other) => other !== key);
    command.addOption(new Option(`${flag} <project>`, describe(title)).conflicts(others));
  }
  return command;
}
