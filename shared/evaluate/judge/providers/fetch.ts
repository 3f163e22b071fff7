import type { Dispatcher } from "undici";
import { dispatcherFor, requestText, type TextReply, whyUnreached } from "../../../core/util/http.js";
import { isRecord, tryParseJson } from "../../../core/util/json.js";
import { CallError, type Failure } from "./provider.js";

/** What is reported once a connection has been made. */
const BROKEN_CONNECTION = /^(ECONNRESET|ECONNABORTED|EPIPE|HPE_|UND_ERR_(SOCKET|RES_))/;

/** The caller sets the deadline. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

const dispatchers = new Map<string, Dispatcher>();

/**
 * The `fetch` that the providers' library posts with. It takes less CPU time than Node's own,
 * and throws every fault as a `CallError` with the headers and the body that pacing needs.
 */
export async function fetchOrFail(address: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { status, headers, body } = await request(new URL(String(address)), init).catch((error: unknown) => {
    throw new CallError(networkFailure(error));
  });
  // Following it would take the key and the conversation to a host that the user never named.
  if (status >= 300 && status < 400) throw new CallError({ kind: "unreachable", detail: "unexpected redirect" });
  const failedWith = status >= 400 ? status : statusWithin(body);
  if (failedWith) throw new CallError({ kind: "http", status: failedWith, headers, body });
  return responseOf(body, headers);
}

/** All that the library reads of a `Response`. A real one, with its stream, takes a twentieth of a run's CPU time. */
function responseOf(text: string, headers: Headers): Response {
  const chunks = [Buffer.from(text)].values();
  const reader = { read: async () => chunks.next(), cancel: async () => undefined, releaseLock: () => undefined };
  return { ok: true, status: 200, headers, body: { getReader: () => reader } } as unknown as Response;
}

/** What the server at this address calls itself, if it says. It is sent no key. */
export async function serverNameAt(url: URL, signal: AbortSignal): Promise<string | undefined> {
  const reply = await request(url, { method: "GET", signal }).catch(() => undefined);
  return reply?.headers.get("server") ?? undefined;
}

function request(url: URL, { method = "POST", headers, body, signal }: RequestInit): Promise<TextReply> {
  const dispatcher = dispatchers.get(url.origin) ?? dispatcherFor(url, NO_TIMEOUTS);
  dispatchers.set(url.origin, dispatcher);
  return requestText(dispatcher, url, {
    method,
    headers: headers as Record<string, string>,
    body: body as string,
    signal,
  });
}

/** A router has sent its 200 by the time that the model behind it fails, so it gives the real status in the body. */
function statusWithin(body: string): number | undefined {
  const reply = body.includes('"error"') ? tryParseJson(body) : undefined;
  if (!isRecord(reply) || !reply.error || reply.choices) return undefined;
  const code = Number(Object(reply.error).code);
  return code >= 400 && code < 600 ? code : 502;
}

function networkFailure(error: unknown): Failure {
  const { code, syscall, name } = Object(error);
  if (syscall === "read" || name === "HTTPParserError" || BROKEN_CONNECTION.test(code)) return { kind: "dropped" };
  return { kind: "unreachable", detail: whyUnreached(error) };
}
