// What people do to a cluster, from an evaluation's report and from the agent's causes alike.
import type { JSX } from "preact";
import type { CaseKind } from "../../../shared/core/model/causes.js";
import { api } from "../api/client.js";
import { type Query, useGet } from "../api/hooks.js";
import { Button } from "../components/button.js";
import { Dialog } from "../components/dialog.js";
import { Loaded } from "../components/loaded.js";
import { EditDialog } from "./cluster-edit.js";
import { MergeDialog, type Target, UnmergeDialog } from "./cluster-merge.js";

const MOST_TARGETS = 200;

export interface Triage {
  act: "edit" | "merge" | "unmerge";
  id: string;
}

interface ButtonProps {
  id: string;
  isMerged: boolean;
  kind?: "quiet";
  onTriage(triage: Triage): void;
}

export function TriageButtons({ id, isMerged, kind, onTriage }: ButtonProps): JSX.Element {
  const button = (act: Triage["act"], label: string): JSX.Element => (
    <Button kind={kind} onClick={() => onTriage({ act, id })}>
      {label}
    </Button>
  );
  return (
    <>
      {!isMerged && button("edit", "Edit…")}
      {isMerged ? button("unmerge", "Undo the merge…") : button("merge", "Merge…")}
    </>
  );
}

interface Props extends Triage {
  /** The cases in which a merge's failures are counted. */
  among: { agent: string; since?: string; kind?: CaseKind };
  /** A report's own clusters, which the agent's list lacks until their scores have been added. */
  others?: Target[];
  onClose(): void;
}

export function TriageDialog(props: Props): JSX.Element {
  return props.act === "edit" ? <Edit {...props} /> : <Merge {...props} />;
}

function Edit({ id, onClose }: Props): JSX.Element {
  const known = useGet(api.clusters[":id"], { param: { id } });
  // What the cache holds may be older than the list.
  if (!known.data || !known.isFetchedAfterMount) return <Failed query={known} onClose={onClose} />;
  return <EditDialog known={known.data} onClose={onClose} />;
}

function Merge({ act, id, among, others = [], onClose }: Props): JSX.Element {
  const own = useGet(api.causes, { query: { ...among, view: "all", id } });
  const all = useGet(
    api.causes,
    { query: { ...among, view: "all", limit: MOST_TARGETS } },
    { enabled: act === "merge" },
  );
  if (!own.data || !own.isFetchedAfterMount) return <Failed query={own} onClose={onClose} />;
  const dialog = { id, cause: own.data.items[0], totals: own.data.totals, onClose };
  if (act === "unmerge") return <UnmergeDialog {...dialog} />;
  if (!all.data) return <Failed query={all} onClose={onClose} />;
  const listed = all.data.items;
  const targets = [
    ...listed.filter(({ mergedInto }) => !mergedInto),
    ...others.filter((other) => !listed.some((each) => each.id === other.id)),
  ];
  return <MergeDialog {...dialog} targets={targets.filter((each) => each.id !== id)} />;
}

/** Nothing while it loads, and then why it could not. */
function Failed({ query, onClose }: { query: Query<unknown>; onClose(): void }): JSX.Element {
  return (
    <>
      {query.error && (
        <Dialog title="This cluster cannot be changed" onClose={onClose}>
          <div class="form">
            <Loaded query={query}>{() => null}</Loaded>
            <div class="actions">
              <Button onClick={onClose}>Close</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
