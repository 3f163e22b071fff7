import { z } from "zod";
import { dispatcherFor, requestText, whyUnreached } from "../core/util/http.js";
import { toJson, tryParseJson } from "../core/util/json.js";
import { statedWait } from "../evaluate/judge/waits.js";
import { ApiFault } from "../ingest/sources/retries.js";
import { type HttpApi, TOO_LARGE } from "../ingest/sources/span-api/span-api.js";
import { LIMITS } from "../ingest/telemetry/limits.js";

const TIMEOUT_MILLISECONDS = 90_000;
const LONGEST_COMPLAINT = 2000;

export interface Access {
  /** The API's paths go after its own. */
  url: URL;
  authorization?: string;
  /** What no error may quote. */
  secrets: string[];
}

/** Only a sentence is passed on: a list of validation errors repeats what was sent. */
const complaintSchema = z.union([
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);

/** Reaches only the given server: it follows no redirect. */
export function createHttpApi({ url, authorization, secrets }: Access): HttpApi {
  const dispatcher = dispatcherFor(url, { maxResponseSize: LIMITS.recordBytes });
  return {
    async request(path, { query = {}, body }) {
      const fault = (status: number | null, message: string, wait?: number): ApiFault => {
        const safe = secrets.reduce((text, secret) => text.replaceAll(secret, "[key]"), message);
        return new ApiFault(status, safe.slice(0, LONGEST_COMPLAINT), wait);
      };
      const pairs = Object.entries(query).flatMap(([name, values = []]) =>
        [values].flat().map((value): [string, string] => [name, value]),
      );
      const address = new URL(url);
      address.pathname = url.pathname.replace(/\/+$/, "") + path;
      address.search = String(new URLSearchParams(pairs));
      const {
        status,
        headers,
        body: text,
      } = await requestText(dispatcher, address, {
        headers: { accept: "application/json", "content-type": "application/json", authorization },
        ...(body === undefined ? { method: "GET" } : { method: "POST", body: toJson(body) }),
        signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
      }).catch((error: unknown) => {
        const isTooLarge = Object(error).code === "UND_ERR_RES_EXCEEDED_MAX_SIZE";
        throw fault(isTooLarge ? TOO_LARGE : null, `${url.origin}: ${whyUnreached(error)}`);
      });
      const json = tryParseJson(text);
      if (status < 300) return json;
      const isPlain = headers.get("content-type")?.startsWith("text/plain") && json === undefined;
      const said = complaintSchema.safeParse(json).data ?? (isPlain ? text : "");
      const wait = statedWait(headers, undefined, Date.now());
      throw fault(status, `${url.origin} answered HTTP ${status}. ${said}`.trim(), wait);
    },
  };
}
