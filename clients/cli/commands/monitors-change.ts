import { type Alert, type Monitor, type MonitorEdit, newMonitorSchema } from "../../../shared/core/model/monitor.js";
import { fieldsOf, projectInFlags, SOURCES, type SourceFlags } from "../../../shared/core/model/sources.js";
import { FieldError, UsageError } from "../../../shared/core/util/errors.js";
import { countOf, shellWord } from "../../../shared/core/wording/figures.js";
import { inField } from "../../../shared/engine/runs/fields.js";
import { chooseMetrics } from "../../../shared/evaluate/config/choose-metrics.js";
import { readConfig } from "../../../shared/evaluate/config/read-config.js";
import {
  createMonitor,
  deleteMonitor,
  dismissAlerts,
  editMonitor,
  pauseMonitor,
  resumeMonitor,
} from "../../../shared/live/monitors/manage.js";
import type { Backend, BackendFlags } from "../../backends/backend.js";
import { plain } from "../terminal/plain.js";
import { withBackend } from "../with-backend.js";
import { withMonitor } from "./monitors-find.js";
import { type SettingFlags, settingsOf } from "./monitors-flags.js";
import { formatSettings } from "./monitors-format.js";

type Flags = BackendFlags & SettingFlags & { metrics?: string[]; config?: string; json?: boolean };

const FLAG_OF: Record<string, string> = {
  name: "--name",
  agent: "--agent",
  metrics: "--metrics",
  writeBack: "--write-back",
  ...Object.fromEntries(Object.entries(SOURCES).map(([key, { flag }]) => [`${key}.project`, flag])),
};

export async function create(flags: Flags & SourceFlags & { agent: string }): Promise<void> {
  const project = projectInFlags(flags);
  const settings = { ...settingsOf(flags, {}), metrics: await metricsOf(flags) };
  const { data, error } = newMonitorSchema.safeParse({ ...settings, agent: flags.agent, ...fieldsOf(project, null) });
  if (error) inFlag(new FieldError(error.issues[0]?.path.join(".") ?? "", "It is empty or too long."));
  const start = async (backend: Backend): Promise<void> => {
    const monitor = await createMonitor(backend.catalog, data, Date.now()).catch(inFlag);
    print(monitor, flags);
    if (flags.json || flags.cloud !== undefined) return;
    const source = project ? ["--allow-project", project.name] : [];
    const serve = ["lossmap", "serve", ...backend.flags, ...source].map(shellWord).join(" ");
    console.log(`\nIt works, with the server's judge, while this runs: ${serve}`);
  };
  await withBackend(flags, start, { create: true });
}

export function edit(name: string, flags: Flags): Promise<void> {
  return withMonitor(name, flags, async ({ id, filters }, { catalog }) => {
    const settings = { ...settingsOf(flags, filters), metrics: await metricsOf(flags) };
    print(await editMonitor(catalog, id, settings).catch(inFlag), flags);
  });
}

export function pause(name: string, flags: BackendFlags): Promise<void> {
  return withMonitor(name, flags, async (monitor, { catalog }) => {
    await pauseMonitor(catalog, monitor.id, Date.now());
    console.log(`Paused ${plain(monitor.name)}. Sessions that finish meanwhile are seen when it is resumed.`);
  });
}

export function resume(name: string, flags: BackendFlags): Promise<void> {
  return withMonitor(name, flags, async (monitor, { catalog }) => {
    await resumeMonitor(catalog, monitor.id, Date.now());
    console.log(
      monitor.state === "paused" ? `Resumed ${plain(monitor.name)}.` : `${plain(monitor.name)} is not paused.`,
    );
  });
}

export function dismiss(name: string, flags: BackendFlags & { metric?: string }): Promise<void> {
  return withMonitor(name, flags, async (monitor, { catalog }) => {
    const meant = monitor.alerts.filter(({ fall }) => flags.metric === undefined || fall?.metric === flags.metric);
    const isMeant = (alert: Alert): boolean => meant.some(({ id }) => id === alert.id);
    await dismissAlerts(catalog, monitor.id, isMeant, Date.now());
    console.log(meant.length > 0 ? `Dismissed ${countOf(meant.length, "alert")}.` : "No such alert is open.");
  });
}

export function remove(name: string, flags: BackendFlags): Promise<void> {
  return withMonitor(name, flags, async (monitor, backend) => {
    await deleteMonitor(backend, monitor.id, Date.now());
    console.log(`Deleted ${plain(monitor.name)}. Its runs stay until they are 30 days old.`);
  });
}

/** Only a deployment knows its custom metrics, so there `--config` must name the file that it was built with. */
async function metricsOf(flags: Flags): Promise<MonitorEdit["metrics"]> {
  const names = flags.metrics?.flatMap((list) => list.split(",")).filter((name) => name.trim() !== "");
  if (!names) return undefined;
  if (names.length === 0) throw new UsageError("--metrics names no metric. Give some, or default.");
  if (names.join() === "default") return null;
  const config = await readConfig(flags.config, process.cwd());
  try {
    return chooseMetrics(names, config).metrics;
  } catch (error) {
    throw inField("--metrics", error);
  }
}

function inFlag(error: unknown): never {
  throw error instanceof FieldError ? new FieldError(FLAG_OF[error.field] ?? error.field, error.problem) : error;
}

function print(monitor: Monitor, { json }: Flags): void {
  console.log(json ? JSON.stringify(monitor, null, 2) : formatSettings(monitor));
}
