import { type Command, InvalidArgumentError, Option } from "commander";
import { SERVER_CAP } from "../../../shared/core/model/daily-cap.js";
import { withClusterOptions } from "./clusters.js";
import { dailyCapOptions, price } from "./cost.js";
import { collect, command, configOption, withBucketOptions, withJudgeCallOptions, withMaskOptions } from "./options.js";

/** Where OTLP exporters send by default. */
const DEFAULT_PORT = 4318;

export function declareServe(program: Command): void {
  const serve = command(program, "serve", "serve the web console and the JSON API, and receive OTLP")
    .optionsGroup("Access:")
    .option("--port <n>", "the port, or 0 for any free one", port, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on; any but loopback needs a token", "127.0.0.1")
    .option("--allow-host <name>", "also answer to this host name, which needs a token", collect)
    .option("--token-file <file>", "lines of NAME ROLE TOKEN (or set LOSSMAP_OPERATOR_TOKEN, LOSSMAP_VIEWER_TOKEN)")
    .optionsGroup("What runs may use:")
    .option(
      "--judge <judge>",
      "none, or PROVIDER:MODEL with gemini, openai, anthropic, vertex, bedrock or azure (default: $LOSSMAP_JUDGE, else none)",
    );
  const [budget, calls] = dailyCapOptions("all runs and monitors", (name) => `; ${SERVER_CAP[name]} unless it is set`);
  withJudgeCallOptions(serve)
    .addOption(
      new Option("--judge-price <in,out>", "US dollars for a million tokens, for a judge whose price is not listed")
        .argParser(price)
        .env("LOSSMAP_JUDGE_PRICE"),
    )
    .option("--model <model>", "PROVIDER:MODEL that plays the agent when a fix is tried (default: the judge's)")
    .option("--model-url <url>", "its server, if that is not the provider's own")
    .option("--model-price <in,out>", "its price, as for the judge", price)
    .addOption(budget.env("LOSSMAP_DAILY_BUDGET"))
    .addOption(calls.env("LOSSMAP_DAILY_CALLS"))
    .addOption(configOption())
    .addOption(
      new Option("--allow-project <id>", "this project may be read: ID for Cloud Trace, langfuse:NAME or phoenix:NAME")
        .argParser(collect)
        .env("LOSSMAP_TRACE_PROJECTS"),
    );
  withMaskOptions(withClusterOptions(withBucketOptions(serve)))
    .optionsGroup("Options:")
    .option("--out <dir>", "also write the result files of each run to DIR/RUN_ID")
    .option("--until-stdin-closes", "stop when standard input ends, as it does if the program that started it dies")
    .action(async (flags) => (await import("../commands/serve.js")).serve(flags));
}

function port(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError("Give 0 to 65535.");
  return Number(value);
}
