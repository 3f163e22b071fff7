import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import {
  type KnownCluster,
  knownClusterSchema,
  standingSchema,
  triageSchema,
} from "../../../shared/core/model/known-cluster.js";
import { listKnownClusters } from "../../../shared/diagnose/history/known.js";
import { standingOf } from "../../../shared/diagnose/history/sightings.js";
import {
  findCluster,
  mergeCluster,
  NoSuchClusterError,
  triageCluster,
} from "../../../shared/diagnose/history/triage.js";
import { ApiError } from "../http/errors.js";
import { pageOf, pageQuery } from "../http/paging.js";
import { body, json, router } from "../http/router.js";

const tags = ["Clusters"];
const params = z.object({ id: z.string() });
const viewSchema = knownClusterSchema
  .omit({ structure: true, wordings: true, mistake: true, sameAs: true, mergedAfter: true, rated: true })
  .extend({ standing: standingSchema })
  .meta({ id: "KnownCluster" });
const changedSchema = z.object({ changed: z.array(viewSchema) });
const editSchema = triageSchema.extend({
  seen: z
    .strictObject(knownClusterSchema.pick({ name: true, status: true, ticket: true }).partial().shape)
    .optional()
    .describe("The values that you saw. Changing one that someone else has changed since is refused with 409."),
});
const mergeSchema = z.strictObject({
  into: z.string().nullable().describe("Null undoes a merge."),
  from: z
    .string()
    .nullable()
    .optional()
    .describe("The `mergedInto` that you saw. If someone else has changed it since, this is refused with 409."),
  keepCounting: z.boolean().optional().describe("Refuse with 409 if failures would stop or start counting."),
});
const mergedSchema = changedSchema.extend({
  counting: z.enum(["stops", "starts"]).nullable().describe('As it joins or leaves what is "not a failure".'),
});
const CHANGED = "It, and after a merge those that had been merged into it.";

function viewOf(known: KnownCluster): z.infer<typeof viewSchema> {
  return viewSchema.parse({ ...known, standing: standingOf(known) });
}

function asNotFound(error: unknown): never {
  throw error instanceof NoSuchClusterError
    ? new ApiError(404, "No cluster has that id. It may have gone with the only run that found it.")
    : error;
}

export const clustersRoutes = router()
  .openapi(
    createRoute({
      method: "get",
      path: "/clusters",
      operationId: "listClusters",
      tags,
      summary: "List the clusters that runs have found",
      request: { query: z.strictObject(pageQuery) },
      responses: { 200: json(pageOf(viewSchema), "The last seen first.") },
    }),
    async (c) => {
      const { limit, cursor } = c.req.valid("query");
      const { rows, next } = await listKnownClusters(c.var.platform.catalog, { limit, after: cursor });
      return c.json({ items: rows.map(viewOf), next }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/clusters/{id}",
      operationId: "getCluster",
      tags,
      summary: "Get a cluster's status and history",
      request: { params },
      responses: { 200: json(viewSchema, "The cluster.") },
    }),
    async (c) =>
      c.json(viewOf(await findCluster(c.var.platform.catalog, c.req.valid("param").id).catch(asNotFound)), 200),
  )
  .openapi(
    createRoute({
      method: "patch",
      path: "/clusters/{id}",
      operationId: "triageCluster",
      tags,
      summary: "Rename a cluster, or set its status or ticket",
      request: { params, body: body(editSchema) },
      responses: { 200: json(changedSchema, CHANGED) },
    }),
    async (c) => {
      const { catalog, clock } = c.var.platform;
      const { seen, ...triage } = c.req.valid("json");
      const changed = await triageCluster(catalog, c.req.valid("param").id, triage, clock.now(), seen).catch(
        asNotFound,
      );
      return c.json({ changed: changed.map(viewOf) }, 200);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/clusters/{id}/merge",
      operationId: "mergeCluster",
      tags,
      summary: "Have later runs count a cluster as part of another",
      request: { params, body: body(mergeSchema) },
      responses: { 200: json(mergedSchema, CHANGED) },
    }),
    async (c) => {
      const { into, ...expected } = c.req.valid("json");
      const merging = mergeCluster(c.var.platform.catalog, c.req.valid("param").id, into, expected);
      const { changed, counting } = await merging.catch(asNotFound);
      return c.json({ changed: changed.map(viewOf), counting }, 200);
    },
  );
