import { readSharedSettings, serverSettingsOf } from "../../../functions/api/deployment.js";
import { openCloud } from "../../../shared/adapters/gcp/cloud.js";
import type { Log } from "../../../shared/core/ports.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { assertAdministrator, connect } from "../../backends/cloud-backend.js";
import { refuseEmbeddedFlags } from "../../backends/run-options.js";
import type { HomeServerFlags, OpenServer } from "./home-server.js";

/** A deployment's data, under the deployment's own settings. Its functions do the runs, and its tick the background jobs. */
export async function openCloudServer(deployment: string, flags: HomeServerFlags, log: Log): Promise<OpenServer> {
  refuseEmbeddedFlags(flags);
  if (flags.out || flags.allowProject) {
    throw new UsageError(
      `${flags.out ? "--out" : "--allow-project"} does not apply in the cloud, where the deployment's settings decide. Leave it out.`,
    );
  }
  if (flags.model || flags.modelUrl || flags.modelPrice)
    throw new UsageError("--model does not apply in the cloud, where the deployment's judge plays the agent.");
  if (flags.judgePrice)
    throw new UsageError("--judge-price does not apply in the cloud, where the deployment's judge.price decides.");
  if (flags.mask || flags.maskField) {
    throw new UsageError(
      "--mask does not apply in the cloud, where the deployment's mask and mask_fields decide. Leave it out.",
    );
  }
  if (flags.dailyBudget || flags.dailyCalls) {
    throw new UsageError(
      "--daily-budget and --daily-calls do not apply in the cloud, where the deployment's daily_budget and daily_calls decide. Leave them out.",
    );
  }
  const first = await connect(deployment);
  const shared = await assertAdministrator(first, "lossmap serve")
    .then(() => readSharedSettings(first.state))
    .finally(() => first.close());
  const platform = await openCloud({ ...first.settings, ...shared, masking: shared.masking }, { log });
  return { server: { platform, settings: serverSettingsOf(platform.settings) } };
}
