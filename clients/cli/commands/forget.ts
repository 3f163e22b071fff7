import { FORMAT_VERSION } from "../../../shared/core/model/format.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import { type Forgotten, forget as forgetSubject } from "../../../shared/live/erase/forget.js";
import type { Subject } from "../../../shared/live/erase/subject.js";
import type { BackendFlags } from "../../backends/backend.js";
import { EXIT } from "../exit-codes.js";
import { plain } from "../terminal/plain.js";
import { table } from "../terminal/table.js";
import { withBackend } from "../with-backend.js";

interface ForgetFlags extends BackendFlags {
  user?: string[];
  session?: string[];
  dryRun?: boolean;
  json?: boolean;
}

const OUTCOMES: Record<Forgotten["runs"][number]["outcome"], string> = {
  erased: "keeps its other cases",
  sealed: "keeps its other cases, and can no longer be resumed",
  deleted: "is deleted with its judge answers, since it had no results yet",
};

const NOTHING: Record<Subject["kind"], string> = {
  user: "Nothing stored is of that user. A user is known by the attribute user.id or user_id; without it, give --session.",
  session: "Nothing stored is of that session.",
};

const LEFT = [
  "The runs keep the cases' ids, times, scores and loss patterns, so that their totals add up.",
  "Not reached: the input files or the tracing service (with any diagnosis that was written back there), from which a new run would read it again; copies made by --out, " +
    "exports and backups; and what a judge's provider keeps.",
];

export async function forget(flags: ForgetFlags): Promise<void> {
  const subject: Subject = flags.user
    ? { kind: "user", ids: flags.user }
    : { kind: "session", ids: flags.session ?? [] };
  if (subject.ids.length === 0) throw new UsageError("Say whose content to remove, with --user ID or --session ID.");
  if (subject.ids.some((id) => id.trim() === "")) throw new UsageError(`--${subject.kind} is empty. Give an id.`);
  const { dryRun = false } = flags;
  const forgotten = await withBackend(flags, async ({ platform, isInterrupted, assertMayChange }) => {
    if (!dryRun) await assertMayChange?.("lossmap forget");
    return forgetSubject(platform, subject, { dryRun, isInterrupted });
  });
  if (flags.json) console.log(JSON.stringify({ formatVersion: FORMAT_VERSION, dryRun, ...forgotten }, null, 2));
  else console.log([...found(subject, forgotten, dryRun), ...forgotten.busy.map(stillBusy)].join("\n"));
  if (forgotten.busy.length > 0 && !dryRun) process.exitCode = EXIT.incomplete;
}

function found({ kind }: Subject, { traces, ratings, simulations, runs, busy }: Forgotten, dryRun: boolean): string[] {
  if (traces + ratings + simulations + runs.length === 0)
    return [busy.length > 0 ? "Nothing was found outside the runs below." : NOTHING[kind]];
  const rows = runs.map(({ id, name, cases, outcome }) => [id, plain(name), formatCount(cases), OUTCOMES[outcome]]);
  return [
    `${dryRun ? "Would remove" : "Removed"} ${countOf(traces, "stored trace")}, and the content in ${countOf(runs.length, "run")}.`,
    ...(ratings > 0 ? [`So ${dryRun ? "would go" : "went"} ${countOf(ratings, "rating")}.`] : []),
    ...(simulations > 0
      ? [`So ${dryRun ? "would go" : "went"} ${countOf(simulations, "unfinished simulation")}.`]
      : []),
    ...(runs.length > 0 ? ["", table(["Id", "Name", "Cases", "The run"], rows)] : []),
    "",
    ...LEFT,
    ...runs.flatMap(({ output }) => (output ? `The copy in ${plain(output)} is not changed.` : [])),
  ];
}

function stillBusy({ id, name }: Forgotten["busy"][number]): string {
  return `${plain(name)} (run ${id}) is under way and may hold the content. Ask again once it has ended.`;
}
