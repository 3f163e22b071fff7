import type { MiddlewareHandler } from "hono";
import { ApiError } from "../http/errors.js";
import type { ApiEnv } from "../http/router.js";
import type { Access, Caller } from "./caller.js";

/** Keeps out the pages of other sites, which a browser lets send requests to any address. */
export const refuseForeign: MiddlewareHandler<ApiEnv> = (c, next) => {
  const { access } = c.var;
  if (!access.isOwnHost(new URL(c.req.url).hostname)) {
    const { hostRemedy = "To add one, give --allow-host NAME." } = access;
    throw new ApiError(403, `The Host header is not a name of this server. ${hostRemedy}`);
  }
  if (!hasOwnOrigin(c.req.raw, access)) {
    throw new ApiError(403, "The Origin header names another site. Only the server's own pages may call it.");
  }
  return next();
};

function hasOwnOrigin({ url, headers }: Request, access: Access): boolean {
  const origin = headers.get("origin");
  if (origin === null) return true;
  if (!URL.canParse(origin)) return false;
  const { host, hostname } = new URL(origin);
  // A proxy may have replaced the Host header. The browser then vouches that the page came through the same proxy.
  return host === new URL(url).host || (headers.get("sec-fetch-site") === "same-origin" && access.isOwnHost(hostname));
}

type LesserRole = Exclude<Caller["role"], "operator">;

const REFUSALS: Record<LesserRole, string> = {
  viewer: "A viewer can only read. Ask an operator to do this.",
  sender: "A sender can only send OTLP to /v1/traces and /v1/logs, and ratings to /api/v1/feedback.",
};

/** Lets operators pass, and those who have the given role. */
export function admit(role?: LesserRole): MiddlewareHandler<ApiEnv> {
  return async (c, next) => {
    const { access } = c.var;
    const caller = c.get("caller") ?? (await access.identify(c.req.raw));
    if (!caller) {
      const { signInRemedy = "Sign in, or send a token in the header Authorization: Bearer TOKEN." } = access;
      c.header("WWW-Authenticate", "Bearer");
      throw new ApiError(401, signInRemedy);
    }
    if (caller.role !== "operator" && caller.role !== role) throw new ApiError(403, REFUSALS[caller.role]);
    c.set("caller", caller);
    await next();
  };
}
