import type { Run } from "../../shared/core/model/run.js";
import type { Blobs } from "../../shared/core/ports.js";
import { readDocument, writeDocument } from "../../shared/core/storage/documents.js";
import { workFolder } from "../../shared/core/storage/layout.js";
import { readAhead } from "../../shared/core/util/streams.js";
import type { Platform } from "../../shared/engine/platform.js";
import { builtPartsOf } from "../../shared/engine/tasks/outputs.js";
import { intakeOf } from "../../shared/engine/tasks/tasks.js";
import {
  InstructionSamples,
  instructionSamplesSchema,
} from "../../shared/evaluate/metrics/rubrics/instruction-samples.js";
import {
  findTemplates,
  type Template,
  templatesSchema,
} from "../../shared/evaluate/metrics/rubrics/prompt-templates.js";

function keyOf(run: Run): string {
  return `${workFolder(run.id)}${run.intake}/templates.json`;
}

/** Compares instructions from the whole run, so that every shard masks the same values and shares a rulebook. */
export async function saveTemplates({ state, blobs }: Platform, run: Run): Promise<void> {
  if (await blobs.exists(keyOf(run))) return;
  const samples = new InstructionSamples();
  const built = await builtPartsOf(state, intakeOf(run));
  const keys = built.flatMap(({ instructions }) => instructions ?? []);
  for await (const part of readAhead(keys, (key) => readDocument(blobs, key, instructionSamplesSchema), 16))
    samples.merge(part);
  const templates = samples.entries().flatMap(([, texts]) => findTemplates(texts.map(([, text]) => text)));
  await writeDocument(blobs, keyOf(run), templates);
}

export function readTemplates(blobs: Blobs, run: Run): Promise<Template[]> {
  return readDocument(blobs, keyOf(run), templatesSchema);
}
