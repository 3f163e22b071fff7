import { randomUUID } from "node:crypto";
import { Firestore } from "@google-cloud/firestore";
import { PubSub, type Topic } from "@google-cloud/pubsub";
import { type Bucket, IdempotencyStrategy, Storage } from "@google-cloud/storage";
import type { Settings } from "../../core/deployment.js";
import type { Log } from "../../core/ports.js";
import { openEmbeddings } from "../../diagnose/embeddings/embed.js";
import { BlobAnswers } from "../../engine/files/blob-answers.js";
import type { Platform } from "../../engine/platform.js";
import { createJudges } from "../../evaluate/judge/judges.js";
import { createSourcePorts } from "../source-ports.js";
import { systemClock } from "../system-clock.js";
import { FirestoreCatalog } from "./firestore-catalog.js";
import { FirestoreState } from "./firestore-state.js";
import { GcsBlobs } from "./gcs-blobs.js";
import { GcsSource } from "./gcs-source.js";
import { MonitoringGauges } from "./monitoring-gauges.js";
import { bucketName, databaseName, type TopicName, topicName } from "./names.js";
import { createOutlet } from "./outlet.js";
import { PubSubQueue } from "./pubsub-queue.js";

/** The platform on Google Cloud, with the clients that it is made of. */
export interface Cloud extends Platform {
  settings: Settings;
  storage: Storage;
  artifacts: Bucket;
  pubsub: PubSub;
  firestore: Firestore;
  close(): Promise<void>;
}

interface CloudOptions {
  log?: Log;
  /** By metric. A deployment runs only the code that was bundled with it. */
  metricFunctions?: ReadonlyMap<string, unknown>;
}

/** This module loads Google's clients, so the command reaches it by `await import()`. */
export async function openCloud(
  settings: Settings,
  { log = () => {}, metricFunctions }: CloudOptions = {},
): Promise<Cloud> {
  const { project: projectId, emulators, webhookUrl } = settings;
  const storage = new Storage({
    projectId,
    apiEndpoint: emulators.storage,
    // Every write of lossmap's may be repeated.
    retryOptions: { idempotencyStrategy: IdempotencyStrategy.RetryAlways, totalTimeout: 120 },
  });
  const pubsub = new PubSub({
    projectId,
    ...(emulators.pubsub && { apiEndpoint: emulators.pubsub, emulatorMode: true }),
  });
  const firestore = new Firestore({
    projectId,
    databaseId: databaseName(settings),
    ...(emulators.firestore && { host: emulators.firestore, ssl: false }),
  });
  const artifacts = storage.bucket(bucketName(settings, "artifacts"));
  const blobs = new GcsBlobs(artifacts);
  const answers = new BlobAnswers(blobs);
  const state = new FirestoreState(firestore, systemClock, settings.retentionDays);
  const catalog = new FirestoreCatalog(firestore, systemClock, settings.retentionDays);
  const ports = { state, catalog, blobs, log };
  const topic = (name: TopicName): Topic => pubsub.topic(topicName(settings, name));
  return {
    queue: new PubSubQueue(pubsub, settings),
    ...ports,
    source: new GcsSource(storage, settings),
    ...createSourcePorts(process.env),
    outlet: createOutlet(ports, { artifacts, finished: topic("finished"), tick: topic("tick"), webhookUrl }),
    gauges: new MonitoringGauges(settings, systemClock, log),
    answers,
    judges: createJudges({ answers, clock: systemClock, log }, process.env),
    embeddings: (spec, meter) => openEmbeddings(spec, process.env, meter),
    async loadFunction({ name }): Promise<unknown> {
      if (metricFunctions?.has(name)) return metricFunctions.get(name);
      throw new Error(
        "This deployment was bundled without it. Run `npm run bundle -- --config FILE` and deploy again.",
      );
    },
    clock: systemClock,
    // Nobody can see whether another instance lives, so its leases must run out.
    worker: { id: randomUUID(), isGone: () => false },
    sizes: settings.sizes,
    masking: settings.masking,
    settings,
    storage,
    artifacts,
    pubsub,
    firestore,
    close: async () => {
      await Promise.all([pubsub.close(), firestore.terminate()]);
    },
  };
}
