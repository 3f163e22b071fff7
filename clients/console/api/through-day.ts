const DAY = /^(\d{4})[-/](\d\d)[-/](\d\d)$/;

/** The API's `until` is exclusive, while a person who ends a range on a date means all of that day. */
export function throughDay(until: string | undefined): string | undefined {
  const day = DAY.exec(until?.trim() ?? "")
    ?.slice(1)
    .join("-");
  const start = new Date(day ?? Number.NaN);
  // A date that does not exist is left for the server to refuse.
  if (!day || !start.toJSON()?.startsWith(day)) return until;
  return new Date(start.getTime() + 86_400_000).toISOString().slice(0, 10);
}
