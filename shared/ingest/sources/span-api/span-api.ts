/** A service whose HTTP API lists spans by time, by trace or by an attribute. One reader serves them all. */
import type { z } from "zod";
import type { Item } from "../../telemetry/record-format.js";
import type { Annotation, StoredAnnotation } from "../source-reader.js";

/** The port to such a service. Its address and keys come from the environment alone. */
export interface HttpApi {
  /** Asks once, posting if there is a body. Rejects with an `ApiFault`, or with `FetchRefused` if it is not set up. */
  request(path: string, options: HttpRequest): Promise<unknown>;
}

export interface HttpRequest {
  query?: Record<string, string | string[] | undefined>;
  body?: unknown;
}

/** The status that `HttpApi` gives to an answer that is too long to hold. */
export const TOO_LARGE = 413;

/** Asks, and again after a passing fault. */
export type Ask = <Answer>(schema: z.ZodType<Answer>, path: string, options?: HttpRequest) => Promise<Answer>;

export type SpanQuery =
  /** By their start, in milliseconds since 1970. The end is exclusive. */
  | { from: number; to: number }
  /** `notBefore` only spares the service a search of older times. */
  | { traceIds: string[]; notBefore?: number }
  /** Those that have this attribute, named as in the span that `list` gives. */
  | { label: string; value: string };

export interface PageRequest {
  query: SpanQuery;
  /** Whether the messages are needed, or only what places a span in time and in a session. */
  withContent: boolean;
  limit: number;
  pageToken: string | null;
  /** The keys whose values the service is known to cut unless they are named. `list` adds to it in place. */
  longKeys: string[];
}

export interface ListedSpan {
  /** As the service spells it. */
  traceId: string;
  isRoot: boolean;
  items: Item[];
}

export interface SpanPage {
  spans: ListedSpan[];
  nextPageToken: string | null;
}

export interface SpanApi {
  /** What a person should do about each kind of refusal. */
  remedies: { keys: string; address: string; version: string };
  /** The attributes in which a session's id is looked for. */
  sessionLabels: string[];
  /** Throws unless the keys lead to that project. */
  checkProject(ask: Ask, project: string): Promise<void>;
  list(ask: Ask, project: string, request: PageRequest): Promise<SpanPage>;
  listAnnotations(ask: Ask, project: string, traceIds: string[]): Promise<StoredAnnotation[]>;
  /** Each takes the place of an earlier one with its id. Returns the ids of the traces that are not there. */
  write(ask: Ask, project: string, annotations: Annotation[]): Promise<string[]>;
}
