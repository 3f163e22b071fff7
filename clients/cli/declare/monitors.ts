import { type Command, Option } from "commander";
import { MONITOR_CAP } from "../../../shared/core/model/daily-cap.js";
import { dailyCapOptions } from "./cost.js";
import { collect, command, configOption, positiveInteger, withSourceOptions } from "./options.js";

const changes = (): Promise<typeof import("../commands/monitors-change.js")> =>
  import("../commands/monitors-change.js");
const views = (): Promise<typeof import("../commands/monitors.js")> => import("../commands/monitors.js");

export function declareMonitors(program: Command): void {
  const monitors = program.command("monitors").description("evaluate an agent's sessions as they finish");
  const named = (name: string, description: string): Command =>
    command(monitors, name, description).argument("<monitor>", "its id or name");

  command(monitors, "list", "list monitors with their open alerts (the default)", { isDefault: true })
    .option("--json", "print them as a JSON array")
    .action(async (flags) => (await views()).list(flags));

  const create = command(monitors, "create", "start a monitor").requiredOption(
    "--agent <name>",
    "the entry agent to watch",
  );
  withSourceOptions(create, (title) => `watch this project's ${title} (default: what arrives by OTLP)`);
  withSettings(create, (value) => ` (default: ${value})`).action(async (flags) => (await changes()).create(flags));

  withSettings(named("edit", "change a monitor, from its next cycle on"), () => "").action(async (name, flags) =>
    (await changes()).edit(name, flags),
  );

  named("show", "print a monitor's settings, latest scores and alerts")
    .option("--json", "print it as JSON")
    .action(async (name, flags) => (await views()).show(name, flags));

  named("cycles", "list a monitor's cycles, newest first")
    .option("--limit <n>", "most cycles to list", positiveInteger, 30)
    .option("--json", "print them as a JSON array")
    .action(async (name, flags) => (await views()).cycles(name, flags));

  named("pause", "start no more cycles for now").action(async (name, flags) => (await changes()).pause(name, flags));

  named("resume", "go on, with the sessions that finished during the pause").action(async (name, flags) =>
    (await changes()).resume(name, flags),
  );

  named("dismiss", "clear its open alerts, and take a fallen score for the normal one")
    .option("--metric <name>", "only this metric's alert")
    .action(async (name, flags) => (await changes()).dismiss(name, flags));

  named("delete", "delete a monitor").action(async (name, flags) => (await changes()).remove(name, flags));
}

function withSettings(target: Command, byDefault: (value: string) => string): Command {
  const [budget, calls] = dailyCapOptions("it", (name) => byDefault(String(MONITOR_CAP[name])));
  return target
    .option("--name <name>", `a name for the monitor${byDefault("the agent's")}`)
    .option("--json", "print the monitor as JSON")
    .optionsGroup("What to measure:")
    .addOption(new Option("--scope <scope>", `what a case is${byDefault("session")}`).choices(["session", "trace"]))
    .option("--metrics <a,b>", `the metrics to score, or default${byDefault("the server's")}`, collect)
    .addOption(configOption())
    .option("--write-back", "write each score and diagnosis to its trace in Langfuse or Phoenix")
    .option("--no-write-back", "write none")
    .optionsGroup("Which cases (a range is 2..8, 2.., ..8, 2 or any):")
    .option("--duration <range>", "in which the agent worked this long, such as 30s..5m")
    .option("--tokens <range>", "with this many tokens, in and out together")
    .option("--turns <range>", "of sessions with this many turns")
    .option("--tool-errors <range>", "with this many tool errors")
    .option("--rate <share>", `the share of those to judge, such as 10% or 0.1${byDefault("100%")}`)
    .option("--cap <n>", `the most that one cycle judges${byDefault("50")}`, positiveInteger)
    .option("--bad-rating <name=a,b>", `also diagnose each session with such a rating, or none${byDefault("none")}`)
    .optionsGroup("Cost:")
    .addOption(budget)
    .addOption(calls)
    .optionsGroup("When:")
    .option("--idle <time>", `a session is finished once nothing has come for so long${byDefault("30m")}`)
    .option("--every <time>", `how often to look for finished sessions${byDefault("10m")}`)
    .option("--alert-after <time>", `judging nothing for so long raises an alert${byDefault("12h")}`);
}
