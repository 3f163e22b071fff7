import { execFileSync } from "node:child_process";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { clustersFileSchema } from "../../shared/core/model/cluster.js";
import { summarySchema } from "../../shared/core/model/summary.js";
import { type ResultFile, resultKey } from "../../shared/core/storage/layout.js";
import { sessionLines } from "./sessions.js";

export const COMMAND = "dist/cli.js";
export const RUN = "all";
export const EVALUATED = 1000;

/** Leaves a home with one large run. The pipeline is not what is measured, so it does a part, and its files repeat that. */
export async function seed(home: string, copies: number): Promise<void> {
  const input = join(home, "..", "sessions.jsonl");
  await mkdir(home, { recursive: true });
  await writeFile(input, sessionLines(EVALUATED));
  const args = ["run", input, "--name", RUN, "--judge", "none", "--home", home, "--json"];
  const summary = summarySchema.parse(JSON.parse(String(execFileSync(process.execPath, [COMMAND, ...args]))));
  const pathOf = (file: ResultFile): string => join(home, resultKey(summary.runId, 1, file));
  const repeat = (text: string): string[] =>
    Array.from({ length: copies }, (_, copy) => text.replaceAll("session-", `session-${copy}-`));

  for (const path of [pathOf("cases.jsonl"), pathOf("results.jsonl")]) {
    await writeFile(path, repeat(await readFile(path, "utf8")));
  }
  await rm(join(pathOf("cases.jsonl"), "..", "index"), { recursive: true });
  const file = clustersFileSchema.parse(JSON.parse(await readFile(pathOf("clusters.json"), "utf8")));
  const clusters = file.clusters.map((cluster) => ({ ...cluster, caseIds: cluster.caseIds.flatMap(repeat) }));
  await writeFile(pathOf("clusters.json"), JSON.stringify({ ...file, clusters }));
  await writeFile(pathOf("summary.json"), JSON.stringify({ ...summary, cases: EVALUATED * copies }));
}
