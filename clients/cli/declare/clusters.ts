import { type Command, Option } from "commander";
import { command, positiveInteger } from "./options.js";

const load = (): Promise<typeof import("../commands/clusters.js")> => import("../commands/clusters.js");

export function declareClusters(program: Command): void {
  const clusters = program.command("clusters").description("list, read and triage clusters");
  const on = (name: string, description: string): Command =>
    command(clusters, name, description).argument("<id>", "the cluster's id").option("--json", "print it as JSON");

  command(clusters, "list", "list a run's clusters by rank, or with no run all that are remembered", {
    isDefault: true,
  })
    .argument("[run]", "its id or name")
    .option("--limit <n>", "most clusters to list", positiveInteger, 30)
    .option("--json", "print them as a JSON array")
    .action(async (run, flags) => (await load()).list(run, flags));
  on("show", "print a cluster's examples, suggested fix and history")
    .option("--run <run>", "as this run found it (default: the last that did)")
    .addOption(new Option("--markdown", "print a brief for a ticket or a coding agent").conflicts("json"))
    .action(async (id, flags) => (await load()).show(id, flags));
  on("rename", "give a cluster a name of your own")
    .argument("<name>", 'the name, or "" for lossmap\'s own')
    .action(async (id, name, flags) => (await load()).triage(id, { name }, flags));
  on("set", "attach a status or a ticket")
    .option("--status <status>", "open, investigating, fixed, wont-fix or not-a-failure")
    .option("--ticket <url>", 'a link, or "" for none')
    .action(async (id, flags) => (await load()).triage(id, { status: flags.status, ticket: flags.ticket }, flags));
  on("dismiss", 'mark a cluster "not a failure", so that later runs do not count it').action(async (id, flags) =>
    (await load()).triage(id, { status: "not_a_failure" }, flags),
  );
  on("merge", "have later runs count a cluster as part of another")
    .argument("<into>", "the id that stays")
    .action(async (id, into, flags) => (await load()).merge(id, into, flags));
  on("unmerge", "undo a merge").action(async (id, flags) => (await load()).merge(id, null, flags));
}

export function withClusterOptions(run: Command): Command {
  return run
    .optionsGroup("Clusters:")
    .option(
      "--embeddings <model>",
      "also join losses by meaning: local, gemini:MODEL or openai:MODEL (default: $LOSSMAP_EMBEDDINGS)",
    )
    .option("--embeddings-url <url>", "its server, if that is not the provider's own");
}
