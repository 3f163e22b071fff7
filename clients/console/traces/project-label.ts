import { projectNamed } from "../../../shared/core/model/sources.js";

/** "Cloud Trace in my-project". */
export function projectLabel(name: string): string {
  const { title, id } = projectNamed(name);
  return `${title} in ${id}`;
}
