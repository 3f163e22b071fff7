import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Case } from "../../../shared/core/model/case.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { toJson } from "../../../shared/core/util/json.js";
import { oneLine } from "../../../shared/core/util/text.js";
import { describeFailures } from "../../../shared/core/wording/causes.js";
import { withTriage } from "../../../shared/diagnose/history/known.js";
import { inRankOrder } from "../../../shared/diagnose/rank.js";
import { hasResults, readCaseResult, readClusters } from "../../../shared/engine/files/result-files.js";
import { readSummary } from "../../../shared/engine/files/summary.js";
import { findRun } from "../../../shared/engine/runs/find-run.js";
import { compareRuns } from "../../../shared/results/compare/compare.js";
import type { Backend, BackendFlags } from "../../backends/backend.js";
import { finishedRun } from "../../backends/find-results.js";
import { causeTitleOf } from "../commands/show.js";
import { formatComparison } from "../compare/format-comparison.js";
import { lookUpCluster } from "../look-up-cluster.js";
import { briefOf } from "../markdown/brief.js";
import { dataBlock } from "../markdown/data-block.js";
import { formatCase } from "../terminal/format-case.js";
import { answer, causeArgument, pageArgument as page, pageOf, runArgument as run } from "./answer.js";

const RUNS_LISTED = 20;
const annotations = { readOnlyHint: true, openWorldHint: false };

/** The tools that spend nothing and change nothing. They take runs by name, and never a path. */
export function addReadingTools(server: McpServer, flags: BackendFlags): void {
  function add<Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    shape: Shape,
    write: (backend: Backend, input: z.output<z.ZodObject<Shape>>) => Promise<string>,
  ): void {
    const inputSchema: z.ZodType = z.strictObject(shape);
    server.registerTool(name, { description, inputSchema, annotations }, (input) =>
      answer(flags, (backend) => write(backend, input as z.output<z.ZodObject<Shape>>)),
    );
  }

  add(
    "list_runs",
    "Lists the evaluations of an agent's conversations, newest first.",
    { after: run.optional().describe("The last run of the page before.") },
    (backend, { after }) => listRuns(backend, after),
  );
  add(
    "list_causes",
    "Lists the causes of a run's failures, with the one to fix first at the top.",
    { run, page },
    async (backend, input) => pageOf(await listCauses(backend, input.run), input.page),
  );
  add(
    "get_brief",
    "Gives one cause's diagnosis, examples, the text at fault, the suggested edit and its latest trial.",
    { cause: causeArgument, run: run.optional().describe("By default, the last run that found the cause."), page },
    async (backend, input) => {
      const { found, known } = await lookUpCluster(backend, input.cause, input.run);
      return pageOf(briefOf(found, known), input.page);
    },
  );
  add(
    "read_case",
    "Gives one conversation, with why it failed, its mistakes and its scores. Long tool calls and results are cut.",
    {
      run,
      case: z.string().min(1).max(2000).describe("A case's id, from a brief or a comparison."),
      part: z
        .union([z.literal("definition"), z.int().min(0)])
        .optional()
        .describe(
          "In place of the conversation: the agents' instructions and tools, or the step of this number, uncut.",
        ),
      page,
    },
    async (backend, input) => {
      const found = await finishedRun(backend, input.run);
      const { case: subject, result } = await readCaseResult(backend.blobs, found, input.case);
      const text =
        input.part === undefined
          ? formatCase(subject, result, await causeTitleOf(backend, found, result))
          : partOf(subject, input.part);
      return pageOf(dataBlock(text), input.page);
    },
  );
  add(
    "compare_runs",
    'Says what changed between two runs, by metric and by cause. "unclear" means that the data cannot tell.',
    { base: run, new: run, page },
    async (backend, input) => {
      const comparison = await compareRuns(backend, { runs: [input.base] }, { runs: [input.new] });
      return pageOf(dataBlock(formatComparison(comparison)), input.page);
    },
  );
}

async function listRuns({ state, blobs }: Backend, last: string | undefined): Promise<string> {
  const after = last === undefined ? undefined : await findRun(state, last);
  const runs = await state.listRuns({ after, limit: RUNS_LISTED + 1 });
  if (runs.length === 0) return "There are no runs to list. The user starts one with: lossmap run INPUT";
  const rows = runs.slice(0, RUNS_LISTED).map(async (each) => {
    const { id, name, createdAt, state } = each;
    const summary = await readSummary(blobs, each);
    const results = hasResults(each) && { cases: summary.cases, outcome: describeFailures(summary, []) };
    return toJson({ id, name: oneLine(name, 100), createdAt, state, judge: summary.judge.name, ...results });
  });
  const more = runs.length > RUNS_LISTED && `For older runs, call again with after "${runs[RUNS_LISTED - 1]?.id}".`;
  return [dataBlock(...(await Promise.all(rows))), more].filter(Boolean).join("\n\n");
}

async function listCauses(backend: Backend, name: string): Promise<string> {
  const found = await finishedRun(backend, name);
  const clusters = await withTriage(backend.catalog, inRankOrder(await readClusters(backend.blobs, found)));
  const headline = describeFailures(await readSummary(backend.blobs, found), clusters);
  if (clusters.length === 0) return headline;
  const rows = clusters.map(({ id, explains, caseCount, blame, status, title }) =>
    toJson({ id, explains, cases: caseCount, blame, status, title: oneLine(title, 300) }),
  );
  return `${headline} "explains" counts the cases that failed because of a cause, and "cases" all in which it occurs.\n\n${dataBlock(rows.join("\n"))}`;
}

function partOf({ agents, messages }: Case, part: "definition" | number): string {
  if (part === "definition") {
    const definitions = Object.entries(agents).flatMap(([name, { instructions, tools }]) => [
      `The instructions of ${name}:\n${instructions ?? "(not on record)"}`,
      `The tools of ${name}:\n${tools?.map((tool) => toJson(tool)).join("\n") ?? "(not on record)"}`,
    ]);
    return definitions.join("\n\n") || "No agent's definition is on record.";
  }
  const step = messages[part];
  if (!step) throw new UsageError(`The case has no step ${part}. It has ${messages.length}, counted from 0.`);
  return toJson({ role: step.role, author: step.author, parts: step.parts });
}
