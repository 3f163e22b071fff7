import { request } from "undici";
import { messageOf, UsageError } from "../../../core/util/errors.js";
import { dispatcherFor } from "../../../core/util/http.js";
import { toJson } from "../../../core/util/json.js";
import { structured } from "../../../ingest/telemetry/json-text.js";
import { AgentUnavailable, Misfit } from "./agent.js";

const KEY_VARIABLE = "LOSSMAP_AGENT_API_KEY";
const MOST_REPLY_BYTES = 16 * 2 ** 20;
const TURNED_AWAY: Record<number, string> = {
  401: `Set ${KEY_VARIABLE} to a bearer token that it accepts.`,
  403: `Set ${KEY_VARIABLE} to a bearer token that it accepts.`,
  429: "Wait, or give a lower --parallel.",
};
/** What is reported once the request may have arrived. */
const BROKEN = /^(ECONNRESET|ECONNABORTED|EPIPE|HPE_|UND_ERR_(SOCKET|RES_))/;
/** No connection is used twice: one that the server closed while it was idle would look like a crash. */
const CONNECTIONS = { pipelining: 0, headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MOST_REPLY_BYTES };

/** Asks once, and gives the reply's JSON. It posts if there is a body. */
export type Http = (
  path: string,
  options: { signal: AbortSignal; body?: unknown; headers?: Record<string, string> },
) => Promise<unknown>;

export function parseAgentUrl(given: string): URL {
  const url = URL.canParse(given.trim()) ? new URL(given.trim()) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw new UsageError("--agent-url must start with http:// or https://, as in http://localhost:8000.");
  if (url.username || url.password || url.search)
    throw new UsageError(`--agent-url takes no user name, password or query. Put a key in ${KEY_VARIABLE}.`);
  return url;
}

/** Reaches only the given server: it follows no redirect, and takes no host from a reply. */
export function httpTo(url: URL, env: NodeJS.ProcessEnv): Http {
  const dispatcher = dispatcherFor(url, CONNECTIONS);
  const key = env[KEY_VARIABLE]?.trim();
  const always = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return async (path, { signal, body, headers }) => {
    const address = url.origin + path;
    const sent = body === undefined ? {} : { method: "POST", body: toJson(body) };
    const { status, text } = await request(address, { ...sent, headers: { ...always, ...headers }, dispatcher, signal })
      .then(async (reply) => ({ status: reply.statusCode, text: await reply.body.text() }))
      .catch((error: unknown) => {
        const { code, name } = Object(error);
        if (signal.aborted || name === "HTTPParserError" || BROKEN.test(code)) throw error;
        throw new AgentUnavailable(
          `${url.origin} cannot be reached (${code ?? messageOf(error)}). Is the agent running?`,
        );
      });
    if (TURNED_AWAY[status]) throw new AgentUnavailable(`${address} answered HTTP ${status}. ${TURNED_AWAY[status]}`);
    if (status >= 300) throw new (status < 500 ? Misfit : Error)(`${path} answered HTTP ${status}: ${text}`);
    const value = structured(text);
    if (value === undefined) throw new Misfit(`${path} answered with something other than JSON.`);
    return value;
  };
}
