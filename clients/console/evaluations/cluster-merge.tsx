import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AgentCause, CauseTotals } from "../../../shared/core/model/causes.js";
import { countOf, formatCount } from "../../../shared/core/wording/figures.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { Sentence } from "../../../shared/ui/components/sentence.js";
import { describeRated, describeScored, NOUNS } from "../agents/counts.js";
import { cache } from "../api/cache.js";
import { api, call } from "../api/client.js";
import { type Action, useAction } from "../api/hooks.js";
import { FormDialog } from "../components/dialog.js";
import { SelectField } from "../components/fields.js";

export type Target = Pick<AgentCause, "id" | "title" | "dismissed" | "cases"> & Partial<Pick<AgentCause, "rated">>;

interface Props {
  id: string;
  /** Undefined for a cluster that nobody has touched and that has no case in the period. */
  cause: AgentCause | undefined;
  totals: CauseTotals;
  onClose(): void;
}

type Counting = "stops" | "starts" | undefined;

function countingOf(wasDismissed: boolean, willBe: boolean): Counting {
  return wasDismissed === willBe ? undefined : willBe ? "stops" : "starts";
}

/** If someone has meanwhile changed its merge or what counts, the server refuses, and the dialog then shows it. */
function useMerge(id: string, from: string | null, into: string | null, counting: Counting): Action<void> {
  return useAction(() =>
    call(api.clusters[":id"].merge.$post, { param: { id }, json: { into, from, keepCounting: !counting } }).catch(
      async (error: unknown) => {
        await cache.invalidateQueries();
        throw error;
      },
    ),
  );
}

export function MergeDialog({ id, cause, totals, targets, onClose }: Props & { targets: Target[] }): JSX.Element {
  const [into, setInto] = useState("");
  const target = targets.find((each) => each.id === into);
  const counting = target && countingOf(cause?.dismissed ?? false, target.dismissed);
  const merge = useMerge(id, null, into, counting);
  const options = targets.map(({ id, title, cases, dismissed, rated }) => ({
    value: id,
    label: `${title.replaceAll("`", "")} (${dismissed ? "not a failure" : rated ? describeRated(rated) : countOf(cases, NOUNS[totals.kind])})`,
  }));
  const followers = cause?.parts ? ` The ${countOf(cause.parts, "cluster")} that it holds will follow it.` : "";
  return (
    <FormDialog title="Merge this cluster" action={merge} submit="Merge" onClose={onClose}>
      {cause && (
        <p dir="auto">
          <Sentence text={cause.title} />
        </p>
      )}
      <SelectField
        name="into"
        label="Into"
        hint={`The list of causes and later evaluations count the two as one. You can undo it.${followers}`}
        required
        options={[{ value: "", label: targets.length > 0 ? "Choose…" : "This agent has no other cluster" }, ...options]}
        value={into}
        onChange={setInto}
      />
      {counting && (
        <Consequence
          key={into}
          {...{ counting, cause, totals }}
          because={`${counting === "stops" ? "That cluster is" : "This cluster is, and that one is not,"} marked as not a failure.`}
        />
      )}
    </FormDialog>
  );
}

export function UnmergeDialog({ id, cause, totals, onClose }: Props): JSX.Element {
  const into = cause?.mergedInto;
  const counting = cause && into ? countingOf(into.dismissed, cause.dismissed) : undefined;
  const part = useMerge(id, into?.id ?? null, null, counting);
  return (
    <FormDialog title="Undo this merge" action={part} submit="Undo the merge" onClose={onClose}>
      {cause && into && (
        <p dir="auto">
          “<Sentence text={cause.title} />” is counted apart from “<Sentence text={into.title} />” again. Evaluations
          made since the merge keep the two as one.
        </p>
      )}
      {counting && (
        <Consequence
          {...{ counting, cause, totals }}
          because={`${counting === "stops" ? "On its own, this cluster is" : "Only the other cluster is"} marked as not a failure.`}
        />
      )}
    </FormDialog>
  );
}

function Consequence(
  props: Pick<Props, "cause" | "totals"> & { counting: "stops" | "starts"; because: string },
): JSX.Element {
  const { counting, cause, totals, because } = props;
  const { explains = 0, cases = 0, rated = 0, mayExplainMore } = cause ?? {};
  const verb = counting === "stops" ? "stop" : "start";
  const explained = mayExplainMore ? "" : ` and explains ${countOf(explains, "failure")}`;
  const title =
    explains > 0 && !mayExplainMore
      ? `${countOf(explains, "failure")} will ${verb} counting`
      : `Its failures will ${verb} counting`;
  return (
    <Notice tone="warn" title={title}>
      <p>
        {because} Later evaluations will {counting === "stops" ? "pass" : "count"} this one's mistakes.{" "}
        {rated > 0
          ? `It occurs in ${describeRated(rated)}.`
          : totals.scored > 0
            ? `Of ${describeScored(totals)}, it occurs in ${formatCount(cases)}${explained}.`
            : "Nothing was scored in this period, so there is no count of them."}
        {counting === "starts" &&
          " The real number may be higher, since evaluations made while it was not counted passed them."}
      </p>
      <label class="chips">
        <input type="checkbox" required /> {counting === "stops" ? "Stop" : "Start"} counting them
      </label>
    </Notice>
  );
}
