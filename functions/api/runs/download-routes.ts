import { ReadableStream as Streams } from "node:stream/web";
import { createRoute } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import { RESULT_FILES } from "../../../shared/core/storage/layout.js";
import { inField } from "../../../shared/engine/runs/fields.js";
import { exportRun } from "../../../shared/results/export/export-run.js";
import { EXPORT_FORMATS } from "../../../shared/results/export/formats.js";
import { router } from "../http/router.js";
import { contentOf } from "./download-content.js";
import { reportedRunNamed, runParams } from "./find.js";

const MEDIA_TYPES: Record<(typeof RESULT_FILES)[number], string> = {
  "summary.json": "application/json",
  "cases.jsonl": "application/jsonl",
  "results.jsonl": "application/jsonl",
  "clusters.json": "application/json",
  "rejected.jsonl": "application/jsonl",
  "report.html": "text/html; charset=utf-8",
};

const A_DOWNLOAD = { 200: { description: "The file, as an attachment." } };

const file = createRoute({
  method: "get",
  path: "/runs/{run}/files/{file}",
  operationId: "downloadFile",
  tags: ["Results"],
  summary: "Download the HTML report or another result file",
  request: { params: runParams.extend({ file: z.enum(RESULT_FILES) }) },
  responses: A_DOWNLOAD,
});

const exportQuerySchema = z.strictObject({
  format: z.enum(EXPORT_FORMATS),
  cluster: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("Only its cases. It may be repeated."),
});

const exported = createRoute({
  method: "get",
  path: "/runs/{run}/export",
  operationId: "exportRun",
  tags: ["Results"],
  summary: "Download cases as a regression set, or results in another tool's format",
  request: { params: runParams, query: exportQuerySchema },
  responses: A_DOWNLOAD,
});

export const downloadRoutes = router()
  .openapi(file, async (c) => {
    const { run: name, file } = c.req.valid("param");
    return download(c, file, MEDIA_TYPES[file], contentOf(c.var.platform, await reportedRunNamed(c.var, name), file));
  })
  .openapi(exported, async (c) => {
    const { format, cluster = [] } = c.req.valid("query");
    const run = await reportedRunNamed(c.var, c.req.param("run"));
    const made = await exportRun(c.var.platform, run, { format, clusterIds: [cluster].flat() }).catch(
      (error: unknown) => {
        throw inField("cluster", error);
      },
    );
    return download(c, made.fileName, made.mediaType, made.content);
  });

/** Nothing is opened until the body is read, which it never is for a HEAD request. */
function download(c: Context, name: string, type: string, content: AsyncIterable<string | Buffer>): Response {
  async function* bytes(): AsyncGenerator<Buffer> {
    for await (const chunk of content) yield Buffer.from(chunk);
  }
  const headers = { "content-type": type, "content-disposition": `attachment; filename="${name}"` };
  return c.body(Streams.from(bytes()) as ReadableStream, 200, headers);
}
