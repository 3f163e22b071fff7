import { FORMAT_VERSION } from "../../core/model/format.js";
import { addUsage, modelNameOf, NO_USAGE, type SharedCap } from "../../core/model/judge.js";
import type { Trial } from "../../core/model/trial.js";
import { unlessGone } from "../../core/storage/gone.js";
import { trialsFolder } from "../../core/storage/layout.js";
import { ConflictError } from "../../core/util/errors.js";
import { toJson } from "../../core/util/json.js";
import { countOf } from "../../core/wording/figures.js";
import { BlobAnswers } from "../../engine/files/blob-answers.js";
import { eachEvaluated } from "../../engine/files/each-evaluated.js";
import { hasResults } from "../../engine/files/result-files.js";
import type { Platform } from "../../engine/platform.js";
import { findCredentials } from "../../evaluate/judge/credentials.js";
import { type JobLedger, startJob, whyHalted } from "../../evaluate/judge/job.js";
import { PLACEHOLDER } from "../../ingest/masking/placeholder.js";
import { ASKS_OR_REFUSES } from "./by-code.js";
import { applyEdit, diffOf } from "./edit.js";
import { improve, MOST_ROUNDS } from "./improve.js";
import type { Plan } from "./plan.js";
import { type Pair, play } from "./play.js";
import { historyOf } from "./sites.js";
import { storeTrial } from "./stored.js";
import { hasFailed, talliesOf, verdictOf } from "./verdict.js";

/** With a greater share of replays unanswered there is no verdict. */
const MOST_ERRORS = 0.1;

type Ports = Pick<Platform, "blobs" | "catalog" | "state" | "clock" | "log" | "worker">;

interface Setting {
  /** Those of a server, for a trial that it pays for. */
  dailyCaps?: SharedCap[];
  /** For a budget that several trials share. */
  ledger?: JobLedger;
  signal?: AbortSignal;
  /** From 0 to 1. */
  onProgress?(share: number): void;
}

/** Replays the plan's cases with and without its edit, and stores the result as the cluster's. */
export async function runTrial(
  ports: Ports,
  plan: Plan,
  env: NodeJS.ProcessEnv,
  setting: Setting = {},
): Promise<Trial> {
  findCredentials(plan.model, env, roleOf(plan));
  if (plan.judge) findCredentials(plan.judge, env);
  try {
    const trial = await carryOut(ports, plan, env, setting);
    if (!trial.stopped) await storeTrial(ports, plan.run, trial);
    return trial;
  } finally {
    await discardIfErased(ports, plan);
  }
}

/** Where the judge's own model plays the agent, it goes by the judge's key. */
function roleOf({ model, judge }: Plan): "MODEL" | undefined {
  return model.provider === judge?.provider && model.url === judge.url && model.model === judge.model
    ? undefined
    : "MODEL";
}

async function carryOut(ports: Ports, plan: Plan, env: NodeJS.ProcessEnv, setting: Setting): Promise<Trial> {
  const { run, options, sites, practice, budget } = plan;
  const { signal, dailyCaps } = setting;
  const answers = new BlobAnswers(ports.blobs, `${trialsFolder(run.id)}answers/`);
  const job = startJob({ ...ports, answers }, env, {
    budget,
    ledger: setting.ledger,
    signal,
    shared: dailyCaps && { dailyCaps, catalog: ports.catalog },
  });
  const model = job.open(plan.model, options.judgeContext, roleOf(plan));
  const judge = plan.judge && job.open(plan.judge, options.judgeContext);
  const expected = 2 * plan.repeats * (sites.length + (1 + MOST_ROUNDS) * practice.length);
  let done = 0;
  const players = { model, judge, onReplay: () => setting.onProgress?.(++done / expected) };

  const improved = judge && practice.length > 0 ? await improve(plan, players, judge) : undefined;
  const edit = improved?.edit ?? plan.edit;
  const pairs = await play(plan, sites, edit, players);
  const [own, passing] = [pairs.filter(({ site }) => site.loss), pairs.filter(({ site }) => !site.loss)];

  const replays = pairs.flatMap(({ before, after }) => [...before, ...after]);
  const errors = replays.filter(({ outcome }) => outcome === "error");
  const unanswered = `${errors.length} of ${countOf(replays.length, "replay")} got no answer. ${errors[0]?.reason}`;
  const halt = job.halt && whyHalted(job.halt);
  const stopped = halt ?? (errors.length > MOST_ERRORS * replays.length ? unanswered : null);
  const { reason, ...verdict } = stopped
    ? { verdict: "unclear" as const, pValue: 1, reason: stopped }
    : verdictOf(own, passing);
  const recorded = pairs[0]?.site.definition;
  const diff = recorded ? diffOf(recorded, applyEdit(recorded, edit) ?? recorded) : "";
  return {
    formatVersion: FORMAT_VERSION,
    runId: run.id,
    clusterId: plan.cluster.id,
    time: new Date(ports.clock.now()).toISOString(),
    ...verdict,
    ...talliesOf(own),
    cases: own.length,
    heldOut: plan.heldOut,
    passing: { cases: passing.length, ...talliesOf(passing) },
    reasons: [
      reason,
      verdict.verdict === "not_reproduced" && whyNotReproduced(own),
      diff === "" && "The edit changes nothing.",
      ...notesOn(own, passing, judge !== null),
      !stopped && errors.length > 0 && unanswered,
      improved?.note,
      ...plan.notes,
    ].filter((note) => typeof note === "string"),
    edit: edit !== plan.edit ? "revised" : edit.changes.length > 0 ? "suggestion" : "own",
    diff,
    examples: examplesOf(own, passing),
    model: modelNameOf(plan.model),
    judge: plan.judge && modelNameOf(plan.judge),
    usage: addUsage(model.usage(), judge?.usage() ?? NO_USAGE),
    stopped,
  };
}

