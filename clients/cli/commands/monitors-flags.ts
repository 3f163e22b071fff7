/** Turns the flags of `monitors create` and `edit` into settings. */
import parseDuration from "parse-duration";
import type { Scope } from "../../../shared/core/model/case.js";
import { type MonitorEdit, type MonitorFilters, monitorEditSchema } from "../../../shared/core/model/monitor.js";
import { MAX_CAP } from "../../../shared/core/model/monitor-defaults.js";
import { UsageError } from "../../../shared/core/util/errors.js";
import { DURATION } from "../../../shared/core/util/time.js";

export interface SettingFlags {
  name?: string;
  scope?: Scope;
  duration?: string;
  tokens?: string;
  turns?: string;
  toolErrors?: string;
  rate?: string;
  cap?: number;
  badRating?: string;
  writeBack?: boolean;
  dailyBudget?: number;
  dailyCalls?: number;
  idle?: string;
  every?: string;
  alertAfter?: string;
}

const TAKES: Record<string, string> = {
  name: "--name takes 1 to 100 characters.",
  samplingRate: "--rate takes a share above 0 and up to 1, such as 0.1, or a percentage, such as 10%.",
  cap: `--cap takes a number from 1 to ${MAX_CAP}.`,
  badRatings: "--bad-rating takes a name and up to 20 bad values, such as thumbs=down or stars=1,2, or none.",
  idleSeconds: "--idle takes a time from 1s to 1d with its unit, such as 30m.",
  everySeconds: "--every takes a time from 1s to 1d with its unit, such as 10m.",
  alertAfterSeconds: "--alert-after takes a time from 1m to 30d with its unit, such as 12h.",
};

const NUMBER = /^\d*\.?\d+$/;

/** A filter that no flag names stays as it is in `filters`. */
export function settingsOf(flags: SettingFlags, filters: MonitorFilters): MonitorEdit {
  const timeOf = (text?: string): number | undefined => (text === undefined ? undefined : Math.round(secondsOf(text)));
  const { data, error } = monitorEditSchema.safeParse({
    name: flags.name,
    scope: flags.scope,
    filters: {
      seconds: rangeOf("--duration", flags.duration, filters.seconds),
      tokens: rangeOf("--tokens", flags.tokens, filters.tokens),
      turns: rangeOf("--turns", flags.turns, filters.turns),
      toolErrors: rangeOf("--tool-errors", flags.toolErrors, filters.toolErrors),
    },
    samplingRate: flags.rate === undefined ? undefined : shareOf(flags.rate),
    cap: flags.cap,
    badRatings: flags.badRating === undefined ? undefined : badRatingsOf(flags.badRating),
    writeBack: flags.writeBack,
    dailyBudget: flags.dailyBudget,
    dailyCalls: flags.dailyCalls,
    idleSeconds: timeOf(flags.idle),
    everySeconds: timeOf(flags.every),
    alertAfterSeconds: timeOf(flags.alertAfter),
  });
  if (error) throw new UsageError(error.issues.map(({ path, message }) => TAKES[String(path[0])] ?? message).join(" "));
  return data;
}

function badRatingsOf(text: string): MonitorEdit["badRatings"] {
  if (text.trim().toLowerCase() === "none") return null;
  const [name = "", ...rest] = text.replace(/^feedback\./, "").split("=");
  return { name, values: rest.join("=").split(",") };
}

function numberOf(text: string): number {
  return NUMBER.test(text.trim()) ? Number(text) : Number.NaN;
}

function shareOf(text: string): number {
  return text.trim().endsWith("%") ? numberOf(text.trim().slice(0, -1)) / 100 : numberOf(text);
}

/** A bare number could be seconds or minutes, so only 0 goes without a unit. */
function secondsOf(text: string): number {
  if (numberOf(text) === 0) return 0;
  return (DURATION.test(text.trim()) ? parseDuration(text, "s") : null) ?? Number.NaN;
}

function rangeOf(flag: string, text: string | undefined, current: MonitorFilters["turns"]): MonitorFilters["turns"] {
  if (text === undefined) return current;
  if (text.trim().toLowerCase() === "any") return undefined;
  const [read, low, high] = flag === "--duration" ? [secondsOf, "30s", "5m"] : [countOf, "2", "8"];
  const ends = text.split("..").map((end) => (end.trim() === "" ? undefined : read(end)));
  const [min, max] = [ends[0], ends.at(-1)];
  if (ends.length > 2 || ends.some(Number.isNaN) || (min ?? max) === undefined) {
    throw new UsageError(
      `${flag} takes a range, such as ${low}..${high}, ${low}.. or ..${high}, or any; not "${text}".`,
    );
  }
  if ((min ?? 0) > (max ?? Number.POSITIVE_INFINITY))
    throw new UsageError(`${flag} ${text} holds nothing. Give the lower end first.`);
  return { min, max };
}

/** Whole numbers, also as 10,000 or 10k. */
function countOf(text: string): number {
  const [, digits, thousands] = /^(\d+|\d{1,3}(?:[,_]\d{3})+)(k?)$/i.exec(text.trim()) ?? [];
  return Number(digits?.replace(/\D/g, "")) * (thousands ? 1000 : 1);
}
