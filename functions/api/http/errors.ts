import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import {
  ConflictError,
  describeFault,
  FieldError,
  formatRefusalIn,
  UsageError,
} from "../../../shared/core/util/errors.js";
import { remedyFor } from "./issues.js";
import type { ApiEnv } from "./router.js";

const CODES = {
  400: "invalid",
  401: "unauthenticated",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  413: "too_large",
  415: "unsupported_media_type",
  429: "too_many_requests",
  500: "internal",
  502: "upstream",
  503: "unavailable",
} as const;

const MOST_FIELDS = 10;

export const errorSchema = z
  .object({
    error: z.object({
      code: z.enum(CODES),
      message: z.string().describe("What is wrong, and what to do."),
      fields: z.array(z.object({ field: z.string(), message: z.string() })).describe("Such as filters.since."),
    }),
  })
  .meta({ id: "Error" });

export type ErrorBody = z.infer<typeof errorSchema>;
type Fields = ErrorBody["error"]["fields"];

/** A refusal. A plain `UsageError` is answered as one with the status 400. */
export class ApiError extends UsageError {
  constructor(
    readonly status: keyof typeof CODES,
    message: string,
    readonly fields: Fields = [],
  ) {
    super(message);
  }
}

export function fieldError(field: string, message: string): ApiError {
  return invalid([{ field, message }]);
}

/** Names each field that is wrong, and never its value. */
export function issuesError({ issues }: z.ZodError): ApiError {
  const fields = issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({ field: z.core.toDotPath([...issue.path, key]), message: "There is no such field." }))
      : [{ field: z.core.toDotPath(issue.path) || "body", message: remedyFor(issue) }],
  );
  return invalid(fields.slice(0, MOST_FIELDS));
}

function invalid(fields: Fields): ApiError {
  return new ApiError(400, fields.map(({ field, message }) => `${field}: ${message}`).join(" "), fields);
}

export function answerError(error: Error, c: Context<ApiEnv>): Response {
  const { status, message, fields } = asApiError(error);
  if (status === 500) c.var.platform.log({ event: "delivery_failed", error: describeFault(error) });
  return c.json({ error: { code: CODES[status], message, fields } } satisfies ErrorBody, status);
}

function asApiError(error: Error): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof FieldError) return fieldError(error.field, error.problem);
  if (error instanceof ConflictError) return new ApiError(409, error.message);
  if (error instanceof UsageError) return new ApiError(400, error.message);
  const refusal = formatRefusalIn(error);
  if (refusal) return new ApiError(409, refusal);
  if (error instanceof HTTPException && error.status === 415) {
    return new ApiError(415, "Send the body with a Content-Type that /openapi.json gives, such as application/json.");
  }
  if (error instanceof HTTPException && error.status === 400) return fieldError("body", `${error.message}.`);
  return new ApiError(500, "The server could not do that. Its log says why.");
}
