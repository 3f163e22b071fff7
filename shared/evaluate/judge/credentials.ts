import { modelNameOf } from "../../core/model/judge.js";
import { UsageError } from "../../core/util/errors.js";
import { isLoopback } from "../../core/util/loopback.js";
import type { Credentials, ModelSpec, Provider } from "./providers/provider.js";
import { PROVIDERS } from "./providers/table.js";

/** What a model is for. LOSSMAP_ROLE_API_KEY holds the key of a server that is not the provider's own. */
export type Role = "JUDGE" | "EMBEDDINGS" | "MODEL" | "USER";

/** The row that serves a model. Google's own clients send Gemini's to Vertex AI by these variables, in this order. */
export function servingProvider({ provider, model }: ModelSpec, env: NodeJS.ProcessEnv): Provider {
  if (provider === "function") {
    throw new UsageError(
      `The run's judge is the function "${model}". Resume it with the SDK's resume(), and give that judge again.`,
    );
  }
  const usesVertex = env.GOOGLE_GENAI_USE_ENTERPRISE?.trim() || env.GOOGLE_GENAI_USE_VERTEXAI?.trim() || "";
  return PROVIDERS[provider === "gemini" && /^(true|1)$/i.test(usesVertex) ? "vertex" : provider];
}

/** A key goes only to the server that it was set for. Throws a `UsageError` if there is nothing to sign in with. */
export function findCredentials(spec: ModelSpec, env: NodeJS.ProcessEnv, role: Role = "JUDGE"): Credentials {
  const provider = servingProvider(spec, env);
  const url = spec.url === undefined ? undefined : new URL(spec.url);
  const namedByItself = (variable: string): boolean | undefined => {
    const named = env[variable]?.trim();
    return named ? URL.canParse(named) && new URL(named).origin === url?.origin : undefined;
  };
  const isOwnServer = namedByItself(provider.urlVariable) ?? (!url || provider.makerHosts.test(url.hostname));
  const signedIn = provider.signIn?.(spec, env, isOwnServer);
  if (signedIn) return signedIn;

  const roleVariable = `LOSSMAP_${role}_API_KEY`;
  const variables = [
    ...(isOwnServer ? provider.keyVariables : []),
    ...(url && namedByItself(`LOSSMAP_${role}_URL`) !== false ? [roleVariable] : []),
    ...(namedByItself("LOSSMAP_JUDGE_URL") ? ["LOSSMAP_JUDGE_API_KEY"] : []),
  ];
  for (const variable of variables) {
    const key = env[variable]?.trim();
    if (!key) continue;
    if (/[^ -~]/.test(key)) {
      throw new UsageError(`${variable} holds a line break or another character that no key has. Set it again.`);
    }
    return { kind: "key", variable, key };
  }

  const usual = provider.keyVariables.find((variable) => !variable.startsWith("GOOGLE_")) ?? roleVariable;
  if (url && isLoopback(url)) return { kind: "none", variable: isOwnServer ? usual : roleVariable };
  const advice = isOwnServer
    ? `Set ${usual}. ${provider.otherWay ?? ""}`
    : `${usual} goes only to its maker, or to the server that ${provider.urlVariable} names. ` +
      (url
        ? `For ${url.origin}, set ${roleVariable}${env[`LOSSMAP_${role}_URL`] ? ` and LOSSMAP_${role}_URL` : ""}; any value will do if it asks for none.`
        : `Unset ${provider.urlVariable} to ask the maker.`);
  throw new UsageError(`The model ${modelNameOf(spec)} needs a key. ${advice}`.trim());
}
