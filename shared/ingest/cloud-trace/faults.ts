import { oneLine } from "../../core/util/text.js";
import { type ApiFault, type RetryKind, retryKindOf } from "../sources/retries.js";
import { FetchRefused } from "../sources/source-reader.js";
import type { Service } from "./quotas.js";

const SERVICES = {
  trace: { title: "Cloud Trace", role: "roles/cloudtrace.user", api: "cloudtrace.googleapis.com" },
  logging: { title: "Cloud Logging", role: "roles/logging.viewer", api: "logging.googleapis.com" },
};

/** Why a project to which an agent sends spans may seem to have none. */
export const UNSEEN_SPANS =
  "A new project stores no spans until observability.googleapis.com is enabled. " +
  "Google also says that its Trace API cannot read spans sent through the Telemetry API, as ADK's are, though users report that it can. " +
  "If Trace Explorer shows spans that lossmap does not, read a Logging sink instead (docs/google-cloud.md).";

/** Cloud Trace now and then says this of a project that has traces. */
export function isBucketMissing({ status, message }: ApiFault): boolean {
  return status === 404 && /bucket not found/i.test(message);
}

export function retryKindInTraceApi(fault: ApiFault): RetryKind | undefined {
  return isBucketMissing(fault) ? "passing" : retryKindOf(fault);
}

export function refusalOf(fault: ApiFault, service: Service, project: string): FetchRefused {
  const said = oneLine(fault.message, 200);
  return new FetchRefused(
    `${SERVICES[service].title} cannot be read in the project ${project}. ${remedyFor(fault, service)} The error: ${said}`,
  );
}

function remedyFor(fault: ApiFault, service: Service): string {
  const { role, api } = SERVICES[service];
  const { status, message } = fault;
  if (status === 401) return "There are no valid credentials: run gcloud auth application-default login.";
  if (status === 403 && /has not been used|is disabled/i.test(message)) return `Enable ${api}.`;
  if (status === 403) return `Check the project's id, and grant ${role} on it to the account that runs lossmap.`;
  if (status === 429) return "Its read quota stayed used up. Resume the run when nothing else is reading there.";
  if (status === 404 && service === "trace") return `Check the project's id, and that it has traces. ${UNSEEN_SPANS}`;
  if (status === 404) return "Check the project's id.";
  return retryKindInTraceApi(fault) ? "It kept failing to answer. Resume the run later." : "It refused the request.";
}
