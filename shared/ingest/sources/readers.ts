import type { Filters } from "../../core/model/run.js";
import { type Project, projectsOf, SOURCES, type SourceFields, type SourceKey } from "../../core/model/sources.js";
import { FieldError, UsageError } from "../../core/util/errors.js";
import type { CloudTraceApi } from "../cloud-trace/api.js";
import { cloudTrace } from "../cloud-trace/source.js";
import { langfuse } from "./langfuse.js";
import { phoenix } from "./phoenix.js";
import type { ProjectScores, SourceReader, Timing, Turn, TurnOutcome } from "./source-reader.js";
import type { HttpApi } from "./span-api/span-api.js";

/** Each source's client. */
export interface SourcePorts {
  cloudTrace: CloudTraceApi;
  langfuse: HttpApi;
  phoenix: HttpApi;
}

export const READERS: Record<SourceKey, SourceReader<SourcePorts>> = { cloudTrace, langfuse, phoenix };

export function readSource(ports: SourcePorts, project: Project, turn: Omit<Turn, "project">): Promise<TurnOutcome> {
  return READERS[project.source].readOn(ports, { ...turn, project: project.id });
}

export function scoresOf(ports: SourcePorts, { source, id, title }: Project, timing: Timing): ProjectScores {
  const { scores } = READERS[source];
  if (!scores) throw new Error(`Stored data is damaged: a run writes to ${title}, which takes no scores.`);
  return scores(ports, id, timing);
}

/** Throws unless they say which traces to read. */
export function checkSelection({ source, id, title }: Project, filters: Filters): void {
  const { pattern, example } = READERS[source].projectId;
  if (!pattern.test(id)) {
    throw new UsageError(`The ${title} project is not a project id. Give one such as ${example}.`);
  }
  if (filters.since === undefined && !filters.ids?.length) {
    throw new UsageError(
      `Say which traces to read from ${title}: give --since, such as --since 2w, or --id (in a request, filters.since or filters.ids).`,
    );
  }
}

/** As `projectOf`, for fields that come from outside. */
export function askedProject(fields: SourceFields, fieldPrefix = ""): Project | undefined {
  const [first, second] = projectsOf(fields);
  if (first && second)
    throw new FieldError(fieldPrefix + second.source, `Give only one of ${first.title} and ${second.title}.`);
  return first;
}

/** The name of the project to which a run writes its scores, if `field` asks for that. */
export function writeBackTo(
  project: Project | undefined,
  isAsked: boolean | undefined,
  field: string,
): string | undefined {
  if (!isAsked) return undefined;
  if (project?.takesScores) return project.name;
  const titles = Object.values(SOURCES).flatMap(({ title, takesScores }) => (takesScores ? [title] : []));
  throw new FieldError(field, `Scores can be written back only to traces that are read from ${titles.join(" or ")}.`);
}
