import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { except } from "hono/combine";
import { secureHeaders } from "hono/secure-headers";
import { oncePer } from "../../shared/core/util/collections.js";
import type { Server } from "../../shared/live/server.js";
import { CONSOLE_FILES, CONSOLE_POLICY } from "../../shared/ui/console-page.js";
import type { Access } from "./access/caller.js";
import { admit, refuseForeign } from "./access/guards.js";
import { logAct } from "./audit/log-act.js";
import { describeApi } from "./description.js";
import { limitBody } from "./http/bodies.js";
import { ApiError, answerError } from "./http/errors.js";
import { type ApiEnv, router } from "./http/router.js";
import { routes } from "./routes.js";
import { answerOtlpError, otlpRoutes } from "./traces/index.js";

const API = "/api/v1";
const OTLP = "/v1";
const FEEDBACK = `${API}/feedback`;
const CHANGES = ["POST", "PUT", "PATCH", "DELETE"];
const FOR_STRANGERS = [`${API}/sign-in`, `${API}/sign-out`];
/** These take no operator, and are not in the audit log. */
const NO_ACTS = [...FOR_STRANGERS, `${API}/estimates`, FEEDBACK];

const descriptionOf = oncePer(describeApi);

/** The console, the API and the OTLP receiver. A route needs no guard of its own: every change is an operator's. */
export function createApp({ platform, settings, isInterrupted }: Server, access: Access): OpenAPIHono<ApiEnv> {
  const app = router();
  app.use((c, next) => {
    c.set("platform", platform);
    c.set("settings", settings);
    c.set("isInterrupted", isInterrupted);
    c.set("access", access);
    return next();
  });
  // Whatever ends TLS decides on HSTS, which would bind every port of the host.
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }), confine, refuseForeign);

  app.use(`${API}/*`, except([...FOR_STRANGERS, FEEDBACK], admit("viewer")));
  app.post(FEEDBACK, admit("sender"));
  app.on(CHANGES, `${API}/*`, except(NO_ACTS, admit()), except(NO_ACTS, logAct));
  app.use(`${API}/*`, except(`${API}/uploads/*`, limitBody(1)));
  app.route(API, routes);

  // Exporters send every few seconds, which would bury the log of what people did.
  app.use(`${OTLP}/*`, admit("sender"));
  app.route(OTLP, otlpRoutes);

  app.get("/openapi.json", (c) => c.json(descriptionOf(app)));
  for (const [path, { type, body }] of Object.entries(CONSOLE_FILES)) {
    app.get(path, (c) => c.body(body, 200, { "content-type": type, "content-security-policy": CONSOLE_POLICY }));
  }
  app.notFound((c) => refuse(new ApiError(404, "There is no such route. /openapi.json lists them."), c));
  return app.onError(refuse);
}

/** OTLP prescribes the body of every refusal, also of one that a guard makes before any route is reached. */
function refuse(error: Error, c: Context<ApiEnv>): Response {
  return c.req.path.startsWith(`${OTLP}/`) ? answerOtlpError(error, c) : answerError(error, c);
}

/** Answers hold conversations, so no cache keeps one, and none but the console's own may act as a page. */
const confine: MiddlewareHandler<ApiEnv> = (c, next) => {
  c.header("cache-control", "no-store");
  c.header("content-security-policy", "default-src 'none'; frame-ancestors 'none'");
  return next();
};
