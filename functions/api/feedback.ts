import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { attributesOfRating, feedbackSchema, RATING_LIMITS } from "../../shared/core/model/feedback.js";
import type { BackgroundJob } from "../../shared/live/server.js";
import { expireRatings } from "../../shared/live/store/ratings/erase.js";
import { storeFeedback, TOO_MANY_WAITING } from "../../shared/live/store/ratings/store.js";
import { ApiError } from "./http/errors.js";
import { body, json, router } from "./http/router.js";

export const feedbackRoutes = router().openapi(
  createRoute({
    method: "post",
    path: "/feedback",
    operationId: "rateSession",
    tags: ["Traces"],
    summary: "Rate a session, before or after its spans arrive. A sender may do this",
    request: { body: body(feedbackSchema) },
    responses: {
      200: json(
        z.object({ attribute: z.string() }),
        `It replaces an earlier rating of that name. If no session comes for ${RATING_LIMITS.waitingDays} days, it is deleted.`,
      ),
    },
  }),
  async (c) => {
    const feedback = c.req.valid("json");
    const problem = await storeFeedback(c.var.platform, feedback);
    if (problem) throw new ApiError(problem === TOO_MANY_WAITING ? 429 : 400, `${problem.reason} ${problem.remedy}`);
    return c.json({ attribute: attributesOfRating(feedback.name)[0] }, 200);
  },
);

export const feedbackJobs: BackgroundJob[] = [({ platform }, signal) => expireRatings(platform, signal)];
