/** The port through which Cloud Trace and Cloud Logging are read. Each method is one request, and rejects with an `ApiFault`. */
export interface CloudTraceApi {
  listTraces(project: string, query: TraceQuery): Promise<Page>;
  /** The trace as the API wrote it. */
  getTrace(project: string, traceId: string): Promise<unknown>;
  listEntries(project: string, query: EntryQuery): Promise<Page>;
}

export interface TraceQuery {
  view: "ROOTSPAN" | "COMPLETE";
  filter: string;
  /** Milliseconds since 1970. Both ends are inclusive. */
  from: number;
  to: number;
  pageSize: number;
  pageToken: string | null;
}

interface EntryQuery {
  filter: string;
  pageSize: number;
  pageToken: string | null;
}

/** A page can be empty and still have a token. */
export interface Page {
  items: unknown[];
  nextPageToken: string | null;
}
