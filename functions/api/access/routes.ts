import { createRoute } from "@hono/zod-openapi";
import { deleteCookie, setCookie } from "hono/cookie";
import { z } from "zod";
import { judgeNameOf } from "../../../shared/engine/files/summary.js";
import { ApiError } from "../http/errors.js";
import { body, json, router } from "../http/router.js";
import { callerSchema } from "./caller.js";
import { cookieNameOf } from "./token-access.js";

const COOKIE = { path: "/api/v1", httpOnly: true, sameSite: "Strict", maxAge: 30 * 86_400 } as const;

const meSchema = callerSchema.extend({
  usesTokens: z.boolean().describe("Whether a browser signs in and out here."),
  place: z.enum(["embedded", "cloud"]),
  judge: z.string().nullable().describe("PROVIDER:MODEL, or null if only checks are run."),
  traceProjects: z
    .array(z.string())
    .describe("The projects that may be read: ID for Cloud Trace, langfuse:NAME or phoenix:NAME."),
  allowedBuckets: z.array(z.string()),
});

const me = createRoute({
  method: "get",
  path: "/me",
  operationId: "getMe",
  tags: ["Access"],
  summary: "Say who is calling, and what the server offers",
  responses: { 200: json(meSchema, "The caller and the server.") },
});

const signIn = createRoute({
  method: "post",
  path: "/sign-in",
  operationId: "signIn",
  tags: ["Access"],
  summary: "Sign a browser in with a token",
  security: [],
  request: { body: body(z.strictObject({ token: z.string().trim().min(1) })) },
  responses: { 200: json(callerSchema, "The token's holder. A cookie is set.") },
});

const signOut = createRoute({
  method: "post",
  path: "/sign-out",
  operationId: "signOut",
  tags: ["Access"],
  summary: "Sign a browser out",
  security: [],
  responses: { 204: { description: "The cookie is removed." } },
});

export const accessRoutes = router()
  .openapi(me, (c) => {
    const { caller, access, settings } = c.var;
    const { judge, traceProjects, allowedBuckets, deployment } = settings;
    const place = deployment ? ("cloud" as const) : ("embedded" as const);
    const usesTokens = access.holderOf !== undefined;
    return c.json({ ...caller, usesTokens, place, judge: judgeNameOf(judge), traceProjects, allowedBuckets }, 200);
  })
  .openapi(signIn, (c) => {
    const { token } = c.req.valid("json");
    const caller = c.var.access.holderOf?.(token);
    if (!caller || caller.role === "sender") {
      throw new ApiError(401, "That is no viewer's or operator's token. Ask whoever started the server for one.");
    }
    // Behind a proxy that ends TLS, only the page's origin tells that the browser speaks HTTPS.
    const secure = c.req.header("origin")?.startsWith("https:");
    setCookie(c, cookieNameOf(c.req.raw), token, { ...COOKIE, secure });
    return c.json(caller, 200);
  })
  .openapi(signOut, (c) => {
    deleteCookie(c, cookieNameOf(c.req.raw), COOKIE);
    return c.body(null, 204);
  });
