// A monitor's settings as a form holds them: numbers stay text while they are typed.
import type { Scope } from "../../../shared/core/model/case.js";
import type { MonitorEdit, MonitorFilters, MonitorSettings } from "../../../shared/core/model/monitor.js";
import { percentOf } from "./wording.js";

export const FILTERS = ["seconds", "tokens", "turns", "toolErrors"] as const;
export const UNITS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };

export interface Bounds {
  min: string;
  max: string;
}

export interface Period {
  amount: string;
  unit: keyof typeof UNITS;
}

export interface Draft extends Record<keyof MonitorFilters, Bounds> {
  name: string;
  scope: Scope;
  metrics: string[] | null;
  percent: string;
  cap: string;
  ratingName: string;
  badValues: string;
  writeBack: boolean;
  dailyBudget: string;
  dailyCalls: string;
  idle: Period;
  every: Period;
  alertAfter: Period;
}

/** Metrics are left out, since two people's ticks are merged. */
const TITLES: Record<Exclude<keyof Draft, "metrics">, string> = {
  name: "the name",
  scope: "the scope",
  seconds: "the filter on duration",
  tokens: "the filter on tokens",
  turns: "the filter on turns",
  toolErrors: "the filter on tool errors",
  percent: "the sampling rate",
  cap: "the cap per cycle",
  ratingName: "the rating",
  badValues: "the bad values",
  writeBack: "whether scores are written back",
  dailyBudget: "the daily budget",
  dailyCalls: "the daily calls",
  idle: "the idle time",
  every: "how often it looks",
  alertAfter: "the time until a silence alert",
};

export function draftOf({ name, scope, metrics, filters, badRatings, ...settings }: MonitorSettings): Draft {
  const bounds = (filter: keyof MonitorFilters): Bounds => ({
    min: String(filters[filter]?.min ?? ""),
    max: String(filters[filter]?.max ?? ""),
  });
  return {
    name,
    scope,
    metrics,
    seconds: bounds("seconds"),
    tokens: bounds("tokens"),
    turns: bounds("turns"),
    toolErrors: bounds("toolErrors"),
    percent: String(percentOf(settings.samplingRate)),
    cap: String(settings.cap),
    ratingName: badRatings?.name ?? "",
    badValues: badRatings?.values.join(", ") ?? "",
    writeBack: settings.writeBack,
    dailyBudget: String(settings.dailyBudget),
    dailyCalls: String(settings.dailyCalls),
    idle: periodOf(settings.idleSeconds),
    every: periodOf(settings.everySeconds),
    alertAfter: periodOf(settings.alertAfterSeconds),
  };
}

export function settingsOf(draft: Draft): MonitorEdit {
  const numberOf = (text: string): number | undefined => (text === "" ? undefined : Number(text));
  const filters = FILTERS.flatMap((filter) => {
    const { min, max } = draft[filter];
    return min || max ? [[filter, { min: numberOf(min), max: numberOf(max) }]] : [];
  });
  return {
    name: draft.name.trim() || undefined,
    scope: draft.scope,
    metrics: draft.metrics,
    filters: Object.fromEntries(filters),
    samplingRate: Number((Number(draft.percent) / 100).toPrecision(12)),
    cap: Number(draft.cap),
    badRatings: badRatingsOf(draft),
    writeBack: draft.writeBack,
    dailyBudget: Number(draft.dailyBudget),
    dailyCalls: Number(draft.dailyCalls),
    idleSeconds: secondsOf(draft.idle),
    everySeconds: secondsOf(draft.every),
    alertAfterSeconds: secondsOf(draft.alertAfter),
  };
}

/**
 * What a person changed between two drafts, as an edit of the monitor as it is now. Someone else may have saved it
 * meanwhile, and a setting, filter or metric that this person left alone stays as they made it.
 */
export function changesOf(before: Draft, after: Draft, current: MonitorSettings, defaults: string[]): MonitorEdit {
  const [old, wanted] = [settingsOf(before), settingsOf(after)];
  const changes: MonitorEdit = changedIn(old, wanted);
  if (changes.filters) changes.filters = { ...current.filters, ...changedIn(old.filters ?? {}, changes.filters) };
  if (changes.badRatings && old.badRatings && current.badRatings)
    changes.badRatings = { ...current.badRatings, ...changedIn(old.badRatings, changes.badRatings) };
  if (changes.metrics && current.metrics) {
    const [had, has] = [old.metrics ?? defaults, changes.metrics];
    const kept = current.metrics.filter((name) => has.includes(name) || !had.includes(name));
    changes.metrics = [...new Set([...kept, ...has.filter((name) => !had.includes(name))])];
  }
  return changes;
}

/** The settings that a person changed, and that someone else has set otherwise since the person saw them. */
export function conflictsOf(before: Draft, after: Draft, seen: Draft, current: Draft): string[] {
  const [theirs, differing] = [changedIn(seen, current), changedIn(after, current)];
  const mine = changedIn(before, after);
  return Object.entries(TITLES).flatMap(([key, title]) =>
    key in mine && key in theirs && key in differing ? title : [],
  );
}

/** A field that is gone is there as undefined. */
function changedIn<Fields extends object>(old: Fields, wanted: Fields): Partial<Fields> {
  const keys = Object.keys({ ...old, ...wanted }) as (keyof Fields)[];
  const changed = keys.filter((key) => JSON.stringify(old[key]) !== JSON.stringify(wanted[key]));
  return Object.fromEntries(changed.map((key) => [key, wanted[key]])) as Partial<Fields>;
}

function badRatingsOf({ ratingName, badValues }: Draft): MonitorSettings["badRatings"] {
  const name = ratingName.trim().replace(/^feedback\./, "");
  const values = badValues.split(",").flatMap((value) => value.trim() || []);
  return name === "" && values.length === 0 ? null : { name, values };
}

/** In the largest unit that holds it whole. */
function periodOf(seconds: number): Period {
  const unit = (Object.keys(UNITS) as Period["unit"][]).find((each) => seconds % UNITS[each] === 0) ?? "seconds";
  return { amount: String(seconds / UNITS[unit]), unit };
}

function secondsOf({ amount, unit }: Period): number {
  return Math.round(Number(amount) * UNITS[unit]);
}
