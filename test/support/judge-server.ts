import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import {
  type Completion,
  completionBody,
  errorBody,
  googleDetail,
  type JudgeRequest,
  readRequest,
} from "./judge-server-wire.js";

export type { JudgeRequest };

type Fault =
  | "server_error"
  | "drop"
  | "drop_mid_reply"
  | "truncate"
  | "blocked"
  | "bad_key"
  | "unknown_model"
  | "quota"
  | "context_overflow"
  | "no_media"
  | "bad_request";

/** What a handler tells the server to do. Answers and faults are sent in the format of the API that was called. */
export type Script =
  | ({ answer: unknown } & Omit<Completion, "text">)
  | Completion
  | { fault: Fault }
  | { fault: "rate_limit"; seconds?: number }
  /** Sent as it is; a body that is no string is sent as JSON. */
  | { status: number; body?: unknown; headers?: Record<string, string> };

/** May wait before it answers, or never answer. If it throws, the request gets a 400 and `close` rethrows. */
export type Handler = (request: JudgeRequest) => Script | Promise<Script>;

export interface ServerOptions {
  /** The `Server` header of its list of models. */
  serverName?: string;
  /** Names the schema of a Gemini request, so that one handler serves every API. */
  schemaNameOf?: (schema: JudgeRequest["schema"]) => string | undefined;
}

/** What `POST /token` hands out, for a credentials file that names it as its token endpoint. */
export const ACCESS_TOKEN = "ya29.loopback-access-token";

/** A scriptable judge on loopback. `url` is the --judge-url, but `openaiUrl` is for openai:MODEL. */
export async function startJudgeServer(handler: Handler, options: ServerOptions = {}) {
  const requests: JudgeRequest[] = [];
  const attempts = new Map<string, number>();
  const handlerErrors = [];
  let inFlight = 0;
  let peakInFlight = 0;

  async function serve(incoming, response) {
    const raw = await readText(incoming);
    const { url: path, headers } = incoming;
    if (path === "/token") {
      return send(response, {
        status: 200,
        body: { access_token: ACCESS_TOKEN, token_type: "Bearer", expires_in: 3600 },
      });
    }
    const body = headers["content-type"]?.includes("json") ? JSON.parse(raw) : {};
    const fields = readRequest(path, body);
    if (!fields) return send(response, { status: 404, body: "404 page not found" });

    const messages = JSON.stringify([fields.system, fields.user]);
    attempts.set(messages, (attempts.get(messages) ?? 0) + 1);
    const schemaName = fields.schemaName ?? options.schemaNameOf?.(fields.schema);
    const request = { ...fields, schemaName, attempt: attempts.get(messages), path, headers, body };
    requests.push(request);

    peakInFlight = Math.max(peakInFlight, ++inFlight);
    try {
      perform(await handler(request), request, response);
    } finally {
      inFlight--;
    }
  }

  const server = createServer((incoming, response) => {
    if (incoming.method === "GET" && incoming.url === "/v1/models")
      return send(response, {
        status: 200,
        headers: { server: options.serverName ?? "loopback" },
        body: { object: "list", data: [] },
      });
    serve(incoming, response).catch((error) => {
      if (incoming.complete) handlerErrors.push(error);
      send(response, { status: 400, body: errorBody("openai", 400, String(error)) });
    });
  });
  // Closing an idle socket would be a fault that no test asked for.
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  return {
    url,
    openaiUrl: `${url}/v1`,
    requests,
    get peakInFlight() {
      return peakInFlight;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
      if (handlerErrors.length > 0) throw handlerErrors[0];
    },
  };
}

function perform(script: Script, request: JudgeRequest, response) {
  if ("status" in script) return send(response, script);
  if (!("fault" in script)) {
    const completion = "answer" in script ? { ...script, text: JSON.stringify(script.answer) } : script;
    return send(response, { status: 200, body: completionBody(request, completion) });
  }
  if (script.fault === "drop") return response.destroy();
  if (script.fault === "drop_mid_reply") {
    return response.writeHead(200, { "content-length": "1000" }).write('{"', () => response.destroy());
  }
  return perform(faultScript(script, request), request, response);
}

function faultScript({ fault, seconds }, { api, model, headers }: JudgeRequest): Script {
  const error = (status, message, extra) => ({ status, body: errorBody(api, status, message, extra) });
  const isOpenAi = api === "openai";
  switch (fault) {
    case "server_error":
      return error(500, "The server had an error.");
    case "bad_request":
      return error(400, "The request is not valid.");
    case "no_media":
      return isOpenAi
        ? error(400, "Invalid content type. image_url is only supported by certain models.")
        : error(400, "Image input modality is not enabled for this model.");
    case "truncate":
      return { text: '{"', ending: "truncated" };
    case "blocked":
      if (!["gemini", "vertex"].includes(api)) return { text: "", ending: "blocked" };
      return {
        status: 200,
        body: { promptFeedback: { blockReason: "PROHIBITED_CONTENT" }, usageMetadata: { promptTokenCount: 10 } },
      };
    case "unknown_model":
      return error(404, `The model ${model} does not exist.`, { code: "model_not_found" });
    case "context_overflow":
      return isOpenAi
        ? error(400, "This model's maximum context length is 128000 tokens.", { code: "context_length_exceeded" })
        : error(400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).");
    case "bad_key": {
      // It repeats the key, as careless servers do.
      const key =
        headers["x-goog-api-key"] ??
        headers["x-api-key"] ??
        headers["api-key"] ??
        headers.authorization?.replace("Bearer ", "");
      const details = [googleDetail("ErrorInfo", { reason: "API_KEY_INVALID", domain: "googleapis.com" })];
      if (api === "gemini") return error(400, `API key not valid: ${key}`, { details });
      return error(401, `Incorrect API key provided: ${key}`, { code: "invalid_api_key" });
    }
    case "quota": {
      const details = [
        googleDetail("QuotaFailure", { violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] }),
        googleDetail("RetryInfo", { retryDelay: "36s" }),
      ];
      return error(429, "You exceeded your current quota.", { code: "insufficient_quota", details });
    }
    case "rate_limit": {
      const details = seconds === undefined ? [] : [googleDetail("RetryInfo", { retryDelay: `${seconds}s` })];
      const refusal = error(429, "Rate limit reached.", { code: "rate_limit_exceeded", details });
      return isOpenAi && seconds !== undefined ? { ...refusal, headers: { "retry-after": `${seconds}` } } : refusal;
    }
    default:
      throw new Error(`There is no fault named ${fault}.`);
  }
}

function send(response, { status, body = "", headers = {} }) {
  const isText = typeof body === "string";
  response
    .writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers })
    .end(isText ? body : JSON.stringify(body));
}
