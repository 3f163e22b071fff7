import type { Command } from "commander";
import { budgetOption, price } from "./cost.js";
import { command, positiveInteger } from "./options.js";

export function declareMcp(program: Command): void {
  command(program, "mcp", "serve runs, causes and trials to a coding agent, on standard input and output")
    .optionsGroup("Trying edits:")
    .addOption(budgetOption("the most that all trials may cost together, in US dollars; with none, no model is asked"))
    .option("--model <model>", "the agent's model, as PROVIDER:MODEL (default: $LOSSMAP_MODEL, else the traces')")
    .option("--model-url <url>", "its server, if that is not the provider's own")
    .option("--model-price <in,out>", "US dollars for a million tokens, in place of the list price", price)
    .option("--judge <judge>", "none, or PROVIDER:MODEL (default: the run's, where no check can tell)")
    .option("--judge-url <url>", "its server, if that is not the provider's own")
    .option("--judge-price <in,out>", "its price, as for the model", price)
    .option("--concurrency <n>", "most calls in flight to each model, in a trial (default: 16)", positiveInteger)
    .action(async (flags) => (await import("../commands/mcp.js")).mcp(flags));
}
