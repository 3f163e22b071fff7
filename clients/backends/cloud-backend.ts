import { resolve } from "node:path";
import { Readable } from "node:stream";
import { readSharedSettings } from "../../functions/api/deployment.js";
import { type Cloud, openCloud } from "../../shared/adapters/gcp/cloud.js";
import { topicName } from "../../shared/adapters/gcp/names.js";
import { HTTP, hasStatus } from "../../shared/adapters/gcp/status.js";
import { FileSource } from "../../shared/adapters/local/file-source.js";
import { SECRETS } from "../../shared/core/model/masking.js";
import { MAX_REQUEST_BYTES, type RunRequest } from "../../shared/core/model/request.js";
import type { Run } from "../../shared/core/model/run.js";
import { resultKey, runFolder } from "../../shared/core/storage/layout.js";
import { messageOf, UsageError } from "../../shared/core/util/errors.js";
import { countOf } from "../../shared/core/wording/figures.js";
import { sentEvalSetKey, sentFolder } from "../../shared/engine/files/sent-files.js";
import { lookUpRun } from "../../shared/engine/runs/find-run.js";
import { resumeRun } from "../../shared/engine/runs/resume-run.js";
import { defaultName } from "../../shared/engine/runs/start-run.js";
import { copyOf } from "../../shared/ingest/masking/copy-input.js";
import type { Masker } from "../../shared/ingest/masking/masker.js";
import { openMasker } from "../../shared/ingest/masking/open-masker.js";
import { readEvalSet } from "../../shared/ingest/telemetry/references/eval-set.js";
import type { Backend, Host, StartFlags } from "./backend.js";
import { DEFAULT_HOME } from "./backend.js";
import { clientSettings } from "./client-settings.js";
import { prepareOutFolder } from "./out-folder.js";
import { requestChoicesOf } from "./request-choices.js";
import { planUploads, sendUploads } from "./uploads.js";

const POLL_MILLISECONDS = 1000;
/** Enough for a cold start of the trigger, and for a second delivery. */
const ANSWER_SECONDS = 120;

/** A deployment. Its trigger starts each run, so the deployment's own judge and limits apply. */
export async function openCloudBackend(deployment: string, host: Host): Promise<Backend> {
  const cloud = await connect(deployment);
  const backend: Backend = {
    platform: cloud,
    state: cloud.state,
    catalog: cloud.catalog,
    blobs: cloud.blobs,
    answers: cloud.answers,
    flags: ["--cloud", deployment],
    pollMilliseconds: POLL_MILLISECONDS,
    async start(id: string, inputs: string[], flags: StartFlags): Promise<Run> {
      const json = await prepareRequest(cloud, host, id, inputs, flags);
      const send = async (): Promise<Run> => {
        await cloud.pubsub.topic(topicName(cloud.settings, "trigger")).publishMessage({ json });
        return awaitAnswer(cloud, id);
      };
      return host.whileSending?.(send, backend, id) ?? send();
    },
    resume: (run, budget) => resumeRun(cloud, run, budget),
    // The deployment's tick restarts whatever stalls.
    isInterrupted: async () => false,
    assertMayChange: (act) => assertAdministrator(cloud, act),
    reportOf: ({ id, output }, generation) =>
      output ? `${output}report.html` : `gs://${cloud.artifacts.name}/${resultKey(id, generation, "report.html")}`,
    close: () => cloud.close(),
  };
  return backend;
}

/** Reads once, so that a wrong name or a missing right is told before anything is uploaded. */
export async function connect(deployment: string): Promise<Cloud> {
  const cloud = await openCloud(clientSettings(deployment, process.env));
  try {
    await cloud.artifacts.getFiles({ maxResults: 1, autoPaginate: false });
    return cloud;
  } catch (error) {
    await cloud.close();
    throw new UsageError(
      `Cannot read the bucket ${cloud.artifacts.name} of the deployment ${deployment}: ${messageOf(error)}\n` +
        "Check its project and prefix, and sign in with: gcloud auth application-default login",
    );
  }
}

