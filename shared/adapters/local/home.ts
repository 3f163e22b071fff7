import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Log, Sizes } from "../../core/ports.js";
import { UsageError } from "../../core/util/errors.js";
import { openEmbeddings } from "../../diagnose/embeddings/embed.js";
import type { Platform } from "../../engine/platform.js";
import { loadFunctionFromFile } from "../../evaluate/config/load-function.js";
import { createJudges } from "../../evaluate/judge/judges.js";
import { createSourcePorts } from "../source-ports.js";
import { systemClock } from "../system-clock.js";
import { Db } from "./database.js";
import { FileBlobs } from "./file-blobs.js";
import { FileSource } from "./file-source.js";
import { claimHome, DATABASE } from "./home-folder.js";
import { processWorker } from "./process-worker.js";
import { SqliteAnswers } from "./sqlite-answers.js";
import { SqliteCatalog } from "./sqlite-catalog.js";
import { SqliteQueue } from "./sqlite-queue.js";
import { SqliteState } from "./sqlite-state.js";

const SIZES: Sizes = { pieceBytes: 64 * 2 ** 20, partitionBytes: 8 * 2 ** 20, shardCases: 50, unjudgedShardCases: 100 };

/** The embedded platform: everything lives in one folder. */
export interface Home extends Platform {
  queue: SqliteQueue;
  blobs: FileBlobs;
  close(): void;
}

export interface HomeOptions {
  log?: Log;
  buckets?: string;
}

export function openExistingHome(folder: string, options?: HomeOptions): Home {
  if (!existsSync(folder))
    throw new UsageError(`There are no runs in ${folder}. If they are in another home, give --home.`);
  return openHome(folder, options);
}

export function openHome(folder: string, { log = () => {}, buckets }: HomeOptions = {}): Home {
  claimHome(folder);
  const db = new Db(join(folder, DATABASE));
  const answers = new SqliteAnswers(db);
  return {
    queue: new SqliteQueue(db),
    state: new SqliteState(db),
    catalog: new SqliteCatalog(db),
    blobs: new FileBlobs(folder),
    source: new FileSource({ buckets }),
    ...createSourcePorts(process.env),
    // The command that drains the run shows its results itself.
    outlet: { announce: async () => {} },
    // Embedded, the console is the dashboard.
    gauges: { write: async () => {} },
    answers,
    judges: createJudges({ answers, clock: systemClock, log }, process.env),
    embeddings: (spec, meter) => openEmbeddings(spec, process.env, meter),
    loadFunction: loadFunctionFromFile,
    clock: systemClock,
    log,
    worker: processWorker,
    sizes: SIZES,
    close: () => db.close(),
  };
}
