import type { JudgeSpec } from "../../../core/model/judge.js";
import { PDF } from "../../../ingest/media/media-type.js";
import type { Chat } from "../judge.js";

/** A row of the provider table. */
export interface Provider {
  /** Where its makers' clients look for a key, the first that is set winning. */
  keyVariables: string[];
  /** Names the server that those keys are for. */
  urlVariable: string;
  /** The hosts that they are for while that is not set. */
  makerHosts: RegExp;
  attachmentTypes: string[];
  /** Its id in the price table. */
  priceList: string;
  hasFlex(spec: ModelSpec): boolean;
  /** Credentials that are not a key. Throws a `UsageError` if a setting is missing. */
  signIn?(spec: ModelSpec, env: NodeJS.ProcessEnv, isOwnServer: boolean): Credentials | undefined;
  /** Follows the advice to set a key. */
  otherWay?: string;
  connect(spec: ModelSpec, credentials: Credentials, env: NodeJS.ProcessEnv): Promise<Send>;
}

export type ModelSpec = Pick<JudgeSpec, "provider" | "model" | "url" | "location">;

export type Credentials =
  | { kind: "key"; variable: string; key: string }
  /** Google's library finds the default credentials themselves, from the process's own environment. */
  | { kind: "vertex"; project: string; location: string }
  /** `key` is the secret access key. */
  | { kind: "aws"; variable: string; key: string; keyId: string; sessionToken: string | undefined }
  /** A loopback server for which no key is set; `variable` is where one would go. */
  | { kind: "none"; variable: string };

/** Makes one call, with no retry. */
export type Send = (call: Call, signal: AbortSignal) => Promise<Reply>;

/** Text, or an image or a document. */
export type Piece = string | { name: string; mimeType: string; base64: string };

export interface Call {
  system: string;
  /** What stands before `user` in the user's message, in blocks that other calls share. */
  opening: Piece[][];
  user: string;
  schemaName: string;
  jsonSchema: Record<string, unknown>;
  mostItems?: Record<string, number>;
  /** Sent in place of the user's message and the schema. The reply's text is then a `ChatAnswer` in JSON. */
  chat?: Chat;
  /** Undefined leaves the limit to the server. */
  outputLimit: number | undefined;
  /** Undefined leaves the tier to the provider. */
  tier?: "flex";
}

export interface TokenCounts {
  /** Includes the tokens read from and written to the provider's cache. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** Includes thinking. */
  output: number;
}

/** What a provider answered, and billed. */
export interface Reply {
  ending: "finished" | "truncated" | "blocked" | "unexpected";
  /** The provider's own words for the ending. */
  endingReason: string;
  text: string;
  /** The model version that answered. */
  model: string;
  tokens: TokenCounts | undefined;
  /** Set only if the provider says that this tier served the call. */
  tier?: "flex";
}

/** A call that gave no reply. */
export type Failure =
  | { kind: "http"; status: number; headers: Headers; body: string }
  /** No connection was made, so nothing was sent. */
  | { kind: "unreachable"; detail: string }
  | { kind: "dropped" }
  | { kind: "deadline" }
  /** A success status over something that is not this API's reply. */
  | { kind: "garbled"; body: string }
  /** The client could not make the request, as when it finds no credentials. */
  | { kind: "client"; detail: string }
  /** A judge function threw. The status and headers are those that its error carried. */
  | { kind: "thrown"; detail: string; status: number | undefined; headers: Headers };

/** Carries a failure up, also through a library. */
export class CallError extends Error {
  constructor(readonly failure: Failure) {
    super("The judge gave no reply.");
  }
}

export const COMMON_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif", PDF];

/** The library insists on a key, even for a server that wants none, and would look for one in the environment. */
export function keyOf(credentials: Credentials): string {
  return credentials.kind === "key" ? credentials.key : "none";
}
