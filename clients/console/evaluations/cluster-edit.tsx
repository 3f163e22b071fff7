import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ClusterStatus } from "../../../shared/core/model/cluster.js";
import type { KnownCluster } from "../../../shared/core/model/known-cluster.js";
import { STANDINGS } from "../../../shared/core/wording/clusters.js";
import { cache } from "../api/cache.js";
import { api, call, RequestError } from "../api/client.js";
import { useAction } from "../api/hooks.js";
import { FormDialog } from "../components/dialog.js";
import { SelectField, TextField } from "../components/fields.js";

export type Known = Omit<KnownCluster, "structure" | "wordings">;

const EFFECTS: Record<ClusterStatus, string> = {
  open: "",
  investigating: "",
  fixed: "If it shows up in newer cases, it is marked as having come back.",
  wont_fix: "Later evaluations still count it as a failure.",
  not_a_failure: "Later evaluations no longer count it against this agent. Finished ones keep their figures.",
};

/** It sends only the fields that were changed, and the server refuses those that someone else has changed too. */
export function EditDialog({ known, onClose }: { known: Known; onClose(): void }): JSX.Element {
  const [opened] = useState(known);
  const seen = useRef(known);
  const [name, setName] = useState(known.name ?? "");
  const [status, setStatus] = useState(known.status);
  const [ticket, setTicket] = useState(known.ticket ?? "");
  const [route, param] = [api.clusters[":id"], { id: known.id }];
  const save = useAction(async () => {
    const ifChanged = <Value,>(value: Value, before: Value): Value | undefined =>
      value === before ? undefined : value;
    const json = {
      name: ifChanged(name.trim() || null, opened.name),
      status: ifChanged(status, opened.status),
      ticket: ifChanged(ticket.trim() || null, opened.ticket),
      seen: { name: seen.current.name, status: seen.current.status, ticket: seen.current.ticket },
    };
    await call(route.$patch, { param, json }).catch(async (error: unknown) => {
      if (!(error instanceof RequestError && error.status === 409)) throw error;
      seen.current = await call(route.$get, { param });
      void cache.invalidateQueries();
      throw new Error(`${error.message} Save again to replace that with yours.`);
    });
  });
  const statuses = (Object.keys(EFFECTS) as ClusterStatus[]).map((value) => ({ value, label: STANDINGS[value] }));
  const countsAgain = opened.status === "not_a_failure" && status !== "not_a_failure";
  return (
    <FormDialog title="Edit this cluster" action={save} submit="Save" onClose={onClose}>
      <TextField
        name="name"
        label="Name"
        placeholder={known.title}
        hint="Leave it empty to keep lossmap's own."
        value={name}
        onChange={setName}
      />
      <SelectField
        name="status"
        label="Status"
        hint={countsAgain ? "Later evaluations count it as a failure again." : EFFECTS[status]}
        options={statuses}
        value={status}
        onChange={setStatus}
      />
      <TextField name="ticket" label="Ticket link" placeholder="https://" value={ticket} onChange={setTicket} />
    </FormDialog>
  );
}
