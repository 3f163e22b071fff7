import type { RunRequest } from "../../shared/core/model/request.js";
import { fieldsOf, projectOf, type SourceKey } from "../../shared/core/model/sources.js";
import { choicesOf, metricsNamedBy, type RunFlags } from "./run-options.js";

type RequestChoices = Omit<
  ReturnType<typeof choicesOf>,
  "metrics" | "masking" | "knownFailures" | "writeBack" | SourceKey
> &
  Pick<RunRequest, "metrics" | "source" | "mask" | "maskFields" | "failedWhen" | "failedLabels" | "writeBack">;

/** What the flags ask of a deployment, in a request's words. */
export function requestChoicesOf(flags: RunFlags, now: number): RequestChoices {
  // Only the deployment knows its custom metrics and its default ones.
  const { masking, knownFailures, ...choices } = choicesOf(
    { ...flags, metrics: undefined, failedLabels: undefined },
    now,
  );
  const source = fieldsOf(projectOf(choices), undefined);
  return {
    ...choices,
    // A request has them under `source`.
    ...fieldsOf(undefined, undefined),
    source,
    writeBack: flags.writeBack,
    metrics: metricsNamedBy(flags),
    failedWhen: knownFailures?.when,
    failedLabels: flags.failedLabels,
    mask: masking && true,
    maskFields: masking?.fields.length ? masking.fields : undefined,
  };
}
