import { accessRoutes } from "./access/routes.js";
import { agentsRoutes } from "./agents/routes.js";
import { auditRoutes } from "./audit/routes.js";
import { clustersRoutes } from "./clusters/index.js";
import { comparisonRoutes } from "./comparison/routes.js";
import { feedbackRoutes } from "./feedback.js";
import { router } from "./http/router.js";
import { labelsRoutes } from "./labels/routes.js";
import { monitorsRoutes } from "./monitors/index.js";
import { casesRoutes } from "./runs/cases-routes.js";
import { downloadRoutes } from "./runs/download-routes.js";
import { lifeRoutes } from "./runs/life-routes.js";
import { resultsRoutes } from "./runs/results-routes.js";
import { sentRoutes } from "./runs/sent-routes.js";
import { startRoutes } from "./runs/start-routes.js";
import { trialRoutes } from "./runs/trial-routes.js";
import { tracesRoutes } from "./traces/index.js";

/** Everything below /api/v1. */
export const routes = router()
  .route("/", agentsRoutes)
  .route("/", tracesRoutes)
  .route("/", feedbackRoutes)
  .route("/", sentRoutes)
  .route("/", startRoutes)
  .route("/", lifeRoutes)
  .route("/", resultsRoutes)
  .route("/", trialRoutes)
  .route("/", casesRoutes)
  .route("/", downloadRoutes)
  .route("/", comparisonRoutes)
  .route("/", labelsRoutes)
  .route("/", clustersRoutes)
  .route("/", monitorsRoutes)
  .route("/", accessRoutes)
  .route("/", auditRoutes);

/** For `hc<Api>("/api/v1")` of hono/client. */
export type Api = typeof routes;
