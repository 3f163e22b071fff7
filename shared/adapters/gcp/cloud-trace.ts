import type { cloudtrace_v1 } from "@googleapis/cloudtrace";
import type { logging_v2 } from "@googleapis/logging";
import { z } from "zod";
import { messageOf } from "../../core/util/errors.js";
import type { CloudTraceApi } from "../../ingest/cloud-trace/api.js";
import { ApiFault } from "../../ingest/sources/retries.js";

const SCOPES = ["https://www.googleapis.com/auth/trace.readonly", "https://www.googleapis.com/auth/logging.read"];
const TIMEOUT_MILLISECONDS = 90_000;

interface Clients {
  traces: cloudtrace_v1.Resource$Projects$Traces;
  entries: logging_v2.Resource$Entries;
}

const httpErrorSchema = z.object({ response: z.object({ status: z.int() }) });

/** Google's clients are loaded at the first request. LOSSMAP_TRACE_ENDPOINT names a stand-in for both APIs. */
export function createCloudTrace(env: Record<string, string | undefined>): CloudTraceApi {
  let clients: Clients | undefined;
  const request = async <Body>(send: (clients: Clients) => Promise<{ data: Body }>): Promise<Body> => {
    clients ??= await connect(env.LOSSMAP_TRACE_ENDPOINT);
    try {
      return (await send(clients)).data;
    } catch (error) {
      throw new ApiFault(httpErrorSchema.safeParse(error).data?.response.status ?? null, messageOf(error));
    }
  };
  return {
    async listTraces(projectId, { view, filter, from, to, pageSize, pageToken }) {
      const [startTime, endTime] = [from, to].map((time) => new Date(time).toISOString());
      const query = { projectId, view, filter, startTime, endTime, pageSize, pageToken: pageToken ?? undefined };
      const page = await request(({ traces }) => traces.list(query));
      return { items: page.traces ?? [], nextPageToken: page.nextPageToken || null };
    },
    getTrace: (projectId, traceId) => request(({ traces }) => traces.get({ projectId, traceId })),
    async listEntries(project, { filter, pageSize, pageToken }) {
      const requestBody = {
        resourceNames: [`projects/${project}`],
        filter,
        pageSize,
        pageToken: pageToken ?? undefined,
      };
      const page = await request(({ entries }) => entries.list({ requestBody }));
      return { items: page.entries ?? [], nextPageToken: page.nextPageToken || null };
    },
  };
}

async function connect(endpoint: string | undefined): Promise<Clients> {
  const [{ cloudtrace, auth }, { logging }] = await Promise.all([
    import("@googleapis/cloudtrace"),
    import("@googleapis/logging"),
  ]);
  // A stand-in is never sent credentials.
  const access = endpoint ? { rootUrl: endpoint } : { auth: new auth.GoogleAuth({ scopes: SCOPES }) };
  await access.auth?.getClient().catch((error: unknown) => {
    throw new ApiFault(401, messageOf(error));
  });
  // A retry of the client's own would spend quota that the reader does not count.
  const options = { ...access, retry: false, timeout: TIMEOUT_MILLISECONDS };
  return {
    traces: cloudtrace({ version: "v1", ...options }).projects.traces,
    entries: logging({ version: "v2", ...options }).entries,
  };
}
