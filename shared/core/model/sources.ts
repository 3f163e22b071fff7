/**
 * The services from which a run, a monitor or an import reads a project's traces. Flags, request fields and wording
 * come from this table, and each row has a reader in ingest/sources/readers.ts.
 */

interface SourceNames {
  title: string;
  flag: string;
  /** Everything that is read, where that is more than the title says. */
  services: string;
  /** Sets its projects apart wherever one text names a project: in allowed projects, imports and stored sessions. */
  prefix: string;
  /** Scores and diagnoses can be written back to its traces. */
  takesScores: boolean;
}

/** The key is the name of its field in run options, requests, monitors and the SDK. */
export const SOURCES = {
  cloudTrace: {
    title: "Cloud Trace",
    flag: "--cloud-trace",
    services: "Cloud Trace and Cloud Logging",
    prefix: "",
    takesScores: false,
  },
  langfuse: { title: "Langfuse", flag: "--langfuse", services: "Langfuse", prefix: "langfuse:", takesScores: true },
  phoenix: { title: "Phoenix", flag: "--phoenix", services: "Phoenix", prefix: "phoenix:", takesScores: true },
} satisfies Record<string, SourceNames>;

export type SourceKey = keyof typeof SOURCES;
const SOURCE_KEYS = Object.keys(SOURCES) as SourceKey[];

/** A project in one of the sources. */
export interface Project extends SourceNames {
  source: SourceKey;
  /** What the source calls it. */
  id: string;
  /** With the prefix. */
  name: string;
}

export type SourceFlags = Partial<Record<SourceKey, string>>;
export type SourceFields = Partial<Record<SourceKey, { project: string } | null>>;

export function bySource<Value>(make: (names: SourceNames, key: SourceKey) => Value): Record<SourceKey, Value> {
  return Object.fromEntries(SOURCE_KEYS.map((key) => [key, make(SOURCES[key], key)])) as Record<SourceKey, Value>;
}

export function projectsOf(fields: SourceFields): Project[] {
  return SOURCE_KEYS.flatMap((source) => (fields[source] ? projectIn(source, fields[source].project) : []));
}

/** The project that run options, a request or a monitor reads, if any. `askedProject` has refused a second one. */
export function projectOf(fields: SourceFields): Project | undefined {
  return projectsOf(fields)[0];
}

export function projectNamed(name: string): Project {
  const source = SOURCE_KEYS.find((key) => SOURCES[key].prefix && name.startsWith(SOURCES[key].prefix)) ?? "cloudTrace";
  return projectIn(source, name.slice(SOURCES[source].prefix.length));
}

/** The names in a list of allowed projects. A name with a prefix may have spaces, so only a comma ends it. */
export function projectNamesIn(list: string): string[] {
  const names = list.split(",").map((name) => name.trim());
  return names.flatMap((name) => (projectNamed(name).prefix ? name : name.split(/\s+/))).filter(Boolean);
}

export function projectInFlags(flags: SourceFlags): Project | undefined {
  return projectOf(bySource((_, key) => (flags[key] === undefined ? null : { project: flags[key].trim() })));
}

/** The inverse of `projectOf`. Each other source's field is `unset`. */
export function fieldsOf<Unset extends null | undefined>(
  project: Project | undefined,
  unset: Unset,
): Record<SourceKey, { project: string } | Unset> {
  return bySource((_, key) => (project?.source === key ? { project: project.id } : unset));
}

/** "files, conversations, cloudTrace, langfuse or phoenix". */
export function orSources(...others: string[]): string {
  const all = [...others, ...SOURCE_KEYS];
  return `${all.slice(0, -1).join(", ")} or ${all.at(-1)}`;
}

function projectIn(source: SourceKey, id: string): Project {
  return { ...SOURCES[source], source, id, name: SOURCES[source].prefix + id };
}

/** "Cloud Trace in my-project". */
export function describeProject({ title, id }: Project): string {
  return `${title} in ${id}`;
}
