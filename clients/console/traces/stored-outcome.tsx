import type { JSX } from "preact";
import { Badge, OutcomeBadge } from "../../../shared/ui/components/badge.js";
import { storedOutcome } from "../../../shared/ui/outcome.js";
import type { Stored } from "./figures.js";

/** The gravest of its latest scores. */
export function StoredOutcome({ row }: { row: Stored }): JSX.Element {
  const [outcome, problem] = [storedOutcome(row), row.problem];
  if (outcome) return <OutcomeBadge outcome={outcome} />;
  if (!problem) return <span class="muted small">Not evaluated</span>;
  return (
    <Badge tone="warn" title={problem.reason}>
      Cannot be evaluated
    </Badge>
  );
}
