import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { deletionSchema, sessionDetailSchema, traceDetailSchema } from "../../../shared/core/model/stored.js";
import { deleteSession, deleteTrace, InseparableError } from "../../../shared/live/store/delete.js";
import { readSessionDetail, readTraceDetail } from "../../../shared/live/store/details.js";
import { exactJson } from "../http/bodies.js";
import { ApiError } from "../http/errors.js";
import { json, router } from "../http/router.js";

const common = { tags: ["Traces"], request: { params: z.object({ id: z.string().max(1024) }) } };
const DELETED = { 200: json(deletionSchema, "It is gone from the store and from the runs that evaluated it.") };

function found<Value>(value: Value | undefined, what: "session" | "trace"): Value {
  if (value) return value;
  throw new ApiError(
    404,
    `No stored ${what} has that id. It may have been deleted. The list of ${what}s finds one by its conversation id.`,
  );
}

export const detailRoutes = router()
  .openapi(
    createRoute({
      ...common,
      method: "get",
      path: "/sessions/{id}",
      operationId: "getSession",
      summary: "Get a session with its conversation, traces and scores",
      responses: { 200: json(sessionDetailSchema, "The session.") },
    }),
    async (c) => exactJson(c, found(await readSessionDetail(c.var.platform, c.req.valid("param").id), "session")),
  )
  .openapi(
    createRoute({
      ...common,
      method: "get",
      path: "/traces/{id}",
      operationId: "getTrace",
      summary: "Get a trace with its messages, model calls, spans and scores",
      responses: { 200: json(traceDetailSchema, "The trace.") },
    }),
    async (c) => exactJson(c, found(await readTraceDetail(c.var.platform, c.req.valid("param").id), "trace")),
  )
  .openapi(
    createRoute({
      ...common,
      method: "delete",
      path: "/sessions/{id}",
      operationId: "deleteSession",
      summary: "Delete a session",
      responses: DELETED,
    }),
    async (c) => c.json(found(await deleteSession(c.var.platform, c.req.valid("param").id), "session"), 200),
  )
  .openapi(
    createRoute({
      ...common,
      method: "delete",
      path: "/traces/{id}",
      operationId: "deleteTrace",
      summary: "Delete a trace",
      responses: DELETED,
    }),
    async (c) => {
      const deletion = await deleteTrace(c.var.platform, c.req.valid("param").id).catch((error: unknown) => {
        throw error instanceof InseparableError ? new ApiError(409, error.message) : error;
      });
      return c.json(found(deletion, "trace"), 200);
    },
  );
