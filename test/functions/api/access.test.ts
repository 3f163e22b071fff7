import { expect, test } from "@jest/globals";
import { accessOf } from "../../../clients/cli/serve/access.js";
import { createApp } from "../../../functions/api/app.js";
import { decode } from "../../../shared/live/store/otlp/messages.js";
import { testApi } from "../../support/api.js";
import { lendingChats } from "../../support/chats.js";
import { apiWithBucket } from "./setup.js";

const TOKENS = { operator: "o".repeat(20), viewer: "v".repeat(20), sender: "s".repeat(20) };
const ENV = Object.fromEntries(
  Object.entries(TOKENS).map(([role, token]) => [`LOSSMAP_${role.toUpperCase()}_TOKEN`, token]),
);
const bearer = (role) => ({ authorization: `Bearer ${TOKENS[role]}` });

async function appFor(flags = {}, env = ENV) {
  return createApp(testApi().server, await accessOf({ host: "127.0.0.1", ...flags }, env));
}

async function operationsOf(app) {
  const { paths } = await (await app.request("/openapi.json")).json();
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, ...operation })),
  );
}

test("on every route a stranger is refused, a viewer only reads, and a sender only sends", async () => {
  const app = await appFor();
  const routes = app.routes.filter(({ method, path }) => method !== "ALL" && /^\/(api|v1)\/.*[^*]$/.test(path));
  const passed = { stranger: new Set(), viewer: new Set(), sender: new Set() };
  for (const { method, path } of routes) {
    for (const [role, reached] of Object.entries(passed)) {
      const headers = role === "stranger" ? {} : bearer(role);
      const { status } = await app.request(path.replaceAll(":", ""), { method, headers });
      if (status !== (role === "stranger" ? 401 : 403))
        reached.add(role === "viewer" && method === "GET" ? method : path);
    }
  }
  const open = ["/api/v1/sign-in", "/api/v1/sign-out"];
  expect(routes.length).toBeGreaterThan(40);
  expect(passed).toEqual({
    stranger: new Set(open),
    viewer: new Set([...open, "GET", "/api/v1/estimates"]),
    sender: new Set([...open, "/v1/traces", "/v1/logs", "/v1/metrics", "/api/v1/feedback"]),
  });
});

test.each([
  ["no token", "/v1/traces", {}, 401, 16],
  ["a viewer's token", "/v1/logs", bearer("viewer"), 403, 7],
  ["another site's page", "/v1/traces", { ...bearer("sender"), origin: "https://example.com" }, 403, 7],
  ["no such signal", "/v1/profiles", bearer("sender"), 404, 5],
])("OTLP with %s is refused with a Status, in the request's encoding", async (_, path, headers, status, code) => {
  const app = await appFor();
  for (const type of ["application/x-protobuf", "application/json"]) {
    const reply = await app.request(path, { method: "POST", headers: { ...headers, "content-type": type } });
    expect([reply.status, reply.headers.get("content-type")]).toEqual([status, type]);
    expect(reply.headers.get("www-authenticate")).toBe(status === 401 ? "Bearer" : null);
    const body = type.endsWith("json")
      ? await reply.json()
      : decode("Status", new Uint8Array(await reply.arrayBuffer()));
    expect(body).toEqual({ code, message: expect.stringMatching(/\w/) });
  }
});

test("the description has every route once, each with a name, a summary and its refusal", async () => {
  const app = await appFor();
  const operations = await operationsOf(app);
  const served = app.routes.filter(({ path }) => /^\/api\/.*[^*]$/.test(path));
  expect(served.length).toBeGreaterThan(20);
  expect(operations.map(({ method, path }) => `${method} ${path.replace(/{(\w+)}/g, ":$1")}`)).toEqual(
    expect.arrayContaining(served.map(({ method, path }) => `${method} ${path}`)),
  );
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  for (const operation of operations) {
    expect(operation).toMatchObject({
      summary: expect.any(String),
      tags: [expect.any(String)],
      responses: { default: {} },
    });
    // OTLP's refusals have a form of their own.
    const refusal = operation.responses.default.content["application/json"].schema.$ref;
    expect(refusal).toBe(operation.path.startsWith("/v1/") ? undefined : "#/components/schemas/Error");
  }
});

