import { type JudgeSpec, modelNameOf } from "../../core/model/judge.js";
import type { RunOptions } from "../../core/model/run.js";
import { FieldError } from "../../core/util/errors.js";
import { hasPrice } from "./cost.js";
import { providerOf } from "./providers/table.js";

/** Throws if the run has a tier that its judge lacks, or a budget that its calls could not be held to. */
export async function assertBudgetUsable({ budget, judge }: RunOptions, now: number): Promise<void> {
  if (judge?.tier === "flex") assertHasFlex(judge);
  if (budget === undefined || !judge) return;
  if (judge.provider === "function")
    throw new FieldError("budget", "A judge function reports no tokens, so its cost cannot be capped. Leave it out.");
  if (await hasPrice(judge, now)) return;
  throw new FieldError(
    "budget",
    `The price of ${modelNameOf(judge)} is unknown, and a budget needs one. ` +
      "Give --judge-price IN,OUT (judgePrice in a request, judge.price in Terraform), in US dollars for a million tokens.",
  );
}

function assertHasFlex(judge: JudgeSpec): void {
  if (!providerOf(judge)?.hasFlex(judge)) {
    throw new FieldError("judgeTier", `lossmap has no flex tier for ${modelNameOf(judge)}. Leave the tier out.`);
  }
  if ((judge.location ?? "global") === "global") return;
  throw new FieldError(
    "judgeTier",
    `Vertex AI has the flex tier only at its global endpoint, and not in ${judge.location}. Leave the tier out, or ` +
      'set GOOGLE_CLOUD_LOCATION=global (in Terraform, judge.reach = "global") if the conversations may go anywhere.',
  );
}
