/** Writes scores and diagnoses to the source, a shard at a time, since its rate limit is the project's. */
import { z } from "zod";
import { caseSchema } from "../../shared/core/model/case.js";
import { caseResultSchema } from "../../shared/core/model/result.js";
import { projectNamed } from "../../shared/core/model/sources.js";
import type { Summary } from "../../shared/core/model/summary.js";
import { parseJsonLines, readDocument, writeDocument } from "../../shared/core/storage/documents.js";
import { workFolder } from "../../shared/core/storage/layout.js";
import { sumBy } from "../../shared/core/util/collections.js";
import { hashOf } from "../../shared/core/util/hash.js";
import { toJson } from "../../shared/core/util/json.js";
import { defineHandler, definePlanner, type Handler, type TaskContext } from "../../shared/engine/tasks/handler.js";
import { PLAN_WRITE_BACK, REPORT_RUN, REPORT_SHARD, WRITE_BACK } from "../../shared/engine/tasks/task-kinds.js";
import { newTask, numbered, outputsOf } from "../../shared/engine/tasks/tasks.js";
import { scoresOf } from "../../shared/ingest/sources/readers.js";
import { FetchRefused, OutOfTime } from "../../shared/ingest/sources/source-reader.js";
import { BATCH_TRACES } from "../../shared/ingest/sources/span-api/reader.js";
import { annotationsOf, type CaseFindings, findingsOf } from "./annotations.js";

/** Even at a request for each and 30 requests a minute, a task still gets through a few batches before it hands back. */
const BATCH_ANNOTATIONS = 40;

const tallySchema = z.object({ written: z.int(), notFound: z.int() });
type Tally = z.infer<typeof tallySchema>;

const groupOf = (link: number): string => numbered(WRITE_BACK.name, link);

export const planWriteBack: Handler = definePlanner(PLAN_WRITE_BACK, async ({ platform, run, task }) => {
  const shards = (await outputsOf(platform.state, task, REPORT_SHARD)).flatMap(({ cases, results }) =>
    cases === null ? [] : [{ cases, results }],
  );
  const before = (link: number): { group: string; count: number } | null =>
    link === 0 ? null : { group: groupOf(link - 1), count: 1 };
  return [
    newTask(run, REPORT_RUN, null, { after: before(shards.length) }),
    ...shards.map((shard, link) =>
      newTask(run, WRITE_BACK, { ...shard, link }, { id: groupOf(link), group: groupOf(link), after: before(link) }),
    ),
  ];
});

export const writeBack: Handler = defineHandler(WRITE_BACK, async ({ link, ...files }, context) => {
  const { platform, task, signal } = context;
  const { blobs, state } = platform;
  const [before] = link === 0 ? [] : await outputsOf(state, task, WRITE_BACK, groupOf(link - 1));
  const cases = parseJsonLines(
    await blobs.read(files.cases),
    caseSchema.pick({ id: true, scope: true, traceIds: true, startTime: true }),
  );
  const byId = new Map(cases.map((each) => [each.id, each]));
  const subjects = parseJsonLines(await blobs.read(files.results), caseResultSchema).flatMap((result) => {
    const subject = byId.get(result.caseId);
    return subject?.traceIds.length ? findingsOf(subject, result) : [];
  });

  // Once the source has refused, the rest is only counted.
  const output = { written: 0, notFound: 0, unwritten: 0, error: before?.error ?? null };
  for (const batch of batchesOf(subjects)) {
    const tally = await writeOnce(context, batch, output.error === null).catch((error: unknown) => {
      if (error instanceof OutOfTime) throw signal.reason;
      if (!(error instanceof FetchRefused)) throw error;
      output.error = error.message;
    });
    output.written += tally?.written ?? 0;
    output.notFound += tally?.notFound ?? 0;
    if (!tally) output.unwritten += sumBy(batch, ({ findings }) => findings.length);
  }
  return { output };
});

function batchesOf(subjects: CaseFindings[]): CaseFindings[][] {
  const fits = (batch: CaseFindings[]): boolean =>
    sumBy(batch, ({ findings }) => findings.length) <= BATCH_ANNOTATIONS &&
    sumBy(batch, ({ traceIds }) => traceIds.length) <= BATCH_TRACES;
  const batches: CaseFindings[][] = [];
  for (const subject of subjects) {
    const last = batches.at(-1);
    if (last && fits([...last, subject])) last.push(subject);
    else batches.push([subject]);
  }
  return batches;
}

/** A receipt under the batch's hash spares a later attempt or generation from sending it again. */
async function writeOnce(context: TaskContext, batch: CaseFindings[], mayAsk: boolean): Promise<Tally | undefined> {
  const { platform, run, signal } = context;
  const { blobs, clock } = platform;
  const receipt = `${workFolder(run.id)}written/${hashOf(toJson(batch))}.json`;
  if (await blobs.exists(receipt)) return readDocument(blobs, receipt, tallySchema);
  if (!mayAsk) return undefined;
  const timing = { clock, signal, deadline: () => Number.POSITIVE_INFINITY };
  const scores = scoresOf(platform, projectNamed(run.options.writeBack ?? ""), timing);
  const stored = await scores.list(batch.flatMap(({ traceIds }) => traceIds));
  const annotations = batch.flatMap((subject) => annotationsOf(subject, stored, run.id));
  const missing = await scores.write(annotations);
  const notFound = annotations.filter(({ traceId }) => missing.includes(traceId)).length;
  const tally = { written: annotations.length - notFound, notFound };
  await writeDocument(blobs, receipt, tally);
  return tally;
}

export async function writeBackSummary({ platform, run, task }: TaskContext): Promise<Summary["writeBack"]> {
  if (run.options.writeBack === undefined) return undefined;
  const done = await platform.state.listTasks(task, { stage: "report", status: ["done"] });
  const links = done
    .filter(({ kind }) => kind === WRITE_BACK.name)
    .map(({ output }) => WRITE_BACK.output.parse(output));
  return {
    project: run.options.writeBack,
    written: sumBy(links, ({ written }) => written),
    notFound: sumBy(links, ({ notFound }) => notFound),
    unwritten: sumBy(links, ({ unwritten }) => unwritten),
    error: links.find(({ error }) => error !== null)?.error ?? null,
  };
}
