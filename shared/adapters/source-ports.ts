/** Each source's client. Addresses and keys come from the environment alone, so no request can redirect a key. */
import type { SourcePorts } from "../ingest/sources/readers.js";
import { FetchRefused } from "../ingest/sources/source-reader.js";
import type { HttpApi } from "../ingest/sources/span-api/span-api.js";
import { createCloudTrace } from "./gcp/cloud-trace.js";
import type { Access } from "./http-api.js";

type Environment = Record<string, string | undefined>;

export function createSourcePorts(env: Environment): SourcePorts {
  return {
    cloudTrace: createCloudTrace(env),
    langfuse: onDemand(() => langfuseAccess(env)),
    phoenix: onDemand(() => phoenixAccess(env)),
  };
}

/** A command that reads no such source neither loads the client nor minds its settings. */
function onDemand(access: () => Access): HttpApi {
  let api: HttpApi | undefined;
  return {
    async request(path, options) {
      api ??= (await import("./http-api.js")).createHttpApi(access());
      return api.request(path, options);
    },
  };
}

export function langfuseAccess(env: Environment): Access {
  const [publicKey, secretKey] = [keyIn(env, "LANGFUSE_PUBLIC_KEY"), keyIn(env, "LANGFUSE_SECRET_KEY")];
  if (!publicKey || !secretKey) {
    throw new FetchRefused(
      "Langfuse needs keys. Set LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY where lossmap runs, and LANGFUSE_BASE_URL unless the project is at cloud.langfuse.com.",
    );
  }
  const token = Buffer.from(`${publicKey}:${secretKey}`).toString("base64");
  return {
    url: urlIn(env, ["LANGFUSE_BASE_URL", "LANGFUSE_HOST"], "https://cloud.langfuse.com"),
    authorization: `Basic ${token}`,
    secrets: [token, secretKey, publicKey],
  };
}

export function phoenixAccess(env: Environment): Access {
  const key = keyIn(env, "PHOENIX_API_KEY");
  const url = urlIn(
    env,
    ["PHOENIX_ENDPOINT", "PHOENIX_COLLECTOR_ENDPOINT", "PHOENIX_BASE_URL"],
    "http://localhost:6006",
  );
  // An exporter's address may end in the route to which it sends.
  url.pathname = url.pathname.replace(/\/v1\/traces\/*$/, "");
  return key ? { url, authorization: `Bearer ${key}`, secrets: [key] } : { url, secrets: [] };
}

/** `docker --env-file` keeps the quotes of the lines that these products give to copy. */
function settingIn(env: Environment, name: string): string | undefined {
  return env[name]?.trim().replace(/^(["'])(.*)\1$/, "$2") || undefined;
}

function keyIn(env: Environment, name: string): string | undefined {
  const key = settingIn(env, name);
  if (key && /[^!-~]/.test(key)) throw new FetchRefused(`${name} holds a character that no key has. Copy it again.`);
  return key;
}

function urlIn(env: Environment, names: string[], byDefault: string): URL {
  const name = names.find((each) => settingIn(env, each));
  const given = (name && settingIn(env, name)) ?? byDefault;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return url;
  throw new FetchRefused(`${name} must be an address such as ${byDefault}, with no user name, password or query.`);
}
