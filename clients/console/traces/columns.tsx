import type { Scope } from "../../../shared/core/model/case.js";
import { formatCount } from "../../../shared/core/wording/figures.js";
import { Badge } from "../../../shared/ui/components/badge.js";
import type { Column } from "../../../shared/ui/components/table.js";
import { RowLink } from "../components/data-table.js";
import { TimeAgo } from "../components/time.js";
import { links } from "../shell/links.js";
import { durationOf, type Stored } from "./figures.js";
import { StoredOutcome } from "./stored-outcome.js";

export const SCOPE_TITLES: Record<Scope, string> = { session: "Session", trace: "Trace" };

const TURNS: Column<Stored> = { title: "Turns", kind: "number", cell: ({ turns }) => formatCount(turns) };

export function columnsOf(scope: Scope): Column<Stored>[] {
  return [
    {
      title: SCOPE_TITLES[scope],
      kind: "main",
      cell: ({ id, caseId, preview, agent, agentVersion, ...row }) => (
        <div class="stored-name">
          <p class="one-line">
            <RowLink href={links.trace(scope, id)}>{preview || "No user message"}</RowLink>
          </p>
          <p class="one-line muted small">
            {agent && <bdi>{agent}</bdi>} {agentVersion && <bdi class="name">{agentVersion}</bdi>}{" "}
            <bdi class="mono">{caseId}</bdi> {"simulated" in row && <Badge>Simulated</Badge>}
          </p>
        </div>
      ),
    },
    { title: "Outcome", cell: (row) => <StoredOutcome row={row} /> },
    ...(scope === "session" ? [TURNS] : []),
    {
      title: "Tool errors",
      kind: "number",
      cell: ({ toolErrors }) => <span class={toolErrors > 0 ? "text-bad" : "muted"}>{formatCount(toolErrors)}</span>,
    },
    { title: "Duration", kind: "number", cell: (row) => durationOf(row) ?? "–" },
    {
      title: "Tokens",
      kind: "number",
      cell: ({ inputTokens, outputTokens }) =>
        inputTokens === null || outputTokens === null ? "–" : formatCount(inputTokens + outputTokens),
    },
    { title: "Time", cell: ({ time }) => <TimeAgo time={time} /> },
  ];
}

export interface Ticks {
  ids: ReadonlySet<string>;
  onChange(ids: ReadonlySet<string>): void;
}

/** What cannot be evaluated cannot be ticked. */
export function tickColumn({ ids, onChange }: Ticks, rows: Stored[]): Column<Stored> {
  const box = (label: string, own: string[]) => {
    const ticked = own.filter((id) => ids.has(id)).length;
    return (
      <input
        type="checkbox"
        aria-label={label}
        disabled={own.length === 0}
        checked={ticked > 0 && ticked === own.length}
        indeterminate={ticked > 0 && ticked < own.length}
        onChange={({ currentTarget: { checked } }) =>
          onChange(new Set(checked ? [...ids, ...own] : [...ids].filter((id) => !own.includes(id))))
        }
      />
    );
  };
  const usable = (some: Stored[]): string[] => some.filter(({ problem }) => !problem).map(({ id }) => id);
  return {
    title: "Tick",
    kind: "control",
    header: box("Tick all on this page", usable(rows)),
    cell: (row) => box(`Tick ${row.caseId}`, usable([row])),
  };
}
