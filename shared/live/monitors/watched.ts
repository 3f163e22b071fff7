// Which stored sessions a monitor watches. The console's form goes by it too.

import type { Monitor } from "../../core/model/monitor.js";
import { describeProject, type Project, projectOf } from "../../core/model/sources.js";
import type { StoredSession } from "../../core/model/stored.js";

type Provenance = Pick<StoredSession, "origin" | "project">;

/** So many of an agent's newest sessions say how its traces come. */
export const TELLING_SESSIONS = 50;

function comesFrom(watched: Project | undefined, { origin, project }: Provenance): boolean {
  return watched ? project === watched.name : origin === "otlp";
}

/** An upload, or an import of the past, says nothing of how the agent does now. */
export function isWatched(monitor: Monitor, session: StoredSession): boolean {
  const watched = projectOf(monitor);
  return comesFrom(watched, session) && (!watched || session.time >= monitor.createdAt);
}

/** Null unless the agent has sessions, and they all come in another way than the monitor watches. */
export function whyUnwatched(watched: Project | undefined, newest: Provenance[]): string | null {
  if (newest.length === 0 || newest.some((session) => comesFrom(watched, session))) return null;
  const remedy = "To score the stored ones, start an evaluation.";
  return watched
    ? `None of this agent's newest sessions came from ${describeProject(watched)}, which is all that the monitor watches. ${remedy}`
    : `This agent's newest sessions were all uploaded or imported, and the monitor watches only what arrives by OTLP. ${remedy}`;
}