/** Asks to delete a file that never exists, so that a missing right is told before anything is half done. */
export async function assertAdministrator({ blobs }: Cloud, act: string): Promise<void> {
  try {
    await blobs.delete([`${runFolder(".none")}none`]);
  } catch (error) {
    if (!hasStatus(error, HTTP.forbidden)) throw error;
    throw new UsageError(
      `${act} changes what the deployment stores, and your account may not: ${messageOf(error)}\n` +
        "Add the account to the variable `administrators` in the deployment's Terraform, and apply it.",
    );
  }
}

/** Uploads the local inputs, and returns the request that names them. */
async function prepareRequest(
  cloud: Cloud,
  host: Host,
  id: string,
  inputs: string[],
  flags: StartFlags,
): Promise<RunRequest> {
  const now = cloud.clock.now();
  const { source, ...choices } = requestChoicesOf(flags, now);
  const isRemote = (input: string): boolean => input.startsWith("gs://");
  const { converted } = flags;
  if (choices.mask && (converted !== undefined || ![...inputs, flags.references ?? "gs://"].every(isRemote))) {
    throw new UsageError(
      "With --mask, a deployment takes only gs:// addresses and the projects that it reads itself: what is on this machine would be uploaded unmasked. Copy it to a bucket of yours, or run here with --home.",
    );
  }
  const ignored = [resolve(DEFAULT_HOME), resolve(flags.out ?? DEFAULT_HOME)];
  const uploads = await planUploads(
    inputs.filter((input) => !isRemote(input)),
    ignored,
  );
  const local = uploads.flatMap(({ file }) => file ?? []);
  if (flags.out) await prepareOutFolder(flags.out, local);

  const masker = await uploadsMasker(cloud);
  const folder = sentFolder(id);
  const uploaded = `gs://${cloud.artifacts.name}/${folder}`;
  const files =
    converted === undefined ? [...new Set(inputs.map((input) => (isRemote(input) ? input : uploaded)))] : [uploaded];
  // An upload's address has lost the folders that a default name is taken from.
  const name =
    flags.name ?? (files.includes(uploaded) ? defaultName({ ...choices, ...source }, local, now) : undefined);
  const references =
    flags.references === undefined || isRemote(flags.references)
      ? flags.references
      : await uploadEvalSet(cloud, id, flags.references, masker);
  const request = {
    ...choices,
    references,
    id,
    name,
    source: { files: files.length > 0 ? files : undefined, ...source },
  };
  if (Buffer.byteLength(JSON.stringify(request)) > MAX_REQUEST_BYTES) {
    throw new UsageError(
      `The request is over ${MAX_REQUEST_BYTES / 1024} KiB. Give fewer ids, labels, tools or gs:// addresses.`,
    );
  }
  if (converted === undefined && uploads.length > 0) host.tell(`Uploading ${countOf(uploads.length, "file")}.`);
  if (converted === undefined) await sendUploads(cloud.blobs, folder, uploads, masker);
  else await cloud.blobs.create(`${folder}converted.jsonl`, copyOf(Readable.from([Buffer.from(converted)]), masker));
  return request;
}

/** Secrets are masked before they leave this machine, unless the deployment is known to keep them. */
async function uploadsMasker(cloud: Cloud): Promise<Masker | undefined> {
  const { masking } = await readSharedSettings(cloud.state).catch(() => ({ masking: SECRETS }));
  return openMasker(cloud, masking && SECRETS);
}

async function uploadEvalSet({ blobs, artifacts }: Cloud, id: string, path: string, masker?: Masker): Promise<string> {
  const source = new FileSource();
  // A wrong file is told here, under its own name.
  await readEvalSet(source, path);
  const key = sentEvalSetKey(id);
  for (const file of await source.list(path)) await blobs.create(key, copyOf(source.open(file.location), masker));
  return `gs://${artifacts.name}/${key}`;
}

/** The trigger makes a run with the request's id, or records a refusal under that name. */
async function awaitAnswer({ state, clock, settings }: Cloud, id: string): Promise<Run> {
  for (const deadline = clock.now() + ANSWER_SECONDS * 1000; clock.now() < deadline; ) {
    await clock.sleep(POLL_MILLISECONDS / 2);
    const run = await lookUpRun(state, id);
    if (run?.refused) throw new UsageError(run.halt?.reason);
    if (run) return run;
  }
  throw new Error(
    `The request has had no answer in ${ANSWER_SECONDS} s. It stays queued, and will start the run ${id}. ` +
      `Look at the logs of the function ${topicName(settings, "trigger")}.`,
  );
}