test("a browser signs in with a token, and out again", async () => {
  const app = await appFor();
  const signIn = (token) =>
    app.request("http://localhost:4318/api/v1/sign-in", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ token }),
    });
  for (const token of [TOKENS.viewer.slice(1), TOKENS.sender]) expect((await signIn(token)).status).toBe(401);
  const cookie = (await signIn(` ${TOKENS.viewer}\n`)).headers.get("set-cookie");
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  const me = await app.request("http://localhost:4318/api/v1/me", { headers: { cookie: cookie.split(";")[0] } });
  expect(await me.json()).toMatchObject({ name: "viewer token", role: "viewer", usesTokens: true });
  const out = await app.request("http://localhost:4318/api/v1/sign-out", { method: "POST" });
  expect(out.headers.get("set-cookie")).toMatch(/^lossmap-4318=; Max-Age=0; Path=\/api\/v1/);
});

test.each([
  [{}, "localhost:4318", {}, 200],
  [{}, "[::1]:4318", { origin: "http://[::1]:4318" }, 200],
  [{}, "other.example:4318", {}, 403],
  [{}, "127.0.0.1.other.example", {}, 403],
  [{}, "192.0.2.1:4318", {}, 403],
  [{}, "localhost:4318", { origin: "http://other.example" }, 403],
  [{}, "localhost:4318", { origin: "http://localhost:3000", "sec-fetch-site": "same-site" }, 403],
  [{}, "localhost:4318", { origin: "null" }, 403],
  [{}, "localhost:4318", { origin: "http://other.example", "sec-fetch-site": "same-origin" }, 403],
  [{ host: "0.0.0.0" }, "192.0.2.1:4318", {}, 200],
  [{ host: "0.0.0.0" }, "other.example", {}, 403],
  [{ allowHost: ["https://Team.example/"] }, "team.example", { origin: "https://team.example" }, 200],
  [
    { allowHost: ["team.example"] },
    "127.0.0.1:4318",
    { origin: "https://team.example", "sec-fetch-site": "same-origin" },
    200,
  ],
])("with %j, a request to %s with %j gets %i", async (flags, host, headers, status) => {
  const app = await appFor(flags);
  for (const path of ["/", "/api/v1/me"]) {
    const answer = await app.request(`http://${host}${path}`, { headers: { ...bearer("viewer"), ...headers } });
    expect(answer.status).toBe(status);
  }
});

test("a body that is too large, no JSON or of another type is refused in the API's own form", async () => {
  const { app } = testApi();
  const codeOf = async (body, type = "application/json", path = "runs") => {
    const answer = await app.request(`/api/v1/${path}`, { method: "POST", body, headers: { "content-type": type } });
    return (await answer.json()).error.code;
  };
  const large = JSON.stringify({ name: "x".repeat(2 ** 20) });
  expect([await codeOf(large), await codeOf(large, undefined, "sign-in")]).toEqual(["too_large", "too_large"]);
  expect([await codeOf("{"), await codeOf("{}", "text/plain")]).toEqual(["invalid", "unsupported_media_type"]);
  expect(await codeOf("{}", undefined, "none")).toBe("not_found");
});

test("only the console may run a script, and nothing may load from elsewhere", async () => {
  const api = apiWithBucket();
  const { id } = await api.evaluate(lendingChats(1));
  const policyOf = async (path) => (await api.app.request(path)).headers.get("content-security-policy");
  expect(await policyOf("/")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(await policyOf("/")).not.toMatch(/unsafe|http|\*/);
  for (const path of [`/api/v1/runs/${id}/files/report.html`, `/api/v1/runs/${id}/case?id=chat-0`, "/none"]) {
    expect(await policyOf(path)).toBe("default-src 'none'; frame-ancestors 'none'");
  }
});

test("each act is logged with who did it, and one that cannot be logged does not happen", async () => {
  const api = apiWithBucket();
  const { id } = await api.evaluate(lendingChats(1), { name: "a private name" });
  await api.call("DELETE", `/runs/${id}`, undefined, "viewer");
  await api.call("DELETE", `/runs/${id}`);
  const acts = await api.all("/audit", 1);
  expect(acts).toMatchObject([
    { who: "operator@example.com", method: "DELETE", path: `/api/v1/runs/${id}`, status: 204 },
    { who: "operator@example.com", method: "POST", path: "/api/v1/runs", status: 201, created: id },
  ]);
  expect(JSON.stringify(acts)).not.toContain("private");

  api.platform.catalog.put = () => Promise.reject(new Error("The disk is full."));
  await expect(api.post("/runs", { source: api.sourceOf(lendingChats(1)) })).rejects.toThrow("The disk is full.");
  expect((await api.get("/runs")).body.items).toEqual([]);
});
