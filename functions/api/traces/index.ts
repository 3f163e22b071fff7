import { finishErasures } from "../../../shared/live/erase/runs.js";
import type { BackgroundJob } from "../../../shared/live/server.js";
import { advanceImports } from "../../../shared/live/store/advance-imports.js";
import { indexSessions } from "../../../shared/live/store/search/indexing.js";
import { router } from "../http/router.js";
import { detailRoutes } from "./details.js";
import { importRoutes } from "./imports.js";
import { listRoutes } from "./lists.js";
import { uploadRoutes } from "./uploads.js";

/** How long a round reads a source. Embedded, the next round follows at once; in the cloud, with the next tick. */
const IMPORT_MILLISECONDS = { embedded: 5000, cloud: 120_000 };
const INDEX_MILLISECONDS = { embedded: 10_000, cloud: 45_000 };

export { answerOtlpError, otlpRoutes } from "./otlp.js";

/** Below /api/v1. */
export const tracesRoutes = router()
  .route("/", listRoutes)
  .route("/", detailRoutes)
  .route("/", uploadRoutes)
  .route("/", importRoutes);

export const tracesJobs: BackgroundJob[] = [
  ({ platform }, signal) => finishErasures(platform, signal),
  ({ platform, settings }, signal) =>
    advanceImports(platform, IMPORT_MILLISECONDS[settings.deployment ? "cloud" : "embedded"], signal),
  ({ platform, settings }, signal) =>
    indexSessions(platform, INDEX_MILLISECONDS[settings.deployment ? "cloud" : "embedded"], signal),
];
