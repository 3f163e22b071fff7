import { type Command, InvalidArgumentError } from "commander";
import { budgetOption, price } from "./cost.js";
import { command, positiveInteger } from "./options.js";

const upTo = (most: number) => (value: string) => {
  if (positiveInteger(value) > most) throw new InvalidArgumentError(`Give at most ${most}.`);
  return Number(value);
};

export function declareTry(program: Command): void {
  command(program, "try", "test a fix: replay a cluster's cases with and without an edit, and run no tool")
    .argument("<run>", "its id or name")
    .requiredOption("--cluster <id>", "the cluster to fix")
    .option("--json", "print the result as JSON")
    .optionsGroup("The edit (default: the cluster's suggestion):")
    .option("--instructions <file>", "the agent's whole new instructions")
    .option("--tools <file>", "all of the agent's tools, in JSON")
    .option("--improve", "let the judge revise an edit that falls short")
    .optionsGroup("Replays:")
    .option("--model <model>", "the agent's model, as PROVIDER:MODEL (default: $LOSSMAP_MODEL, else the traces')")
    .option("--model-url <url>", "its server, if that is not the provider's own")
    .option("--judge <judge>", "none, or PROVIDER:MODEL (default: the run's, where no check can tell)")
    .option("--judge-url <url>", "its server, if that is not the provider's own")
    .option("--sample <n>", "most cases of the cluster, and most that had passed (default: 20)", upTo(200))
    .option("--repeats <n>", "replays of each case with the edit, and without (default: 3)", upTo(20))
    .option("--concurrency <n>", "most calls in flight to each model (default: 16)", positiveInteger)
    .optionsGroup("Cost:")
    .addOption(budgetOption("the most that both models may cost together, in US dollars"))
    .option("--model-price <in,out>", "US dollars for a million tokens, in place of the list price", price)
    .option("--judge-price <in,out>", "the same for the judge", price)
    .option("--dry-run", "estimate the calls, tokens and cost, and ask nothing")
    .option("-y, --yes", "do not ask before spending much")
    .action(async (name, flags) => (await import("../commands/try.js")).tryFix(name, flags));
}
