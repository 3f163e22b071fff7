import { type Halt, type JudgeSpec, modelNameOf, type SharedCap } from "../../core/model/judge.js";
import { formatCount } from "../../core/wording/figures.js";
import { MOST_ALIKE } from "./halt-scope.js";
import { DEADLINE_MINUTES } from "./providers/connect.js";
import type { Credentials } from "./providers/provider.js";
import { PATIENCE_MINUTES } from "./waits.js";

export interface HaltContext {
  spec: JudgeSpec;
  credentials: Credentials;
  /** What the provider or the network said, with no key in it. */
  detail: string;
}

const SIGN_IN =
  "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS to a credentials file";

const failed = (reason: string): Halt => ({ state: "failed", reason });
const paused = (reason: string): Halt => ({ state: "paused", reason });

function dollars(usd: number): string {
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits: usd < 1 ? 4 : 2 });
}

function judgeOf(spec: JudgeSpec): string {
  return `The judge ${modelNameOf(spec)}${spec.url ? ` at ${spec.url}` : ""}`;
}

/** Each says what is wrong, then what to do. */
export const haltReasons = {
  badKey({ spec, credentials, detail }: HaltContext): Halt {
    const [problem, remedy] =
      credentials.kind === "vertex"
        ? ["refused the default credentials", SIGN_IN]
        : [
            credentials.kind === "none" ? "wants an API key" : "refused the API key",
            `Set ${credentials.variable} to a valid key`,
          ];
    return failed(`${judgeOf(spec)} ${problem} (${detail}). ${remedy}, then resume the run.`);
  },

  forbidden({ spec, credentials, detail }: HaltContext): Halt {
    const remedy =
      credentials.kind === "vertex"
        ? `Enable the Vertex AI API in project ${credentials.project} and give the account roles/aiplatform.user`
        : `Set ${credentials.variable} to a key that may use this model`;
    return failed(`${judgeOf(spec)} denied access (${detail}). ${remedy}, then resume the run.`);
  },

  noRequest({ spec, credentials, detail }: HaltContext): Halt {
    return failed(
      credentials.kind === "vertex"
        ? `${judgeOf(spec)} has no usable default credentials (${detail}). ${SIGN_IN}, then resume the run.`
        : `${judgeOf(spec)} could not be asked (${detail}). Check --judge and ${credentials.variable}.`,
    );
  },

  notFound({ spec, credentials, detail }: HaltContext): Halt {
    const checks = ["the model's name in --judge"];
    if (spec.url) checks.push(`--judge-url${spec.provider === "openai" ? ", which usually ends in /v1" : ""}`);
    if (credentials.kind === "vertex") checks.push(`that GOOGLE_CLOUD_LOCATION (${credentials.location}) offers it`);
    return failed(`${judgeOf(spec)} was not found (${detail}). Check ${checks.join(", and ")}.`);
  },

  unreachable({ spec, detail }: HaltContext): Halt {
    const toReach = spec.url
      ? "Start the server and resume the run, or correct --judge-url"
      : "Check the network, then resume the run";
    const remedy = /SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/.test(detail)
      ? "If you trust who issued its certificate, name the issuer's PEM file in NODE_EXTRA_CA_CERTS and resume the run"
      : toReach;
    return failed(`${judgeOf(spec)} cannot be reached (${detail}). ${remedy}.`);
  },

  functionRefused({ spec, detail }: HaltContext): Halt {
    return failed(`${judgeOf(spec)} was refused (${detail}). Check its key, credit and model, then resume the run.`);
  },

  noFlex({ spec, detail }: HaltContext): Halt {
    return failed(`${judgeOf(spec)} has no flex tier (${detail}). Start a run on the standard tier.`);
  },

  noPrice(spec: JudgeSpec): Halt {
    return failed(`${judgeOf(spec)} has no known price, and a budget needs one. Start a run with --judge-price.`);
  },

  overBudget({ budgetUsd, spentUsd }: { budgetUsd: number; spentUsd: number }, nextUsd: number): Halt {
    const reason =
      `The budget of ${dollars(budgetUsd)} allows no further call: ${dollars(spentUsd)} is spent, and the next ` +
      `could cost up to ${dollars(nextUsd)}. Resume the run with a higher budget.`;
    return { ...paused(reason), code: "over_budget" };
  },

  /** With no `usd`, it is the calls that are used up. */
  overDailyCap(cap: SharedCap, until: string, usd?: { spent: number; next: number }): Halt {
    const limit = usd
      ? `daily budget of ${dollars(cap.dailyBudget)} allows no further call: ${dollars(usd.spent)} is spent, and the ` +
        `next could cost up to ${dollars(usd.next)}`
      : `${formatCount(cap.dailyCalls)} daily calls are used up`;
    const reason =
      `The ${cap.monitorId ? "monitor" : "server"}'s ${limit}. ` +
      `The work goes on by itself on ${until.slice(0, 10)} at 00:00 UTC, or as soon as that cap is raised.`;
    return { ...paused(reason), code: "over_daily_cap", until };
  },

  noCredit({ spec, detail }: HaltContext): Halt {
    return paused(`${judgeOf(spec)} has no quota or credit left (${detail}). Add some, then resume the run.`);
  },

  dailyQuota({ spec, detail }: HaltContext): Halt {
    return paused(`${judgeOf(spec)} has used up its daily quota (${detail}). Resume the run once the quota resets.`);
  },

  longWait({ spec, detail }: HaltContext, milliseconds: number): Halt {
    const minutes = Math.ceil(milliseconds / 60_000);
    return paused(`${judgeOf(spec)} asks for a wait of ${minutes} minutes (${detail}). Resume the run after that.`);
  },

  silent(spec: JudgeSpec): Halt {
    return failed(
      `${judgeOf(spec)} gave no reply in ${DEADLINE_MINUTES} minutes. Check the server, then resume the run. ` +
        "If it answers one call at a time, start a run with a lower --concurrency.",
    );
  },

  failsAlike({ spec, detail }: HaltContext): Halt {
    return failed(
      `${judgeOf(spec)} answered none of its first questions, and ${MOST_ALIKE} failed alike (${detail}). ` +
        "Check the model's name and that it can answer in a JSON schema, then resume the run or start another.",
    );
  },

  stalled({ spec, detail }: HaltContext): Halt {
    return paused(
      `${judgeOf(spec)} has a rate limit that lets no call through in ${PATIENCE_MINUTES} minutes (${detail}). ` +
        "Check the account's quota, then resume the run.",
    );
  },
};
