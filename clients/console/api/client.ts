import { type ClientResponse, hc } from "hono/client";
import type { ErrorBody } from "../../../functions/api/http/errors.js";
import type { Api } from "../../../functions/api/routes.js";
import { isRecord, tryParseJson } from "../../../shared/core/util/json.js";

export const api = hc<Api>(`${location.origin}/api/v1`);

/** A refusal or a fault. The status is 0 if the server gave no answer. */
export class RequestError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly fields: ErrorBody["error"]["fields"] = [],
  ) {
    super(message);
  }
}

export type Answer<Data> = ClientResponse<Data, number, string>;

/** The body of an answer, with every digit of a long integer kept. */
export async function read<Data>(request: Promise<Answer<Data> | Response>): Promise<Data> {
  const { answer, body } = await request
    .then(async (answer) => ({ answer, body: tryParseJson(await answer.text()) }))
    .catch(() => {
      throw new RequestError(0, "The server does not answer. Check that it is running, then try again.");
    });
  if (answer.ok) return body as Data;
  if (!isRecord(body) || !isRecord(body.error)) {
    throw new RequestError(answer.status, `The server answered with the status ${answer.status}.`);
  }
  const { message, fields = [] } = (body as ErrorBody).error;
  throw new RequestError(answer.status, fields.map(describeField).join(" ") || message, fields);
}

/** Names a field as its label would: filters.baseVersion is "Base version". */
function describeField({ field, message }: RequestError["fields"][number]): string {
  const words = (field.split(".").at(-1) ?? "").replace(/\[\d+\]/g, "").replace(/[A-Z]/g, " $&");
  return `${words.charAt(0).toUpperCase()}${words.slice(1).toLowerCase()}: ${message}`;
}

/** Calls a route, as in `call(api.runs[":id"].$delete, { param: { id } })`. */
export function call<Args, Data>(route: (args: Args) => Promise<Answer<Data>>, args: NoInfer<Args>): Promise<Data> {
  return read(route(escaped(args)));
}

/** The address of a GET route, for a download link. */
export function addressOf<Args>(route: { $url(args: Args): URL }, args: NoInfer<Args>): string {
  return route.$url(escaped(args)).href;
}

/** hono/client puts a parameter into the path as it is, and an id can hold any character. */
function escaped<Args>(args: Args): Args {
  if (!isRecord(args) || !isRecord(args.param)) return args;
  const entries = Object.entries(args.param).map(([name, value]) => [name, encodeURIComponent(String(value))]);
  return { ...args, param: Object.fromEntries(entries) };
}
