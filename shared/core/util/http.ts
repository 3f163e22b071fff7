/** Requests to the servers that a user names. They honour HTTPS_PROXY and NO_PROXY, and follow no redirect. */
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { messageOf } from "./errors.js";
import { isLoopback } from "./loopback.js";

export interface TextReply {
  status: number;
  headers: Headers;
  body: string;
}

export function dispatcherFor(url: URL, options: Agent.Options): Dispatcher {
  // A proxy would take a loopback address for its own.
  return isLoopback(url) ? new Agent(options) : new EnvHttpProxyAgent({ ...options, proxyTunnel: false });
}

export async function requestText(
  dispatcher: Dispatcher,
  url: URL,
  options: Omit<Dispatcher.RequestOptions, "origin" | "path">,
): Promise<TextReply> {
  const reply = await dispatcher.request({ origin: url.origin, path: url.pathname + url.search, ...options });
  const headers = new Headers(Object.entries(reply.headers).map(([name, value]) => [name, String(value)]));
  return { status: reply.statusCode, headers, body: await reply.body.text() };
}

/** The system's code where there is one, since undici's own say less than their messages. */
export function whyUnreached(error: unknown): string {
  const { code } = Object(error);
  return typeof code === "string" && !code.startsWith("UND_") ? code : messageOf(error);
}