function whyNotReproduced(own: Pair[]): string {
  const sites = own.map(({ site }) => site);
  const causes = [
    "the mistake is rare and needs more repeats",
    "the agent runs with another model, temperature or context than the replay has",
    sites.some((site) => PLACEHOLDER.test(toJson(historyOf(site)))) && "masking changed what the agent sees",
    sites.some((site) => site.case.gaps.length > 0) && "parts of the conversations are not on record",
    sites.some(({ check }) => !check) && "the judge was wrong to find it",
  ];
  return `It may be that ${causes.filter(Boolean).join(", or that ")}.`;
}

function notesOn(own: Pair[], passing: Pair[], isJudged: boolean): (string | false)[] {
  const after = own.flatMap((pair) => pair.after);
  const unread = after.filter(({ reason }) => reason === ASKS_OR_REFUSES.reason).length;
  const open = after.filter(({ outcome }) => outcome === "open").length - unread;
  const other = after.filter(({ outcome }) => outcome === "other_fault").length;
  const control = talliesOf(passing).before;
  return [
    2 * control.failed > control.of &&
      "The unchanged agent failed most replays of the cases that had passed, so harm to them could go unseen.",
    !isJudged &&
      after.some(({ outcome, isReply }) => outcome === "fine" && isReply) &&
      "Checks cannot tell whether a reply serves the user. Read the answers, or try it with a judge.",
    unread > 0 &&
      `With the edit, the agent replied in place of the call in ${countOf(unread, "replay")}. Checks cannot tell a fair question from a refusal, so try it with a judge.`,
    other > 0 && `With the edit, ${countOf(other, "replay")} failed in another way than by the mistake.`,
    open > 0 &&
      `With the edit, ${countOf(open, "replay")} ended before the mistake could be made, and cannot count as cured. Only the running agent can show what follows.`,
  ];
}

/** One that was cured, one that was not, and one that was broken, where there are such. */
function examplesOf(own: Pair[], passing: Pair[]): Trial["examples"] {
  const failures = (replays: Pair["before"]): number => replays.filter(hasFailed).length;
  const shown = ({ outcome, reason, answer }: Pair["before"][number]): Trial["examples"][number]["before"] => ({
    outcome,
    reason,
    answer,
  });
  const broken = passing.find(({ before, after }) => failures(after) > failures(before));
  const cured = own.find(({ before, after }) => failures(before) > 0 && after.every((r) => r.outcome === "fine"));
  const uncured = own.find(({ after }) => after.some(({ outcome }) => outcome !== "fine"));
  return [cured ?? (uncured ? undefined : own[0]), uncured, broken].flatMap((pair) => {
    if (!pair) return [];
    const hadPassed = !pair.site.loss;
    const before = pair.before.find((replay) => hasFailed(replay) !== hadPassed) ?? pair.before[0];
    const after = pair.after.find(hasFailed) ?? pair.after.find(({ outcome }) => outcome !== "fine") ?? pair.after[0];
    return before && after
      ? [{ caseId: pair.site.case.id, hadPassed, before: shown(before), after: shown(after) }]
      : [];
  });
}

/** An erasure that came while the trial ran has missed what was stored since. */
async function discardIfErased({ blobs, state }: Ports, { run, sites, practice }: Plan): Promise<void> {
  const ids = new Set([...sites, ...practice].map((site) => site.case.id));
  async function areWhole(): Promise<boolean> {
    for await (const each of eachEvaluated(blobs, run, { ids })) if (each.case.deleted) return false;
    return true;
  }
  const current = await state.getRun(run.id);
  if (current && hasResults(current) && (await unlessGone(areWhole()))) return;
  await blobs.deleteFolder(trialsFolder(run.id));
  throw new ConflictError("Cases were deleted while they were being replayed, so the trial was discarded.");
}
